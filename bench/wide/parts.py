"""The tables of what is not drawn: opening files, CAN, the monitor and buffers."""

import random
import re
from pathlib import Path

import designs
from drawing import SHARED
from layers import INTER
from measure import ROOT, Bench, least_cpu_time, output_of

MICROSECONDS = {"ns": 1e-3, "us": 1, "ms": 1e3, "s": 1e6}


def opening(bench: Bench) -> None:
    bench.table("opening", "µs to the first display list by the API, and for two commands",
                "KiB", "API", "inspect", "render")
    files: dict[str, tuple[Path, str]] = {
        "rest-example": (ROOT / "examples/cluster/cluster.json", "#cluster"),
        "rest-generated": (bench.folder / "opening.json", "root"),
        "rest-cluster": (SHARED / "figma/rest/cluster.json", "1:2"),
        "dcf-small": (SHARED / "dcf/HelloWorldDoc_pxVlixodJqZL95zo2RzTHl.dcf", "#MainFrame"),
        "dcf-large": (SHARED / "dcf/BattleshipDoc_RfGl9SWnBEvdg8T1Ex6ZAR.dcf", "Start Board"),
        "fig-small": (SHARED / "figma/fig/stacks_wrap.fig", "1:2"),
        "fig-large": (SHARED / "figma/fig/Media5_V2.fig", "#stage")}
    if bench.wants("rest-generated"):
        designs.scrolling(3000).write(bench.folder / "opening", 1)
    for name, (file, root) in files.items():
        if not bench.wants(name) or not file.exists():
            continue
        api = min(bench.api("open", file, root=root)["ours"][0] for _ in range(3))
        render = least_cpu_time(bench.program, "render", file, "--root", root, "--fonts", INTER,
                                "--fallback-font", "Inter", "-o", bench.folder / "opened.png")
        bench.row(name, file.stat().st_size / 1024, api,
                  least_cpu_time(bench.program, "inspect", file), render)


def can_command(bench: Bench) -> None:
    bench.table("can", "`can decode`, from a log's text to JSON", "µs", "a frame")
    example = ROOT / "examples/cluster"
    lines = (example / "drive.log").read_text().splitlines()
    for count in (1000, 300_000):
        if bench.wants(name := f"can-decode-{count}"):
            log = bench.folder / "can.log"
            log.write_text("\n".join(random.Random(1).choices(lines, k=count)) + "\n")
            time = least_cpu_time(bench.program, "can", "decode", example / "car.dbc", log)
            bench.row(name, time, f"{time / count:.2f}")


def library_parts(bench: Bench) -> None:
    bench.table("parts", "µs for an iteration of the programs in build/bench", "CPU", "wall")
    for part in ("signals", "guard", "buffers", "present"):
        program = bench.build / "bench" / f"{part}_bench"
        if not bench.wants(part) or not program.exists():
            continue
        report = output_of(program, "--benchmark_format=json", "--benchmark_min_time=0.05")
        for run in report["benchmarks"]:
            unit = MICROSECONDS[run["time_unit"]]
            name = re.sub("/(manual_time|iterations).*", "", run["name"])
            # A benchmark that times itself leaves its preparation out of real_time alone.
            cpu = "-" if "manual_time" in run["name"] else f"{run['cpu_time'] * unit:,.1f}"
            bench.row(name, cpu, run["real_time"] * unit, note=program.name)
