"""Makes the .deb, unpacks it, and uses it as the manual says. Usage: as_installed.py BUILD"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1))
SCRATCH = tempfile.TemporaryDirectory(prefix="steadylight-")
WORK = Path(SCRATCH.name)
DEB = WORK / "steadylight.deb"
USR = WORK / "root/usr"
MANUAL = USR / "share/doc/steadylight"
EXAMPLES = USR / "share/steadylight/examples"


def run(script: str, folder: Path = WORK) -> str:
    """Returns all that the script printed, and fails if it does."""
    done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"{script}\n{done.stdout}"
    return done.stdout


def blocks(text: str) -> list[tuple[str, str]]:
    """The language and the code of each example."""
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S)


def setUpModule() -> None:
    unittest.addModuleCleanup(SCRATCH.cleanup)
    run(f"cpack --config '{BUILD}/CPackConfig.cmake' && mv steadylight_*.deb {DEB}")
    run(f"dpkg-deb --extract {DEB} root")
    os.environ.update(PATH=f"{USR}/bin:{os.environ['PATH']}", CMAKE_PREFIX_PATH=str(USR),
                      PKG_CONFIG_PATH=str(next(USR.rglob("pkgconfig"))), CMAKE_GENERATOR="Ninja",
                      CMAKE_EXPORT_COMPILE_COMMANDS="ON")


class Program(unittest.TestCase):
    def test_the_demo_runs_from_any_folder(self) -> None:
        run("steadylight demo --fast --frames 30 --screenshot demo.png")
        run(f"'{BUILD}/steadylight' demo --fast --frames 30 --screenshot built.png")
        run("cmp demo.png built.png")

    def test_the_package_names_each_library_that_the_program_loads(self) -> None:
        def named(field: str) -> set[str]:
            return {entry.split()[0] for entry in run(f"dpkg-deb -f {DEB} {field}").split(",")}

        def owners(sonames: list[str]) -> set[str]:
            self.assertTrue(sonames)
            patterns = " ".join(f"'*/lib/*-linux-gnu/{soname}'" for soname in sonames)
            return {line.split(":")[0] for line in run(f"dpkg -S {patterns}").splitlines()}

        program = USR / "bin/steadylight"
        linked = re.findall(r"NEEDED +(\S+)", run(f"objdump -p {program}"))
        self.assertLessEqual(owners(linked), named("Depends"))
        loaded = re.findall(r"lib[\w.-]+\.so\.\w+", program.read_bytes().decode("latin-1"))
        self.assertLessEqual(owners(loaded), named("Depends") | named("Recommends"))

    def test_the_man_page_is_clean_roff(self) -> None:
        page = run(f"zcat -f {USR}/share/man/man1/steadylight.1* | groff -man -ww -Tascii -P-cbou")
        self.assertNotIn("troff:", page)
        self.assertIn("steadylight can decode [OPTIONS] DBC [LOG]", page)

    def test_bash_completes(self) -> None:
        offers = run(f""". {USR}/share/bash-completion/completions/steadylight
                         COMP_LINE='steadylight run --output v app.toml' COMP_POINT=26
                         _steadylight && echo "${{COMPREPLY[*]}}" """)
        self.assertEqual(offers, "virtual\n")

    def test_systemd_accepts_the_unit(self) -> None:
        unit = (USR / "lib/systemd/system/steadylight.service").read_text()
        (WORK / "steadylight.service").write_text(unit.replace("Start=", f"Start={USR}/bin/"))
        self.assertNotIn("steadylight", run("systemd-analyze verify --man=no steadylight.service"))


class Libraries(unittest.TestCase):
    def test_the_example_builds_with_find_package_and_with_pkg_config(self) -> None:
        project = shutil.copytree(EXAMPLES / "speedometer", WORK / "project")
        run("cmake -B build && cmake --build build -j1 -t speedometer", project)
        for entry in json.loads((project / "build/compile_commands.json").read_text()):
            self.assertNotRegex(entry["command"], r" -(W|f|march|O)|NDEBUG")
        run("g++ $(find build -name '*.o') $(pkg-config --libs steadylight) -o linked", project)
        options = "--fast --seconds 2 --screenshot"
        run(f"steadylight run app.toml {options} toml.png", project)
        for program in ["build/speedometer", "./linked"]:
            run(f"rm -f cpp.png; {program} {options} cpp.png; cmp toml.png cpp.png", project)


class Manual(unittest.TestCase):
    def test_the_tutorial_can_be_followed(self) -> None:
        text = (MANUAL / "docs/tutorial.md").read_text().split("## With your own")[0]
        folder = WORK
        for language, code in blocks(text):
            toml = folder / "app.toml"
            if language == "sh":
                code = re.sub(r"^sudo apt.*", "", code.replace("/usr/", f"{USR}/"))
                run(code.replace("--watch", "--fast --frames 2").replace("=Release", "="), folder)
                folder = WORK / "gauge"
            elif language == "toml":
                toml.write_text(toml.read_text() + "\n" + code)
            elif language == "cpp":
                toml.write_text(toml.read_text().replace('[[bind]]\nnode = "#peak"\ntext = ""', ""))
                (folder / "main.cpp").write_text(code)
            else:
                (folder / "CMakeLists.txt").write_text(code)
        run("steadylight run app.toml --fast --seconds 3 --screenshot bare.png", folder)
        self.assertNotEqual((folder / "gauge.png").read_bytes(), (folder / "bare.png").read_bytes())

    def test_the_fragments_compile(self) -> None:
        headers = sorted((USR / "include").rglob("*.h"))
        source = "".join(f"#include <{path.relative_to(USR / 'include')}>\n" for path in headers)
        source += '#include "manual_context.h"\n'
        for page in sorted(MANUAL.rglob("*.md")):
            for index, (language, code) in enumerate(blocks(page.read_text())):
                if language == "json":
                    json.loads(code)
                if language != "cpp" or page.name == "tutorial.md":
                    continue
                code = re.sub(r"^#include <steadylight.*", "", code, flags=re.M)
                body = (f"struct Example{index} : Base {{\n{code}}};" if "override;" in code
                        else f"Result<> example{index}() {{\n{code}return {{}};\n}}")
                space = "steadylight::manual::" + re.sub(r"\W", "_", page.name)
                source += f'#line 1 "{page.name}"\nnamespace {space} {{ {body} }}\n'
        (WORK / "fragments.cpp").write_text(source)
        run(f"g++ -std=c++20 -fsyntax-only -Wall -Werror $(pkg-config --cflags steadylight) "
            f"-I'{SOURCE}/src' -I'{SOURCE}/tests/package' fragments.cpp")


unittest.main()
