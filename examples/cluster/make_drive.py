#!/usr/bin/python3
"""Writes drive.log, a 90 second drive over a mountain pass at dawn, and the two chimes."""

import math
import re
import struct
import wave
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Sequence

HERE = Path(__file__).parent
SECONDS = 90
STEP_MS = 20
IDLE_RPM = 780
# Engine rpm for each km/h, by gear.
RATIOS = [112, 68, 47, 35, 27, 22, 18]
ECO, COMFORT, SPORT = range(3)
PARK, REVERSE, NEUTRAL, DRIVE = range(4)
UP, DOWN, OK = range(1, 4)

# Each list has (second, value) pairs.
WANTED_SPEED = [(0, 0), (2.6, 55), (7.5, 152), (17.5, 118), (27, 72), (33, 48), (39, 85),
                (47, 62), (52, 104), (61, 128), (70, 50), (77, 14), (84.5, 0)]
SELECTOR: list[tuple[float, int]] = [
    (0, PARK), (0.9, REVERSE), (2.4, DRIVE), (86, REVERSE), (87.4, PARK)]
DRIVE_MODE = [(0, COMFORT), (7, SPORT), (19, COMFORT), (41, ECO), (60, SPORT), (70, COMFORT)]
BUTTONS = [(9, DOWN), (10, OK), (11.5, DOWN), (13, OK), (17, OK), (18, OK), (36, OK), (40, DOWN),
           (41.5, OK), (47, OK), (48.5, DOWN), (50, OK), (66.5, OK), (68, OK), (69.5, DOWN),
           (71, OK), (73, DOWN), (74, DOWN), (75, OK), (76, UP)]
AIR_TEMPERATURE = [(0, 9), (31, 3), (38, 1.5), (46, 5), (90, 11)]
LIGHT = [(0, 8), (40, 30), (46, 75), (57, 80), (58, 5), (71, 5), (72, 85), (90, 90)]
# When each switch is on.
SWITCHES: dict[str, list[tuple[float, float]]] = {
    "Ignition": [(0, 89.5)], "TurnLeft": [(2.4, 6), (11, 14), (61, 64)],
    "TurnRight": [(19, 22), (75, 80)], "LowBeam": [(0.5, 46), (57, 73)],
    "HighBeam": [(15, 27)], "FogLight": [(30, 42)], "ParkBrake": [(0, 0.8), (87.5, 90)],
    "Belted": [(4, 88.5)], "DoorOpen": [(82, 88)], "Cruise": [(21, 27), (55, 60)]}


@dataclass
class Message:
    frame_id: int
    size: int
    period_ms: int
    # Name, first bit, factor and offset. All are unsigned and little-endian.
    signals: list[tuple[str, int, float, float]] = field(default_factory=list)

    def encode(self, values: dict[str, float]) -> str:
        bits = sum(round((values.get(name, 0) - offset) / factor) << start
                   for name, start, factor, offset in self.signals)
        return f"{self.frame_id:03X}#{bits.to_bytes(self.size, 'little').hex().upper()}"


def read_messages(dbc: str) -> list[Message]:
    periods = dict(re.findall(r'BA_ "GenMsgCycleTime" BO_ (\d+) (\d+)', dbc))
    messages = []
    for line in dbc.splitlines():
        if head := re.match(r"BO_ (\d+) \w+: (\d+)", line):
            messages.append(Message(int(head[1]), int(head[2]), int(periods[head[1]])))
        elif row := re.match(r" SG_ (\w+) : (\d+)\S+ \((.+),(.+)\)", line):
            messages[-1].signals.append((row[1], int(row[2]), float(row[3]), float(row[4])))
    return messages


def latest(steps: Sequence[tuple[float, int]], time: float) -> int:
    return [value for start, value in steps if start <= time][-1]


def ramp(points: Sequence[tuple[int, float]], time: float) -> float:
    (start, first), (end, last) = next(
        pair for pair in zip(points, points[1:]) if time <= pair[1][0])
    return first + (last - first) * (time - start) / (end - start)


