#!/usr/bin/env python3
"""Bounds the stack that each call of an x86-64 build of the library can take, on any input.

It adds up the frames along the deepest path through the object's code, in which each function has
a section of its own. The frame of a C callback comes on top.
"""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field

WORD = 8
# A call through a pointer, in a kernel with retpolines.
INDIRECT_THUNK = "__x86_indirect_thunk_"
# The kernel's replacement for `ret`.
RETURN_THUNK = "__x86_return_thunk"


@dataclass
class Section:
    """A function, or some constants."""

    # With the return address.
    frame: int = WORD
    calls: set[str] = field(default_factory=set)
    calls_a_pointer: bool = False
    # The sections whose addresses it takes or contains.
    addresses: set[str] = field(default_factory=set)


def objdump(path: str, *options: str) -> list[str]:
    return subprocess.check_output(["objdump", *options, path], text=True).splitlines()


def growth(instruction: str) -> int:
    """How far an instruction can lower the stack pointer."""
    if instruction.startswith("push"):
        return WORD
    # Adding -128 has a shorter encoding than subtracting 128.
    if match := re.fullmatch(r"(sub|add|and) +\$(\w+),%rsp", instruction):
        amount = int.from_bytes(int(match[2], 16).to_bytes(WORD, "big"), "big", signed=True)
        return max(0, amount if match[1] == "sub" else -amount)
    if instruction.endswith(",%rsp") and "%rbp" not in instruction:
        sys.exit(f"error: `{instruction}` makes a frame of unknown size")
    return 0


class Object:
    def __init__(self, path: str) -> None:
        self.sections: dict[str, Section] = defaultdict(Section)
        # The section of each symbol.
        self.homes: dict[str, str] = {}
        for line in objdump(path, "--syms"):
            if match := re.search(r" (\.\S+)\t.* (\S+)$", line):
                self.homes[match[2]] = match[1]
        self.read_frames(path)
        self.read_references(path)

    def read_frames(self, path: str) -> None:
        for line in objdump(path, "--disassemble", "--no-show-raw-insn"):
            if match := re.fullmatch(r"Disassembly of section (\S+):", line):
                section = self.sections[match[1]]
            elif match := re.fullmatch(r" *\w+:\t(.*?) *", line):
                section.frame += growth(match[1])
                section.calls_a_pointer |= bool(re.search(r"(call|jmp) +\*", match[1]))

    def read_references(self, path: str) -> None:
        for line in objdump(path, "--reloc"):
            if match := re.fullmatch(r"RELOCATION RECORDS FOR \[(\S+)\]:", line):
                section = self.sections[match[1]]
            elif match := re.fullmatch(r"\w+ R_X86_64_(\w+) +(\S+?)([-+]0x\w+)?", line):
                kind, symbol = match[1], match[2]
                if symbol.startswith(INDIRECT_THUNK):
                    # The thunk makes a call of its own.
                    section.frame += 0 if section.calls_a_pointer else WORD
                    section.calls_a_pointer = True
                elif symbol != RETURN_THUNK:
                    references = section.calls if kind == "PLT32" else section.addresses
                    references.add(self.homes[symbol])

    def pointers(self, name: str) -> set[str]:
        """The functions whose addresses a section takes, itself or through tables."""
        found = set()
        for target in self.sections[name].addresses:
            found |= {target} if target.startswith(".text") else self.pointers(target)
        return found

    def deepest(self, path: list[str], lenders: list[str]) -> list[str]:
        """Extends a path of calls to take the most stack.

        The library keeps no pointers to its code, and passes no closure to a closure. So a pointer
        leads to C, or to an idle closure of one of the `lenders`, which can call only older ones.
        """
        section, lenders = self.sections[path[-1]], [*lenders, path[-1]]
        if recursive := section.calls.intersection(path):
            sys.exit(f"error: {recursive.pop()} recurses")
        paths = [self.deepest([*path, callee], lenders) for callee in sorted(section.calls)]
        for count, lender in enumerate(lenders if section.calls_a_pointer else [], start=1):
            for closure in sorted(self.pointers(lender)):
                # A table also lists a shim, which calls the closure.
                if {closure, *self.sections[closure].calls}.isdisjoint(path):
                    paths.append(self.deepest([*path, closure], lenders[:count]))
        return max(paths, key=self.stack, default=path)

    def stack(self, path: list[str]) -> int:
        return sum(self.sections[name].frame for name in path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("object")
    parser.add_argument("--limit", type=int, default=2048, help="fail above this many bytes")
    arguments = parser.parse_args()

    code = Object(arguments.object)
    calls = {name: home for name, home in code.homes.items() if name.startswith("cuckoo_")}
    paths = {name: code.deepest([home], []) for name, home in sorted(calls.items())}
    for name, path in paths.items():
        print(f"{code.stack(path):6} {name}")
        if code.stack(path) > arguments.limit:
            for step in path:
                print(f"{code.sections[step].frame:12} {step.removeprefix('.text.')}")
    if max(map(code.stack, paths.values())) > arguments.limit:
        sys.exit(f"error: a call can take more than {arguments.limit} bytes of stack")


if __name__ == "__main__":
    main()
