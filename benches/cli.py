#!/usr/bin/env python3
"""Times the `cuckoo` command beside `poppy` and DCSO `bloom`, and checks every answer.

    cargo build --release -p cuckoo-cli
    benches/cli.py [SECTION...] [--keys N] [--runs N] [--dir DIR]

The sections are those of `SECTIONS`. The peers come from `cargo install poppy-filters` and
Debian's `golang-github-dcso-bloom-cli`. It needs Linux, GNU `time` for peak memory, and
`jq` and `zstd` for the logs.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "target"
RATE = 0.0001
SMALL = 1000
WORDS = "a api blog cart docs images login news products search static support".split()


def url(number: int) -> str:
    """Distinct for each number, and about 57 bytes long, give or take 15."""
    mixed = number * 0x9E3779B97F4A7C15 % 2**64
    section, page = WORDS[(mixed >> 40) % 12], "index-of-all-pages"[: (mixed >> 50) % 19]
    return f"https://w{(mixed >> 20) % 9973}.example.com/{section}/{page}{mixed:016x}"


def digest(number: int) -> str:
    return hashlib.sha1(b"%d" % number).hexdigest()


def record(number: int) -> str:
    return f"{number % 1000},{url(number)},200"


def log_line(number: int) -> str:
    return f"GET {url(number)} 200"


def domain(number: int) -> str:
    """Of two to four labels."""
    mixed = number * 0x9E3779B97F4A7C15 % 2**64
    labels = [WORDS[(mixed >> shift) % 12] for shift in (40, 50)][: (mixed >> 60) % 3]
    return ".".join([*labels, f"site{number:x}", ("com", "net", "example")[(mixed >> 30) % 3]])


def wildcard(number: int) -> str:
    return f"||{domain(number)}^"


def address(number: int) -> str:
    return socket.inet_ntoa((number * 0x9E3779B1 % 2**32).to_bytes(4, "big"))


def address_v6(number: int) -> str:
    """In 2000::/4, and half of them with a run of zeros."""
    bits = (2 << 124 | int(digest(number), 16) >> 36) & ~(number // 2 % 2 * (2**64 - 2**16))
    return socket.inet_ntop(socket.AF_INET6, bits.to_bytes(16, "big"))


def event(number: int) -> str:
    flow = f'"ts":{1_700_000_000 + number / 1000},"src_ip":"{address(number)}","proto":"UDP"'
    return f'{{{flow},"dns":{{"type":"query","rrname":"{domain(number)}","rrtype":"A"}}}}'


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Bench:
    """`keys` keys, and as many queries, of which the even numbers are keys."""

    directory: Path
    keys: int
    runs: int

    def listed(self, spell: Callable[[int], str] = url) -> str:
        return self.generate(f"{spell.__name__}-keys", spell, iter(range(0, 2 * self.keys, 2)))

    def queries(self, spell: Callable[[int], str] = url) -> str:
        """Hits and misses in random order."""
        coin = random.Random(1)
        numbers = (2 * i + coin.getrandbits(1) for i in range(self.keys))
        return self.generate(f"{spell.__name__}-queries", spell, numbers)

    def generate(self, name: str, spell: Callable[[int], str], numbers: Iterator[int]) -> str:
        path = self.directory / f"{name}-{self.keys}.txt"
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("w") as file:
                file.writelines(spell(number) + "\n" for number in numbers)
            partial.rename(path)
        self.shell(f"cat {path.name} >/dev/null")  # Into the page cache.
        return path.name

    def shell(self, command: str) -> str:
        return subprocess.check_output(command, shell=True, cwd=self.directory, text=True)

    def measure(self, command: str, before: str = "true") -> Run:
        """The median time and the highest peak memory, with the output thrown away."""
        times, peaks = [], []
        for _ in range(self.runs):
            self.shell(f"({before}) 2>/dev/null")
            start = time.perf_counter()
            timed = ["time", "-f", "%M", "sh", "-c", f"{command} >/dev/null 2>&1"]
            done = subprocess.run(timed, cwd=self.directory, check=True, capture_output=True)
            times.append(time.perf_counter() - start)
            peaks.append(int(done.stderr) * 1024)
        return Run(statistics.median_low(times), max(peaks))

    def check(self, command: str) -> Run:
        """Measures a query, which must print every hit, and misses at about the error rate."""
        coin = random.Random(1)
        hits = self.keys - sum(coin.getrandbits(1) for _ in range(self.keys))
        printed = int(self.shell(f"{command} | wc -l"))
        if not hits <= printed <= hits + 2 * RATE * self.keys + 5:
            sys.exit(f"`{command}` printed {printed} lines for {hits} hits")
        return self.measure(command)

    def build(self, options: str) -> Run:
        run = self.measure(f"cuckoo build -o f.cf -e {RATE} {options}", "rm -f f.cf f.cf.ledger")
        self.expect_keys(self.keys)
        return run

    def held(self) -> int:
        return int(json.loads(self.shell("cuckoo info --json f.cf"))["items"])

    def expect_keys(self, keys: int) -> None:
        if self.held() != keys:
            sys.exit(f"the filter does not hold {keys} keys")

    def row(self, name: str, run: Run, base: Run | None = None) -> None:
        ratio = f"{run.seconds / base.seconds:.2f}x" if base else ""
        time_cells = f"{run.seconds * 1e3:,.1f} | {run.seconds * 1e9 / self.keys:,.1f}"
        print(f"| {name} | {time_cells} | {run.peak_bytes / 1e6:,.0f} | {ratio} |")


def peers(bench: Bench) -> None:
    """Each ratio is a time over that of the `cuckoo` row above it."""
    keys, queries, size = bench.listed(), bench.queries(), f"-p {RATE}"
    slow = replace(bench, runs=max(1, bench.runs // 3))
    bench.row("cuckoo build --no-ledger", bare := bench.build(f"--no-ledger {keys}"))
    poppy = f"poppy create {size} -c {bench.keys} f.poppy && poppy insert f.poppy {keys}"
    builds = {
        "poppy create, insert": slow.measure(poppy),
        "poppy create from the list": slow.measure(f"poppy create {size} f.poppy {keys}"),
        "bloom create": slow.measure(f"bloom create {size} -n {bench.keys} f.bloom < {keys}"),
    }
    for name, run in builds.items():
        bench.row(name, run, bare)
    bench.row("cuckoo build", exact := bench.build(keys))
    bench.row("the faster peer", min(builds.values(), key=lambda r: r.seconds), exact)
    bench.row("cuckoo check", ours := bench.check(f"cuckoo check f.cf {queries}"))
    bench.row("poppy check", slow.check(f"poppy check f.poppy {queries}"), ours)
    bench.row("bloom check", slow.check(f"bloom check f.bloom < {queries}"), ours)
    bench.row("cat, which only reads", bench.measure(f"cat {queries}"), ours)


def updates(bench: Bench) -> None:
    """Each ratio is a time over that of `build`."""
    keys, queries = bench.listed(), bench.queries()
    bench.row("build", base := bench.build(keys))
    bench.shell("cp f.cf old.cf && cp f.cf.ledger old.cf.ledger")
    restore = "cp old.cf f.cf && cp old.cf.ledger f.cf.ledger && sync"
    hits = int(bench.shell(f"cuckoo check -c f.cf {queries}"))
    for name, command, change in [
        ("add one key", "add f.cf -k new", 1),
        ("add the same list", f"add f.cf {keys}", 0),
        ("add the queries, half of them new", f"add f.cf {queries}", bench.keys - hits),
        ("remove the list", f"remove f.cf {keys}", -bench.keys),
    ]:
        bench.row(name, bench.measure(f"cuckoo {command}", restore), base)
        held = bench.held()
        if not 0 <= held - bench.keys - change <= (RATE * bench.keys + 5 if change > 1 else 0):
            sys.exit(f"`{command}` left {held} keys")


def modes(bench: Bench) -> None:
    """Each ratio is a time over that of the same command on the plain file."""
    keys, queries = bench.listed(), bench.queries()
    bench.row("build --no-ledger", build := bench.build(f"--no-ledger {keys}"))
    bench.row("check", check := bench.check(f"cuckoo check f.cf {queries}"))
    piped = bench.measure(f"cat {keys} | cuckoo build -o f.cf -e {RATE} --no-ledger")
    bench.row("build from a pipe", piped, build)
    piped = bench.check(f"cat {queries} | cuckoo check f.cf")
    bench.row("check from a pipe", piped, check)
    bench.row("the pipe alone, into cat", bench.measure(f"cat {queries} | cat"), check)
    for mode, column, spell in [
        ("", "--field 2", log_line),
        ("", "--field 2 --delimiter ,", record),
        ("--hex", "", digest),
        ("--ignore-case", "", url),
        ("--compact", "", url),
    ]:
        run = bench.build(f"--no-ledger {mode} {column} {bench.listed(spell)}")
        bench.row(f"build {mode}{column}", run, build)
        run = bench.check(f"cuckoo check f.cf {column} {bench.queries(spell)}")
        bench.row(f"check {mode}{column}", run, check)


def kinds(bench: Bench) -> None:
    """Each ratio is a time over that of plain text on the same lines."""
    for option, spell, entry in [
        ("--domains", domain, domain),
        ("--domains", domain, wildcard),
        ("--ips", address, address),
        ("--ips", address_v6, address_v6),
    ]:
        keys, queries = bench.listed(entry), bench.queries(spell)
        bench.row("build --text", text := bench.build(f"--no-ledger --text {keys}"))
        run = bench.build(f"--no-ledger {option} {keys}")
        bench.row(f"build {option}, {entry.__name__} lines", run, text)
        run = bench.check(f"cuckoo check f.cf {queries}")
        bench.build(f"--no-ledger {bench.listed(spell)}")
        bench.row("check text", text := bench.check(f"cuckoo check f.cf {queries}"))
        bench.row(f"check {option}, {entry.__name__} entries", run, text)

    # Short lists: one with as many lengths as a common public one has, and one of IPv6.
    for spell, lengths in [
        (address, [*range(7, 17), *list(range(17, 33)) * 375]),
        (address_v6, [19, 20, 22, 24, 28, 29, 30, 31, 32, 33, 36, 40, 44, 47, 48, 56, 64] * 175),
    ]:
        queries = bench.queries(spell)
        ranges = "".join(f"{spell(n)}/{length}\n" for n, length in enumerate(lengths))
        (bench.directory / "ranges.txt").write_text(ranges)
        bench.shell("cuckoo build -o f.cf --text ranges.txt 2>&1")
        bench.shell("cuckoo build -o g.cf ranges.txt 2>&1")
        bench.row("check text", text := bench.measure(f"cuckoo check -v f.cf {queries}"))
        run = bench.measure(f"cuckoo check -v g.cf {queries}")
        name = f"check --ips, {spell.__name__} ranges of {len(set(lengths))} lengths"
        bench.row(name, run, text)


def logs(bench: Bench) -> None:
    """Each ratio is a time over that of the row above it, in which `cuckoo` works alone."""
    bench = replace(bench, keys=bench.keys // 10)
    bench.build(f"--no-ledger {bench.listed(domain)}")
    log = bench.queries(event)
    check = "cuckoo check f.cf -f dns.rrname"
    bench.row("check JSON lines", ours := bench.check(f"{check} {log}"))
    piped = replace(bench, runs=1).check(f"jq -r .dns.rrname {log} | cuckoo check f.cf")
    bench.row("jq -r piped in", piped, ours)
    bench.shell(f"test -e {log}.zst || (gzip -kf {log} && zstd -q {log})")
    piped = bench.check(f"gzip -dc {log}.gz | {check}")
    for suffix in ["gz", "zst"]:
        bench.row(f"check a .{suffix} file", ours := bench.check(f"{check} {log}.{suffix}"))
        bench.row("gzip -dc piped in", piped, ours)


def alone(bench: Bench) -> None:
    """For `--keys 100000000`, where the peers would take many minutes."""
    bench.row("build --no-ledger", bench.build(f"--no-ledger {bench.listed()}"))
    bench.row("build", bench.build(bench.listed()))
    bench.row("check", bench.check(f"cuckoo check f.cf {bench.queries()}"))


def small(bench: Bench) -> None:
    """The peers again on a short list. The times include a shell's start."""
    peers(Bench(bench.directory, SMALL, 20 * bench.runs))


SECTIONS = {run.__name__: run for run in [peers, small, updates, modes, kinds, logs, alone]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS)[:-1])
    parser.add_argument("--keys", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--dir", type=Path, default=TARGET / "cli-bench", help="for the inputs")
    options = parser.parse_args()
    os.environ["PATH"] = f"{TARGET / 'release'}{os.pathsep}{os.environ['PATH']}"
    needs = {"peers": ["poppy", "bloom"], "small": ["poppy", "bloom"], "logs": ["jq", "zstd"]}
    tools = {"cuckoo", "time"}.union(*(needs.get(name, []) for name in options.sections))
    if missing := sorted(tool for tool in tools if not shutil.which(tool)):
        sys.exit(f"not found: {', '.join(missing)}")
    options.dir.mkdir(parents=True, exist_ok=True)
    for name in options.sections:
        print(f"\n{name}: {SECTIONS[name].__doc__}\n")
        print("| | ms | ns a key | peak MB | ratio |\n|---|--:|--:|--:|--:|")
        SECTIONS[name](Bench(options.dir, options.keys, options.runs))


if __name__ == "__main__":
    main()
