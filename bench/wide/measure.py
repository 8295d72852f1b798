"""Runs programs, and turns their times into rows of a table. Times are in microseconds."""

import csv
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
STAGES = ("MsResolve", "MsPrepare", "MsDraw")


def cpu_time(*command: object) -> float:
    """Of the process and all its children."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        errors = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}\n{errors}")
    return float(usage.ru_utime + usage.ru_stime) * 1e6


def least_cpu_time(*command: object) -> float:
    return min(cpu_time(*command) for _ in range(3))


def output_of(*command: object) -> Any:
    return json.loads(subprocess.check_output([str(word) for word in command]))


def frame_times(log: Path, stages: tuple[str, ...] = STAGES) -> list[float]:
    """The work for each frame of a frame log but the first."""
    with log.open() as file:
        rows = list(csv.DictReader(file))[1:]
    return [1000 * sum(float(row[stage]) for stage in stages) for row in rows]


def spread(times: list[float]) -> list[float]:
    """The median, the 99th percentile and the worst."""
    ordered = sorted(times)
    return [statistics.median(ordered), ordered[(len(ordered) - 1) * 99 // 100], ordered[-1]]


@dataclass
class Bench:
    build: Path
    # The names that were asked for. With none, everything runs.
    wanted: list[str]
    misses: list[str] = field(default_factory=list)
    row_count: int = 0
    table_name: str = ""
    pending_head: str = ""

    @property
    def folder(self) -> Path:
        """The generated files stay here, so that a row can be profiled."""
        return self.build / "bench" / "wide" / "files"

    @property
    def program(self) -> Path:
        return self.build / "steadylight"

    def api(self, mode: str, file: Path, **options: object) -> Any:
        words = [f"{key}={value}" for key, value in options.items()]
        return output_of(self.build / "bench" / "wide" / "time_api", mode, file, *words)

    def fast_run(self, app: Path, frames: int, *options: object) -> list[object]:
        return [self.program, "run", app, "--fast", "--renderer", "cpu", "--frames", frames,
                *options]

    def command_frame(self, app: Path, frames: int, *options: object) -> float:
        """The mean CPU time of a frame of `run --fast`, once its buffers have all been used."""
        warm = 4
        return (cpu_time(*self.fast_run(app, warm + frames, *options))
                - cpu_time(*self.fast_run(app, warm, *options))) / frames

    def table(self, name: str, caption: str, *columns: str) -> None:
        self.table_name = name
        self.pending_head = f"\n{name}: {caption}\n{'':30}" + "".join(f"{c:>9}" for c in columns)

    def wants(self, row: str) -> bool:
        """Whether the row's table, or a part of its name, was asked for."""
        return not self.wanted or any(name == self.table_name or name in row
                                      for name in self.wanted)

    def row(self, name: str, *cells: float | str, note: str = "", miss: str = "") -> None:
        if self.pending_head:
            print(self.pending_head)
            self.pending_head = ""
        self.row_count += 1
        if miss:
            self.misses.append(f"{name}: {miss}")
        texts = [cell if isinstance(cell, str) else f"{cell:,.{0 if cell >= 100 else 1}f}"
                 for cell in cells]
        line = f"{name:30}" + "".join(f"{text:>9}" for text in texts)
        print(f"{line}  {'MISS: ' + miss if miss else note}".rstrip(), flush=True)
