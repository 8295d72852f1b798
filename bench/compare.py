#!/usr/bin/python3
"""Runs steadylight and the Cairo baseline in turn on one scene, and prints their ratios."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageStat  # type: ignore[import]

SCENE = Path(__file__).resolve().parent / "scene"
FRAMES = 600
CHECKED_FRAMES = (130, 599)
MEAN_ERROR_LIMIT = 0.8
FAR_OFF = 32
FAR_OFF_LIMIT = 12_000


@dataclass(frozen=True)
class Cost:
    """In microseconds. The CPU time is that of a process and all its children."""

    cpu: float
    wall: float


def cost_of(command: list[str]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost((usage.ru_utime + usage.ru_stime) * 1e6, wall * 1e6)


@dataclass(frozen=True)
class Programs:
    build: Path

    def ours(self, mode: str, frames: int, threads: int = 1) -> list[str]:
        app = SCENE / f"{mode}.toml"
        options = f"--output virtual --renderer cpu --fast --threads {threads} --frames {frames}"
        return [str(self.build / "steadylight"), "run", str(app), *options.split()]

    def cairo(self, mode: str, frames: int) -> list[str]:
        program = self.build / "bench" / "cairo_baseline"
        return [str(program), str(SCENE / "scene.json"), mode, str(frames)]

    def our_frame(self, mode: str, threads: int = 1) -> Cost:
        """The mean over all frames but the first."""
        first = cost_of(self.ours(mode, 1, threads))
        whole = cost_of(self.ours(mode, FRAMES, threads))
        later = FRAMES - 1
        return Cost((whole.cpu - first.cpu) / later, (whole.wall - first.wall) / later)

    def our_drawing(self) -> float:
        """The median time of damage and drawing alone, into one buffer."""
        program = self.build / "bench" / "render_bench"
        options = ["--benchmark_filter=draw_scene/drive/0", "--benchmark_format=json"]
        report = json.loads(subprocess.check_output([program, *options]))
        return float(report["benchmarks"][0]["median_us"])

    def cairo_frame(self, mode: str) -> float:
        """The median CPU time, as the baseline reports it."""
        return float(subprocess.check_output(self.cairo(mode, FRAMES)).split()[-3])


def picture_error(programs: Programs, mode: str, frame: int) -> tuple[float, int]:
    """The mean error of a channel, and how many pixels have a channel that is far off."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, cairo = f"{scratch}/ours.png", f"{scratch}/cairo.png"
        cost_of([*programs.ours(mode, frame + 1), "--screenshot", ours])
        cost_of([*programs.cairo(mode, frame + 1), cairo])
        error = ImageChops.difference(*(Image.open(path).convert("RGB") for path in (ours, cairo)))
    red, green, blue = error.split()
    worst = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return statistics.mean(ImageStat.Stat(error).mean), sum(worst.histogram()[FAR_OFF + 1:])


def pictures_match(programs: Programs) -> bool:
    match = True
    for mode in ("drive", "full"):
        for frame in CHECKED_FRAMES:
            mean, far_off = picture_error(programs, mode, frame)
            print(f"{mode} frame {frame}: mean error {mean:.2f} (limit {MEAN_ERROR_LIMIT}), "
                  f"{far_off} pixels off by over {FAR_OFF} (limit {FAR_OFF_LIMIT})", flush=True)
            match = match and mean <= MEAN_ERROR_LIMIT and far_off <= FAR_OFF_LIMIT
    return match


def one_round(programs: Programs) -> dict[str, tuple[float, float]]:
    full = programs.our_frame("full")
    return {
        "full / Cairo full": (full.cpu, programs.cairo_frame("full")),
        "drive / Cairo drive-cached": (
            programs.our_frame("drive").cpu, programs.cairo_frame("drive-cached")),
        "drive, drawing alone / the same": (
            programs.our_drawing(), programs.cairo_frame("drive-cached")),
        "start to first frame / Cairo's": (
            cost_of(programs.ours("drive", 1)).wall, cost_of(programs.cairo("drive", 1)).wall),
        "full, wall: two threads / one": (programs.our_frame("full", threads=2).wall, full.wall),
    }


def print_ratios(programs: Programs, round_count: int) -> None:
    rounds = [one_round(programs) for _ in range(round_count)]
    title = f"Medians of {round_count} rounds"
    print(f"\n{title:34}{'ours µs':>10}{'other µs':>10}{'ratio':>8}  range")
    for name in rounds[0]:
        pairs = [one[name] for one in rounds]
        ours, other = (statistics.median(times) for times in zip(*pairs))
        ratios = [one / two for one, two in pairs]
        print(f"{name:34}{ours:10.1f}{other:10.1f}{statistics.median(ratios):8.3f}"
              f"  {min(ratios):.3f} to {max(ratios):.3f}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only-pictures", action="store_true", help="time nothing")
    parser.add_argument("--parts", action="store_true", help="also time each part of the library")
    args = parser.parse_args()
    programs = Programs(args.build)
    if not pictures_match(programs):
        return 1
    if not args.only_pictures:
        print_ratios(programs, args.rounds)
    for part in sorted(args.build.glob("bench/*_bench")) if args.parts else []:
        subprocess.run([part], check=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
