"""Signals, through `steadylight run` and the example design, to pixels.

Usage: signals_on_screen.py PROGRAM [CLASS...]. The class Vcan needs tools/kms-vm.
A picture is judged against one of the same design that a CSV of constants feeds.
"""

import contextlib
import json
import math
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path

PROGRAM = sys.argv.pop(1)
ROOT = Path(__file__).resolve().parents[2]
DRIVE = ROOT.parent / "shared/signals/drive"

DESIGN = f"""[design]
file = "{ROOT}/examples/cluster/cluster.json"
root = "#cluster"
fonts = "/usr/share/fonts/opentype/inter"
"""
DIALS = """
[[bind]]
node = "#speed"
signal = "Vehicle.Speed"
text = "{:.0f}"
[[bind]]
node = "#speed-needle"
signal = "Vehicle.Speed"
meter = { min = 0, max = 240 }
[[bind]]
node = "#rpm"
signal = "Engine"
text = "{:.0f}"
"""
DBC = """BO_ 256 Wheels: 8 X
 SG_ Speed : 0|8@1+ (1,0) [0|255] "km/h" X
BO_ 2147484160 Motor: 64 X
 SG_ Speed : 480|8@1+ (1,0) [0|255] "rpm" X
"""


def entries(speed: str = "", engine: str = "") -> str:
    return f'[signals]\n"Vehicle.Speed" = {{ {speed} }}\nEngine = {{ {engine} }}\n'


def wait_until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@contextlib.contextmanager
def repeating(action: Callable[[], object], period: float) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(period):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


class AppTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.socket = str(self.folder / "socket")
        self.shot = self.folder / "last.png"
        (self.folder / "car.dbc").write_text(DBC)

    def command(self, toml: str, *options: str) -> list[str]:
        (self.folder / "app.toml").write_text(DESIGN + toml)
        return [PROGRAM, "run", str(self.folder / "app.toml"), "--output", "virtual",
                "--socket", self.socket, "--screenshot", str(self.shot), *options]

    def picture(self, toml: str, seconds: float) -> bytes:
        """At the first refresh from that time on."""
        frames = str(math.ceil(seconds * 60) + 1)
        run = subprocess.run(self.command(toml, "--fast", "--frames", frames), text=True,
                             capture_output=True, timeout=200)
        self.assertEqual(run.returncode, 0, run.stderr)
        return self.shot.read_bytes()

    def constants(self, bindings: str, values: dict[str, object]) -> bytes:
        rows = "".join(f"0,{name},{value}\n" for name, value in values.items())
        (self.folder / "constants.csv").write_text(rows)
        return self.picture('[[source]]\nreplay = "constants.csv"\n' + bindings, 0)

    def dials(self, speed: object, engine: object) -> bytes:
        return self.constants(DIALS, {"Vehicle.Speed": speed, "Engine": engine})

    def assert_same(self, shown: bytes, wanted: bytes) -> None:
        self.assertTrue(shown == wanted, "the pictures differ")

    def ask(self, *words: str) -> str:
        return subprocess.run([PROGRAM, *words, "--socket", self.socket], text=True,
                              capture_output=True).stdout

    def await_value(self, name: str, value: str) -> None:
        wait_until(lambda: f"{name}\t{value}\t" in self.ask("signal", "list"))

    @contextlib.contextmanager
    def running(self, toml: str) -> Iterator[None]:
        with subprocess.Popen(self.command(toml)) as app:
            try:
                wait_until(lambda: self.ask("signal", "list"))
                yield
            finally:
                app.terminate()

    def pids(self) -> dict[str, int]:
        processes = json.loads(self.ask("status", "--json"))["processes"]
        return {process["role"]: process["pid"] for process in processes}

    def renderer_wakes(self) -> int:
        files = Path(f"/proc/{self.pids()['renderer']}/task").glob("*/status")
        return sum(int(line.split()[1]) for file in files
                   for line in file.read_text().splitlines() if "ctxt_switches" in line)

    def renderer_sleeps(self) -> bool:
        if "renderer" not in self.pids():
            return False
        before = self.renderer_wakes()
        time.sleep(1)
        return self.renderer_wakes() == before


