#!/usr/bin/env python3
"""Measures the filter on one Cortex-M target, and fails if it exceeds a budget.

Usage: budgets.py TARGET. Needs qemu-system-arm and the arm-none-eabi binutils.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = ["thumbv6m-none-eabi", "thumbv7em-none-eabihf"]

# For the Cortex-M0 and the M4. All are bytes, unless they are instructions.
BUDGETS = {
    "hashed_flash": (1500, 1200),
    "murmur3_flash": (2000, 1700),
    "second_size_flash": (400, 400),
    "lookup_instructions": (150, 70),
    "full_stack": (768, 768),
    "lookup_stack": (96, 96),
    "remove_stack": (96, 96),
    "ram": (32, 32),
    "programs_that_panic": (0, 0),
}

# The probes that are linked together, by the first word of their names.
PROGRAMS = ["hashed", "murmur3", "murmur3|second", "xxh3", "siphash", "image", "any", "stored", "shared"]



def run(*command: str | Path) -> str:
    firmware = Path(__file__).resolve().parent.parent
    return subprocess.run(
        command, cwd=firmware, stdout=subprocess.PIPE, text=True, check=True, timeout=600
    ).stdout


def cargo(verb: str, target: str, *args: str) -> str:
    return run("cargo", verb, "-q", "--locked", "--release", "-p", "cuckoo-firmware-checks", "--target", target, *args)


def link(library: str, program: str) -> tuple[int, bool]:
    """The flash that some probes need, the compiler's routines included, and whether they panic."""
    probes = re.findall(rf"FUNC +GLOBAL +DEFAULT +\d+ ((?:{program})_\w+)", run("arm-none-eabi-readelf", "-sW", library))
    with tempfile.NamedTemporaryFile() as elf:
        roots = [f"--require-defined={probe}" for probe in probes]
        run("arm-none-eabi-ld", "--gc-sections", "-e", probes[0], *roots, library, "-o", elf.name)
        symbols = run("arm-none-eabi-nm", "-C", elf.name)
        sections = re.findall(r"^\.(?:text|rodata|data)\S* +(\d+)", run("arm-none-eabi-size", "-A", elf.name), re.M)
    return sum(map(int, sections)), bool(re.search("panic|rust_begin_unwind|core::fmt", symbols))


def measure(target: str) -> dict[str, int]:
    messages = cargo("rustc", target, "--lib", "--crate-type", "staticlib", "--message-format", "json-render-diagnostics")
    library = json.loads(messages.splitlines()[-2])["filenames"][0]
    figures = {}
    for program in PROGRAMS:
        figures[f"{program}_flash"], panics = link(library, program)
        if panics:
            print(f"{program} links panic or formatting code", file=sys.stderr)
        figures["programs_that_panic"] = figures.get("programs_that_panic", 0) + panics
    figures["second_size_flash"] = figures.pop("murmur3|second_flash") - figures["murmur3_flash"]

    first, second = (cargo("run", target, "--bin", "meter") for _ in range(2))
    if first != second:
        sys.exit("two runs in the emulator gave different counts")
    return figures | {name: int(value) for name, value in map(str.split, first.splitlines())}


def main(target: str) -> None:
    budgets = {name: pair[TARGETS.index(target)] for name, pair in BUDGETS.items()}
    figures = measure(target)
    print(f"{target:<28} measured  budget")
    for name, value in figures.items():
        print(f"{name:<28} {value:>8} {budgets.get(name, ''):>7}")
    if exceeded := [name for name, budget in budgets.items() if figures[name] > budget]:
        sys.exit(f"over budget: {', '.join(exceeded)}")


if __name__ == "__main__":
    main(sys.argv[1])
