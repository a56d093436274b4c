#!/usr/bin/env python3
"""Races `cuckoo uniq` against `huniq` and `runiq` on 10M URLs, of which half repeat.

Usage: uniq.py CUCKOO [URLS]. The peers come from the PATH: `cargo install huniq runiq`. The file of
URLs is made if it is not there.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINES = 10_000_000
ROUNDS = 5


def url(number: int) -> str:
    return f"https://www.site{number % 9973}.example/{'news/' * (number % 4)}{number:x}?id={number}\n"


def write_urls(path: Path) -> None:
    """Each line is by the toss of a coin a new URL, or any of the earlier ones."""
    rng, distinct = random.Random(1), 0
    with path.open("w") as file:
        for _ in range(LINES):
            is_new = distinct == 0 or rng.random() < 0.5
            file.write(url(distinct if is_new else rng.randrange(distinct)))
            distinct += is_new


def measure(command: list[str], urls: Path) -> tuple[float, float]:
    """The seconds and the megabytes of one run."""
    with urls.open() as lines:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=lines, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main(cuckoo: str, urls: Path) -> None:
    if not urls.exists():
        write_urls(urls)
    ours = [cuckoo, "uniq", "--quiet", "--last", "10M", "-e", "1e-7"]
    print("| command | seconds | MB |\n| --- | --- | --- |")
    for name, command in [("huniq", ["huniq"]), ("runiq", ["runiq", "-"]), ("cuckoo uniq", ours)]:
        seconds, megabytes = min(measure(command, urls) for _ in range(ROUNDS))
        print(f"| `{name}` | {seconds:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2] if len(sys.argv) > 2 else f"{scratch}/urls"))
