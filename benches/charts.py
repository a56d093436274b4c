#!/usr/bin/env python3
"""Draws docs/speed.svg and docs/space.svg from the tables in docs/performance.md."""

import math
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
BLUE, LIGHT_BLUE, GREY, ORANGE = "#1f5fa8", "#6aa5de", "#a8a8a8", "#d9772b"

Row = dict[str, str]


def table(first_columns: str) -> list[Row]:
    """The rows of the table whose header starts like this."""
    page = (DOCS / "performance.md").read_text()
    lines = page[page.index(first_columns) :].split("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def line(points: list[tuple[float, float]], colour: str, width: int) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def save(name: str, width: int, height: int, shapes: list[str]) -> None:
    size = f'width="{width}" height="{height}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    lines = [start, f'<rect {size} fill="white"/>', *shapes, "</svg>", ""]
    (DOCS / name).write_text("\n".join(lines))


def speed() -> None:
    operations = ["insert", "lookup", "remove"]
    cases = {(row["error rate"], row["slots"]): row for row in table("| error rate | slots |")}
    ours = cases["0.1%", "2^20"]
    batch = {operation: ours[f"batch {operation}"] for operation in operations}
    peers = [row | {"filter": row["filter"].strip("`")} for row in table("| filter | insert |")]
    rows = [ours | {"filter": "ours"}, batch | {"filter": "ours, batch"}, *peers]
    shapes = [text(10, 20, "Nanoseconds a key: the default filter at 0.1%, 2^20 slots, 94% full. Shorter is better.")]
    shapes += [text(205, 70 + 22 * i, row["filter"], "end") for i, row in enumerate(rows)]
    for column, operation in enumerate(operations):
        left = 215 + 200 * column
        times = {i: float(row[operation].split()[0]) for i, row in enumerate(rows) if row[operation]}
        shapes.append(text(left, 48, operation))
        for i, time in times.items():
            name = rows[i]["filter"]
            colour = LIGHT_BLUE if name == "ours" else BLUE if name.startswith("ours") else GREY
            y, right = 66 + 22 * i, left + 155 * time / max(times.values())
            shapes += [line([(left, y), (right, y)], colour, 16), text(right + 4, y + 4, f"{time}")]
    save("speed.svg", 820, 70 + 22 * len(rows), shapes)


def space() -> None:
    def at(error: float, bits: float) -> tuple[float, float]:
        return 50 + 105 * (-math.log10(error) - 1), 370 - 11 * bits

    rows = table("| bits | queries |")
    shapes = [text(10, 20, "Bits a key against the measured error rate, for a million keys.")]
    for bits in range(0, 31, 5):
        start, end = at(1e-1, bits), at(1e-7, bits)
        shapes += [line([start, end], "#e4e4e4", 1), text(40, start[1] + 4, f"{bits}", "end")]
    shapes += [text(at(10.0**-n, 0)[0], 388, f"1e-{n}", "middle") for n in range(1, 8)]
    for i, (name, colour) in enumerate([("Bloom", ORANGE), ("plain", LIGHT_BLUE), ("compact", BLUE)]):
        shapes.append(line([at(float(row["error"]), float(row[name])) for row in rows], colour, 2))
        shapes.append(text(70, 60 + 16 * i, name, colour=colour))
    save("space.svg", 720, 400, shapes)


if __name__ == "__main__":
    speed()
    space()
