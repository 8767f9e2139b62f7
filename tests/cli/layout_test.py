"""Folders depend one way, and the programs use only the library's public headers."""

import re
import unittest

from program import ROOT

# Each may include only from itself and from those before it.
ENGINE = (
    "core threads tree rules kernels step/way step/hashing step/streams step/signals step/dense "
    "step/grids step/periods step/policy step formats analysis picture api jobs include python"
)
FOLDERS = [f"engine/{name}" for name in ENGINE.split()]
FOLDERS += [f"cli/{name}" for name in ("process", "terminal", "commands", "view", "manual")]
FOLDERS += ["cli"]
PUBLIC = (ROOT / "cmake/public-headers.txt").read_text().split()


def includes():
    for top in ("engine", "cli"):
        for path in [*(ROOT / top).rglob("*.h"), *(ROOT / top).rglob("*.cpp")]:
            for header in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                yield str(path.relative_to(ROOT)), header


def rank(path):
    return FOLDERS.index(path.rpartition("/")[0])


class LayoutTest(unittest.TestCase):
    def test_each_folder_includes_only_earlier_ones(self):
        self.assertEqual([pair for pair in includes() if rank(pair[0]) < rank(pair[1])], [])

    def test_the_programs_and_the_public_headers_include_no_private_header(self):
        private = [
            (path, header)
            for path, header in includes()
            if (path.startswith("cli/") or path in PUBLIC)
            and header.startswith("engine/")
            and header not in PUBLIC
        ]
        self.assertEqual(private, [])
