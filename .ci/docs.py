#!/usr/bin/env python3
"""docs.py ROOT PAGE...: checks Markdown pages, whose paths are relative to ROOT.

A link must lead to a file under ROOT, and its anchor to a heading there. A block of code that opens
with `from=PATH` must quote that file.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


@cache
def parse(page: Path) -> Element:
    command = ["cmark-gfm", "--extension", "table", "--to", "xml", str(page)]
    return ElementTree.fromstring(subprocess.check_output(command))


def anchors(page: Path) -> Iterator[str]:
    """As GitHub names them: it numbers the repeats of a heading."""
    seen: Counter[str] = Counter()
    for heading in parse(page).iterfind(".//{*}heading"):
        words = "".join(part.text or "" for part in heading.iter() if len(part) == 0)
        name = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def broken_links(root: Path, page: Path) -> Iterator[str]:
    for link in parse(page).iterfind(".//*[@destination]"):
        url = urlsplit(link.attrib["destination"])
        if url.scheme:
            continue
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        if not (target.exists() and target.is_relative_to(root)):
            yield f"there is no file {url.path}"
        elif url.fragment and target.suffix == ".md" and url.fragment not in anchors(target):
            yield f"there is no heading {url.geturl()}"


def unindented(code: str) -> str:
    return "".join(f"\n{line.strip()}" for line in code.splitlines()) + "\n"


def misquotes(page: Path) -> Iterator[str]:
    """A quote may leave out lines wherever it has a blank one."""
    for block in parse(page).iterfind(".//{*}code_block"):
        _, _, path = block.get("info", "").partition("from=")
        if not path:
            continue
        source = unindented((page.parent / path).read_text())
        for paragraph in (block.text or "").split("\n\n"):
            if unindented(paragraph) not in source:
                yield f"this is not in {path}:\n{paragraph}"


def main(root: Path, pages: list[Path]) -> None:
    if not pages:
        sys.exit(__doc__)
    faults = [
        f"{page}: {fault}"
        for page in pages
        for fault in (*broken_links(root, root / page), *misquotes(root / page))
    ]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [Path(page) for page in sys.argv[2:]])
