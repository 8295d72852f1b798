#!/usr/bin/python3
"""Prints what running apps take in all their processes: memory, allocations, faults and CPU."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
EXAMPLE = BENCH.parent / "examples" / "cluster" / "app.toml"
RATE = 60
LAP_SECONDS = 10
STEADY_FRAMES = 2 * LAP_SECONDS * RATE
PATIENCE_SECONDS = 120


def family_of(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return [pid, *(member for child in children for member in family_of(child))]


def page_faults(pid: int) -> int:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(int(count) for count in fields[7:11])  # Also those of children that have ended.


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def pss_mib(pid: int) -> float:
    """Less the swap chain."""
    maps = Path(f"/proc/{pid}/smaps").read_text()
    sizes = re.findall(r"^([0-9a-f]+-[^\n]*).*?^Pss: +(\d+)", maps, re.MULTILINE | re.DOTALL)
    return sum(int(kib) for mapping, kib in sizes if "swap-chain" not in mapping) / 1024


@dataclass(frozen=True)
class Counts:
    allocations: int
    faults: int


@dataclass(frozen=True)
class RunningApp:
    process: subprocess.Popen[bytes]
    count_file: Path

    def pids(self) -> list[int]:
        if self.process.poll() is not None:
            sys.exit(f"the app ended with status {self.process.returncode}")
        return family_of(self.process.pid)

    def counts(self) -> Counts:
        allocations = int.from_bytes(self.count_file.read_bytes(), sys.byteorder)
        return Counts(allocations, sum(map(page_faults, self.pids())))


@contextmanager
def running(build: Path, scratch: Path, app: Path, *options: str) -> Iterator[RunningApp]:
    count_file = scratch / "allocations"
    count_file.write_bytes(bytes(8))
    environment = {**os.environ, "ALLOCATION_COUNT_FILE": str(count_file),
                   "LD_PRELOAD": str(build.resolve() / "bench" / "libcount_allocations.so"),
                   "XDG_RUNTIME_DIR": str(scratch), "XDG_STATE_HOME": str(scratch)}
    command = [str(build / "steadylight"), "run", str(app), "--output", "virtual",
               "--renderer", "cpu", "--threads", "1", *options]
    with subprocess.Popen(command, env=environment) as process:
        try:
            yield RunningApp(process, count_file)
        finally:
            process.terminate()


def looping_drive(scratch: Path) -> Path:
    """The benchmark's drive. A frame is steady from its second lap on."""
    scene = BENCH / "scene"
    for name in ("design.json", "drive.csv"):
        (scratch / name).symlink_to(scene / name)
    app = scratch / "drive.toml"
    app.write_text((scene / "drive.toml").read_text().replace("replay =", "loop = true\nreplay ="))
    return app


def becomes_steady(build: Path, scratch: Path, app: Path) -> bool:
    """Whether two whole laps pass with no allocation and no page fault, on the virtual clock."""
    log = scratch / "frames.csv"
    log.touch()
    with running(build, scratch, app, "--fast", "--frame-log", str(log)) as run, log.open() as rows:
        end = time.monotonic() + PATIENCE_SECONDS
        counts, frames = Counts(0, 0), 0
        while frames < STEADY_FRAMES and time.monotonic() < end:
            time.sleep(0.05)
            frames += rows.read().count("\n")
            try:
                earlier, counts = counts, run.counts()
            except (FileNotFoundError, ProcessLookupError):  # A process of the start has ended.
                earlier = Counts(0, 0)
            if counts != earlier:
                rows.read()
                frames = 0
        print(f"{frames} frames in a row with no allocation or page fault, after {counts}")
        return frames >= STEADY_FRAMES and counts.allocations > 0


def print_footprint(name: str, run: RunningApp, seconds: int) -> None:
    time.sleep(LAP_SECONDS + 0.5)
    before, cpu_before = run.counts(), sum(map(cpu_seconds, run.pids()))
    time.sleep(seconds)
    after, cpu = run.counts(), sum(map(cpu_seconds, run.pids())) - cpu_before
    frames = seconds * RATE
    print(f"{name:10}{len(run.pids()):10}{sum(map(pss_mib, run.pids())):10.1f}"
          f"{(after.allocations - before.allocations) / frames:21.3f}"
          f"{(after.faults - before.faults) / frames:16.3f}{100 * cpu / seconds:13.2f}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only-steady", action="store_true", help="run nothing in real time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        drive = looping_drive(scratch)
        if not becomes_steady(args.build, scratch, drive):
            return 1
        if args.only_steady:
            return 0
        print(f"\n{'At 60 Hz':10}{'processes':>10}{'PSS MiB':>10}{'allocations a frame':>21}"
              f"{'faults a frame':>16}{'% of a core':>13}")
        for name, app, seconds in (("drive", drive, LAP_SECONDS), ("example", EXAMPLE, 30)):
            with running(args.build, scratch, app) as run:
                print_footprint(name, run, seconds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
