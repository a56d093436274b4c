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
    "patch_flash": (4096, 4096),
    "c_patch_flash": (4096, 4096),
    "patch_ram": (512, 512),
    "trusted_instructions": (5000, 5000),
    "any_trusted_instructions": (5000, 5000),
    "window_flash": (2500, 2500),
    "timed_flash": (2500, 2500),
    "window_stack": (768, 768),
    "window_instructions": (600, 600),
    "deadline_instructions": (20_000, 20_000),
}

# The probes that are linked together, by the first word of their names.
PROGRAMS = ["hashed", "murmur3", "xxh3", "siphash", "image", "any", "stored", "shared", "patch"]
PROGRAMS += ["trusted", "paged", "verify", "chunks", "nor", "window", "timed"]

CHECKS = ["--release", "--package=cuckoo-firmware-checks"]
C_LIBRARY = [
    "--manifest-path=../cuckoo-ffi/Cargo.toml",
    "--profile=freestanding",
    "--features=fp16,murmur3",
]


def run(*command: str) -> str:
    firmware = Path(__file__).resolve().parent.parent
    return subprocess.check_output(command, cwd=firmware, text=True, timeout=600)


def cargo(target: str, verb: str, *args: str) -> str:
    return run("cargo", verb, "--quiet", "--locked", f"--target={target}", *args)


def flash(library: str, program: str) -> int:
    """The code and constants that some probes need. Fails if any of it panics or formats."""
    functions = run("arm-none-eabi-readelf", "--symbols", "--wide", library)
    probes = re.findall(rf"FUNC +GLOBAL +DEFAULT +\d+ ((?:{program})_\w+)", functions)
    with tempfile.NamedTemporaryFile() as elf:
        roots = [f"--entry={probes[0]}", *(f"--require-defined={probe}" for probe in probes)]
        run("arm-none-eabi-ld", "--gc-sections", *roots, library, "-o", elf.name)
        symbols = run("arm-none-eabi-nm", "--demangle", elf.name)
        sections = run("arm-none-eabi-size", "-A", elf.name)
    if found := re.findall(r".*(?:panic|rust_begin_unwind|core::fmt).*", symbols):
        sys.exit("\n".join([f"the {program} probes link panic or formatting code:", *found]))
    return sum(map(int, re.findall(r"^\.(?:text|rodata|data)\S* +(\d+)", sections, re.M)))


def static_library(target: str, options: list[str]) -> str:
    as_json = "--message-format=json-render-diagnostics"
    messages = cargo(target, "rustc", *options, "--lib", "--crate-type=staticlib", as_json)
    *_, built, _ = messages.splitlines()
    return json.loads(built)["filenames"][0]


def measure(target: str) -> dict[str, int]:
    library = static_library(target, CHECKS)
    figures = {f"{program}_flash": flash(library, program) for program in PROGRAMS}
    figures["second_size_flash"] = flash(library, "murmur3|second") - figures["murmur3_flash"]
    figures["c_patch_flash"] = flash(static_library(target, C_LIBRARY), "cuckoo_patch")
    c_library = static_library(target, C_LIBRARY)
    flash(c_library, "cuckoo_window")  # Only to find panic code.
    figures["c_replay_flash"] = flash(c_library, "cuckoo_window_insert_if")

    first, second = (cargo(target, "run", *CHECKS, "--bin=meter") for _ in range(2))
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