class VirtualClock(AppTest):
    def test_only_the_silent_message_goes_blank_and_on_time(self) -> None:
        lines = [f"({i / 100}) can0 100#78\n" * (i <= 100) +
                 f"({i / 100}) can0 00000200##0{'00' * 60}05\n" for i in range(300)]
        (self.folder / "drive.log").write_text("".join(lines))
        app = ('[[source]]\nreplay = "drive.log"\ndbc = "car.dbc"\n' +
               entries('from = "Wheels.Speed"', 'from = "Motor.Speed"') + DIALS)
        live, blank = self.dials(120, 5), self.dials("nan", 5)
        self.assertFalse(live == blank or blank == self.dials("nan", "nan"))
        self.assert_same(self.picture(app, 1.21), live)
        self.assert_same(self.picture(app, 1.25), blank)

    @unittest.skipUnless(DRIVE.exists(), "needs the shared drive")
    def test_the_real_drive_shows_its_known_values(self) -> None:
        known = [(65431, "ID_D1.SPEED", "#speed", "km/h", 35.999 * 3.6),
                 (44434, "ID_140.RPM", "#rpm", "", 6030),
                 (43025, "ID_140.THROTTLE", "#trip", "", 100),
                 (41153, "ID_141.GEAR", "#trip", "", 3),
                 (8826, "ID_154.REVERSE", "#trip", "", 1),
                 (82556, "ID_156.FUEL", "#range", "", 62.345),
                 (53962, "ID_360.COOLANT_TEMP", "#outside-temperature", "", 95),
                 (42402, "ID_360.BOOST", "#trip", "", 96.023)]
        lines = (DRIVE / "can_sample.log").read_text().splitlines(keepends=True)
        for number, signal, node, unit, value in known:
            with self.subTest(signal):
                # The log ends at the line, as a later frame may come before the next refresh.
                (self.folder / "drive.log").write_text("".join(lines[:number]))
                first, last = (float(lines[i].split(")")[0][1:]) for i in (0, number - 1))
                bind = f'[[bind]]\nnode = "{node}"\nsignal = "S"\ntext = "{{:.1f}}"\n'
                app = (f'[[source]]\nreplay = "drive.log"\ndbc = "{DRIVE}/sample_can_spec.dbc"\n'
                       f'[signals.S]\nfrom = "{signal}"\n{bind}' + f'unit = "{unit}"' * bool(unit))
                shown = self.picture(app, last - first)
                self.assert_same(shown, self.constants(bind, {"S": value}))
                self.assertFalse(shown == self.constants(bind, {"S": value + 0.1}))


class RealTime(AppTest):
    def connect(self) -> socket.socket:
        client = self.enterContext(socket.socket(socket.AF_UNIX))
        client.connect(self.socket)
        return client

    def resident_kib(self) -> int:
        return sum(int(line.split()[1]) for pid in self.pids().values()
                   for line in Path(f"/proc/{pid}/status").read_text().splitlines()
                   if line.startswith("RssAnon"))

    def test_unchanged_values_and_silence_wake_nothing_in_the_renderer(self) -> None:
        with self.running(entries() + DIALS):
            wait_until(self.renderer_sleeps)
            before, client = self.renderer_wakes(), self.connect()
            with repeating(lambda: client.sendall(b"set Vehicle.Speed 50\n"), 0.01):
                wait_until(lambda: self.renderer_wakes() > before)
                wait_until(lambda: self.renderer_sleeps() and
                           "Speed\t50" in self.ask("signal", "list"))
            self.await_value("Vehicle.Speed", "no data")
            wait_until(self.renderer_sleeps)
        self.assert_same(self.shot.read_bytes(), self.dials("nan", "nan"))

    def test_a_flood_leaves_memory_flat_and_draws_the_newest_value(self) -> None:
        batch = "".join(f"set Vehicle.Speed {i % 199}\n" for i in range(10_000)).encode()
        with self.running(entries('timeout_ms = "never"') + DIALS):
            client, sizes = self.connect(), []
            for last in (201, 202):
                for _ in range(25):
                    client.sendall(batch)
                    time.sleep(0.08)
                client.sendall(f"set Vehicle.Speed {last}\n".encode())
                self.await_value("Vehicle.Speed", str(last))
                wait_until(self.renderer_sleeps)
                sizes.append(self.resident_kib())
            self.assertLess(sizes[1] - sizes[0], 1024, sizes)
        self.assert_same(self.shot.read_bytes(), self.dials(202, "nan"))


class Vcan(AppTest):
    APP = ('[[source]]\ncan = "vcan0"\ndbc = "car.dbc"\n'
           '[[source]]\ncan = "vcan1"\ndbc = "car.dbc"\n' +
           entries('from = "Wheels.Speed", source = "vcan0", timeout_ms = 2000',
                   'from = "Motor.Speed", source = "vcan1", timeout_ms = "never"') + DIALS)

    @staticmethod
    def link(words: str) -> None:
        subprocess.run(["ip", "link", *words.split()], check=True)

    @staticmethod
    def sending(interface: str, can_id: int, data: bytes) -> contextlib.AbstractContextManager:
        def send() -> None:
            with socket.socket(socket.AF_CAN, socket.SOCK_RAW, socket.CAN_RAW) as bus:
                bus.setsockopt(socket.SOL_CAN_RAW, socket.CAN_RAW_FD_FRAMES, 1)
                bus.bind((interface,))
                bus.send(struct.pack("=IB3x", can_id, len(data)) + data)

        return repeating(send, 0.05)

    def test_frames_move_the_needle(self) -> None:
        with self.sending("vcan0", 0x100, bytes([120] * 8)), self.running(self.APP):
            self.await_value("Vehicle.Speed", "120")
            self.assertIn(" 100 ", Path("/proc/net/can/rcvlist_sff").read_text())
            wait_until(self.renderer_sleeps)
        self.assert_same(self.shot.read_bytes(), self.dials(120, "nan"))

    def test_links_come_and_go_and_silence_is_no_data(self) -> None:
        with self.running(self.APP):
            for value in (4, 5):
                self.link("add vcan1 mtu 72 up type vcan")
                with self.sending("vcan1", 0x80000200, bytes([value] * 64)):
                    self.await_value("Engine", str(value))
                self.link("delete vcan1")
                self.link("set vcan0 down")
                self.link("set vcan0 up")
                with self.sending("vcan0", 0x100, bytes([value] * 8)):
                    self.await_value("Vehicle.Speed", str(value))
            self.await_value("Vehicle.Speed", "no data")
            wait_until(self.renderer_sleeps)
        self.assert_same(self.shot.read_bytes(), self.dials("nan", 5))


unittest.main()
