"""Runs the real program, as a user would, in a folder of its own."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HASHLIFE = os.environ.get("HASHLIFE", ROOT / "build/hashlife")
GUN = str(ROOT / "patterns/gosper-glider-gun.rle")
GLIDER = str(ROOT / "patterns/glider.rle")
DIEHARD = str(ROOT / "patterns/diehard.rle")

# Seconds after which the program is taken to hang.
PATIENCE = 60

# Under this rule the gun explodes into chaos, so that no machine finishes the jump.
ENDLESS_JUMP = (GUN, "--rule", "B34/S234", "-g", "0,2^60")


def soup(side, seed=0):
    bits = random.Random(side + seed)
    rows = "$\n".join(f"{bits.getrandbits(side):0{side}b}" for _ in range(side))
    return f"x = {side}, y = {side}\n" + rows.translate(str.maketrans("01", "bo")) + "!\n"


def census_of_k_test():
    """The objects in the soups k_test0 to k_test19999."""
    lines = (ROOT / "tests/soups/census-k_test-20000.tsv").read_text().splitlines()[1:]
    census = Counter({code: int(count) for code, count in map(str.split, lines)})
    # The file is apgsearch's, which stops k_test8968 too soon. That soup keeps 266 cells from
    # generation 1224 to 1380. Then a glider hits a blinker, and bgolly too ends with 279.
    census.update({"xq4_153": -1, "xp2_7": -1, "xs7_2596": 2, "xs7_25ac": 1})
    return census


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def measures_memory(test):
    if "HASHLIFE_SANITIZED" in os.environ:
        return unittest.skip("a sanitizer's own memory is not capped")(test)
    return unittest.skipUnless(shutil.which("time"), "GNU time is not installed")(test)


class ProgramTest(unittest.TestCase):
    command = "run"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def files(self):
        return sorted(os.listdir(self.folder))

    def options(self, **overrides):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return {"cwd": self.folder, "encoding": "utf-8", **pipes, **overrides}

    def hashlife(self, *arguments, code=0, launcher=(), **options):
        command = [*launcher, HASHLIFE, *arguments]
        result = subprocess.run(command, timeout=PATIENCE, **self.options(**options))
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def records(self, *arguments, **options):
        result = self.hashlife(self.command, *arguments, "--format", "json", **options)
        return json_lines(result.stdout)

    def measure(self, *arguments, code=0):
        """The records, and the peak in megabytes."""
        # A child of Python would inherit its peak; GNU time is too small for that to matter.
        launcher = ("time", "--quiet", "--format=%M", "--output=peak")
        records = self.records(*arguments, code=code, launcher=launcher)
        return records, int((self.folder / "peak").read_text()) / 1024

    def start(self, *arguments, **options):
        command = [HASHLIFE, self.command, *arguments, "--format", "json"]
        process = subprocess.Popen(command, **self.options(stdin=subprocess.PIPE, **options))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