@dataclass
class Car:
    speed: float = 0
    acceleration: float = 0
    rpm: float = 0
    gear: int = 0
    shifted_at: float = 0
    distance: float = 0

    def step(self, time: float, seconds: float) -> None:
        sporty = latest(DRIVE_MODE, time) == SPORT
        pull = (24 if sporty else 15) * (1 - self.speed / 250)
        if time - self.shifted_at < 0.25:
            pull *= 0.3
        wanted = latest(WANTED_SPEED, time)
        goal = wanted + math.sin(time * 1.3) * wanted / 150 if wanted else -3
        demand = max(-20, min(pull, (goal - self.speed) * 1.2))
        self.acceleration += (demand - self.acceleration) * seconds / 0.2
        self.speed = max(0, self.speed + self.acceleration * seconds)
        self.distance += self.speed * seconds / 3600
        self.shift(time, (6400 if sporty else 3900) if demand > 4 else (4200 if sporty else 2400))
        idle = 0 if not 0.5 < time < 89 else 1700 if time < 1.1 else IDLE_RPM
        turning = max(idle, self.speed * RATIOS[self.gear] + 30 * max(demand, 0))
        self.rpm += (turning - self.rpm) * seconds / 0.12

    def shift(self, time: float, limit: float) -> None:
        if time - self.shifted_at < 0.7:
            return
        if self.gear + 1 < len(RATIOS) and self.speed * RATIOS[self.gear] > limit:
            self.gear, self.shifted_at = self.gear + 1, time
        elif self.gear > 0 and self.speed * RATIOS[self.gear - 1] < 0.75 * limit:
            self.gear, self.shifted_at = self.gear - 1, time


def signal_values(car: Car, tick: int) -> dict[str, float]:
    time = tick * STEP_MS / 1000
    fuel = 62 - 54 * min(time / 66, 1)  # A tank that empties in a minute shows the warning.
    running = car.rpm > 400
    switches: dict[str, float] = {name: any(start <= time < end for start, end in spans)
                                  for name, spans in SWITCHES.items()}
    return switches | {
        "Speed": car.speed, "EngineSpeed": car.rpm, "Counter": tick % 16,
        "Selector": latest(SELECTOR, time), "DriveMode": latest(DRIVE_MODE, time),
        "Button": next((button for at, button in BUTTONS if at <= time < at + 0.2), 0),
        "Fuel": fuel, "Range": fuel * 7.4, "Coolant": 92 - 30 * math.exp(-time / 14),
        "Consumption": 6.8 + 1.4 * math.sin(time / 9), "Battery": 14.2 if running else 12.1,
        "OilPressureLow": not running, "Odometer": 24816.7 + car.distance,
        "AirTemperature": ramp(AIR_TEMPERATURE, time), "Light": ramp(LIGHT, time),
        "Hour": 6, "Minute": 42 + (time + 35) // 60}


def log_lines(messages: list[Message]) -> Iterator[str]:
    car = Car()
    for tick in range(SECONDS * 1000 // STEP_MS):
        milliseconds = tick * STEP_MS
        car.step(milliseconds / 1000, STEP_MS / 1000)
        values = signal_values(car, tick)
        for message in messages:
            if milliseconds % message.period_ms == 0:
                yield f"({1_700_000_000 + milliseconds / 1000:.6f}) can0 {message.encode(values)}\n"


def write_chime(name: str, pitches: list[int]) -> None:
    rate, length = 8000, 2400
    samples = [round(12000 * min(1, at / 40) * math.exp(-at / 500)
                     * math.sin(2 * math.pi * pitch * at / rate))
               for pitch in pitches for at in range(length)]
    with wave.open(str(HERE / f"{name}.wav"), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"<{len(samples)}h", *samples))


def main() -> None:
    messages = read_messages((HERE / "car.dbc").read_text())
    (HERE / "drive.log").write_text("".join(log_lines(messages)))
    write_chime("notice", [880])
    write_chime("warning", [1047, 784])


if __name__ == "__main__":
    main()
