"""Decodes seeded random DBCs with `steadylight can decode` and with canmatrix, and compares."""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import canmatrix
import canmatrix.formats


class Message:
    """Plain signals, and up to three levels of multiplexers, which may overlap freely."""

    def __init__(self, rng: random.Random, number: int) -> None:
        self.rng = rng
        self.extended = rng.random() < 0.5
        self.id = number + (rng.randrange(1 << 20) << 8 if self.extended else 0)
        self.dbc_id = self.id | self.extended << 31
        self.size = rng.choice([8, 8, 12, 64])
        self.lines = [f"BO_ {self.dbc_id} M{number}: {self.size} X"]
        self.amendments: list[str] = []
        self.nested = rng.random() < 0.5
        for _ in range(rng.randint(1, 4)):
            self.add_signal(None, False)
        parent = None
        for _ in range(rng.randint(2, 3) if self.nested else rng.randint(0, 1)):
            parent = self.add_signal(parent, True)
            for _ in range(4):
                self.add_signal(parent, False)

    def add_signal(self, parent: str | None, multiplexer: bool) -> str:
        rng, name = self.rng, f"S{len(self.lines)}"
        floating = not multiplexer and rng.random() < 0.25
        length = 2 if multiplexer else rng.choice([32, 64]) if floating else rng.randint(1, 64)
        big_endian = rng.random() < 0.5
        start = rng.randint(0, 8 * self.size - length) ^ (7 if big_endian else 0)
        sign = "+" if multiplexer else rng.choice("+-")
        scaling = "1,0" if multiplexer else rng.choice(["1,0", "0.125,-40", "-2E-05,3", "10,0.5"])
        first = rng.randint(0, 3)
        mark = (f"m{first}" if parent else "") + ("M" if multiplexer else "")
        self.lines.append(f" SG_ {name} {mark} : {start}|{length}@{int(not big_endian)}{sign} "
                          f'({scaling}) [0|0] "" X'.replace("  ", " "))
        if floating:
            self.amendments.append(f"SIG_VALTYPE_ {self.dbc_id} {name} : {length // 32};")
        if parent and self.nested:
            ranges = f"{first}-{rng.randint(first, 3)}" + rng.choice(["", ", 0-0"])
            self.amendments.append(f"SG_MUL_VAL_ {self.dbc_id} {name} {parent} {ranges};")
        return name


def compare(program: str, seed: int, dbc: Path) -> int:
    rng = random.Random(seed)
    messages = [Message(rng, number) for number in range(1, 11)]
    lines = [line for message in messages for line in message.lines + [""]]
    lines += [line for message in messages for line in message.amendments]
    dbc.write_text('VERSION ""\n\nBU_: X\n\n' + "\n".join(lines) + "\n")
    frames = [(message, rng.randbytes(message.size)) for message in messages for _ in range(8)]
    log = "".join(f"(0) can0 {message.id:0{8 if message.extended else 3}X}##0{data.hex()}\n"
                  for message, data in frames)
    printed = subprocess.run([program, "can", "decode", str(dbc)], input=log, text=True,
                             stdout=subprocess.PIPE, check=True).stdout.splitlines()
    oracle = canmatrix.formats.loadp_flat(str(dbc))
    count = 0
    for (message, data), line in zip(frames, printed, strict=True):
        frame = oracle.frame_by_id(canmatrix.ArbitrationId(message.id, message.extended))
        theirs = {name: float(signal.phys_value) for name, signal in frame.decode(data).items()}
        ours = json.loads(line)["signals"]
        place = f"seed {seed}, {frame.name}, data {data.hex()}: {ours} against {theirs}"
        assert ours.keys() == theirs.keys(), place
        for name, value in theirs.items():
            if math.isfinite(value):
                assert abs(ours[name] - value) <= 1e-9 * max(1, abs(value)), place
            else:
                assert ours[name] is None, place
        count += len(theirs)
    return count


with tempfile.TemporaryDirectory() as folder:
    total = sum(compare(sys.argv[1], seed, Path(folder, "random.dbc")) for seed in range(20))
print(f"{total} values agree")
