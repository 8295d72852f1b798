#!/usr/bin/python3
"""Times each feature through the C++ API and the command, and marks each target that is missed."""

import argparse
import sys
from pathlib import Path

import apps
import designs
import drawing
import parts
from measure import Bench

TABLES = (drawing.drawing, drawing.real_designs, apps.changes, apps.displays, apps.growth,
          parts.opening, parts.can_command, parts.library_parts, apps.stutter, apps.real_time)


def main() -> int:
    """A slow row is no failure, but a picture unlike Cairo's is."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("names", nargs="*", help="tables, or parts of the names of rows")
    args = parser.parse_args()
    bench = Bench(args.build.resolve(), args.names)
    bench.folder.mkdir(parents=True, exist_ok=True)
    designs.write_images(bench.folder / "images")
    for table in TABLES:
        table(bench)
    if not bench.row_count:
        parser.error(f"no table or row is called {' or '.join(args.names)}")
    print(f"\nTargets missed: {len(bench.misses)}", *bench.misses, sep="\n  ")
    return int(any(miss.endswith(drawing.PICTURES_DIFFER) for miss in bench.misses))


if __name__ == "__main__":
    sys.exit(main())
