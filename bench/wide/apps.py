"""The tables of whole apps: changes of a scene, growth, and the example in real time."""

import statistics
from functools import partial
from pathlib import Path
from typing import Callable

import designs
from drawing import moving
from layers import Design
from measure import ROOT, Bench, cpu_time, frame_times, spread

DEMO = ROOT / "examples/cluster/app.toml"
SCENE = ROOT / "bench/scene"
FRAMES = 100
DEMO_FRAMES = 3600
GROWTH_LIMIT = 12
PACED_SECONDS = 5


def changes(bench: Bench) -> None:
    bench.table("changes", "µs for a frame, from signal to pixels",
                "median", "p99", "worst", "command")
    makers: list[tuple[str, Callable[[int], Design], tuple[int, int]]] = [
        ("layout", designs.relayout, (100, 1000)),
        ("text-latin", designs.changing_text, (100, 5000)),
        ("text-complex", partial(designs.changing_text, sentence=designs.SCRIPTS), (100, 5000)),
        ("scroll", designs.scrolling, (100, 1000)),
        ("theme", designs.theme, (50, 1000)),
        ("variant", designs.variant_animation, (10, 500))]
    for stem, make, counts in makers:
        for count in counts:
            if bench.wants(name := f"{stem}-{count}"):
                app = make(count).write(bench.folder / name, FRAMES)
                bench.row(name, *spread(bench.api("app", app, frames=FRAMES)["ours"]),
                          bench.command_frame(app, FRAMES - 10))


def displays(bench: Bench) -> None:
    bench.table("displays", "µs for a frame of bench/scene, by the command", "drive", "full")
    for name, options in (("upright", "--mode 1920x720@60"),
                          ("rotated-90", "--mode 720x1920@60 --rotate 90"),
                          ("rotated-180", "--mode 1920x720@60 --rotate 180"),
                          ("4k", "--mode 3840x2160@60")):
        if bench.wants(name):
            bench.row(name, bench.command_frame(SCENE / "drive.toml", 590, *options.split()),
                      bench.command_frame(SCENE / "full.toml", 100, *options.split()))


def growth(bench: Bench) -> None:
    bench.table("growth", f"µs for a job, and for ten times as much (limit: {GROWTH_LIMIT} times)",
                "once", "tenfold", "growth")

    def file_of(design: Design) -> Path:
        return moving(design, False).write(bench.folder / "growth", 1).with_suffix(".json")

    def redraw(design: Design, scale: float = 1) -> float:
        return float(statistics.median(bench.api(
            "redraw", file_of(design), root="root", frames=20, scale=scale,
            images=bench.folder / "images")["ours"]))

    def opening(design: Design) -> float:
        file = file_of(design)
        return float(min(bench.api("open", file, root="root")["ours"][0] for _ in range(3)))

    def change(design: Design) -> float:
        app = design.write(bench.folder / "growth", 20)
        return float(statistics.median(bench.api("app", app, frames=20)["ours"]))

    jobs: dict[str, Callable[[int], float]] = {
        "nodes-opened": lambda times: opening(designs.scrolling(500 * times)),
        "nodes-drawn": lambda times: redraw(designs.shapes(1000 * times)),
        "nodes-laid-out": lambda times: change(designs.relayout(1000 * times)),
        "nodes-scrolled": lambda times: change(designs.scrolling(1000 * times)),
        "nodes-themed": lambda times: change(designs.theme(500 * times)),
        "nodes-animated": lambda times: change(designs.variant_animation(300 * times)),
        "segments-filled": lambda times: redraw(designs.path(5000 * times)),
        "segments-stroked": lambda times: redraw(designs.path(5000 * times, True)),
        "glyphs-drawn": lambda times: redraw(designs.page(1000 * times)),
        "glyphs-shaped": lambda times: change(designs.changing_text(1000 * times)),
        "pixels-shaded": lambda times: redraw(designs.gradients(20), 0.7 * times ** 0.5),
        "pixels-blurred": lambda times: redraw(designs.effect("LAYER_BLUR", 6, 20),
                                               0.7 * times ** 0.5)}
    for name, job in jobs.items():
        if bench.wants(name):
            once, tenfold = job(1), job(10)
            bench.row(name, once, tenfold, tenfold / once,
                      miss="grows too fast" if tenfold / once > GROWTH_LIMIT else "")


def stutter(bench: Bench) -> None:
    """The API has no camera, and `--fast` waits for it while it resolves: so there are two rows."""
    bench.table("stutter", "µs for a frame after the first (limit: two `full` frames)",
                "median", "p99", "worst", "limit")
    log = bench.folder / "frames.csv"

    def whole_frames(app: Path, frames: int) -> list[float]:
        return list(bench.api("app", app, frames=frames)["ours"])

    def drawing_alone(app: Path, frames: int) -> list[float]:
        cpu_time(*bench.fast_run(app, frames, "--frame-log", log))
        return frame_times(log, ("MsPrepare", "MsDraw"))

    for name, run in (("demo-api", whole_frames), ("demo-command-drawing", drawing_alone)):
        if not bench.wants(name):
            continue
        limit = 2 * statistics.median(whole_frames(SCENE / "full.toml", FRAMES))
        # Runs are the same frame for frame, so the least of three is free of the machine's noise.
        times = [min(same) for same in zip(*(run(DEMO, DEMO_FRAMES) for _ in range(3)))]
        over = [str(frame) for frame, time in enumerate(times, 1) if time > limit]
        bench.row(name, *spread(times), limit,
                  miss=f"{len(over)} frames: {', '.join(over[:5])}" if over else "")


def real_time(bench: Bench) -> None:
    bench.table("paced", f"{PACED_SECONDS} s in real time at 60 Hz, with the start; µs for a frame",
                "% core", "median", "p99", "worst")
    log = bench.folder / "paced.csv"

    def share(*command: object) -> str:
        return f"{cpu_time(*command) / PACED_SECONDS / 1e4:.2f}"

    apps = {"paced-demo": DEMO, "paced-drive": SCENE / "drive.toml",
            "paced-nv12-camera": designs.camera("NV12").write(bench.folder / "camera", 1)}
    for name, app in apps.items():
        if bench.wants(name):
            used = share(bench.program, "run", app, "--output", "virtual", "--renderer", "cpu",
                         "--seconds", PACED_SECONDS, "--frame-log", log,
                         "--state", bench.folder / "state", "--socket", bench.folder / "socket")
            bench.row(name, used, *spread(frame_times(log)))
    if bench.wants(name := "paced-cairo-drive-cached"):
        bench.row(name, share(bench.build / "bench/cairo_baseline", SCENE / "scene.json",
                              "drive-paced", 60 * PACED_SECONDS))
