"""ctest tells a test that did not run from one that passed."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import HASHLIFE, PATIENCE


class SkippingTest(unittest.TestCase):
    def test_without_their_tools_tests_are_reported_as_skipped(self):
        tests = Path(HASHLIFE).parent / "tests"
        # ctest writes its logs where it runs, and another is running there.
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "CTestTestfile.cmake").write_text(f'subdirs("{tests}")')
            command = [
                shutil.which("ctest"),
                "--test-dir",
                folder,
                "-R",
                "ViewTest|^engine.*bgolly",
            ]
            no_tools = {**os.environ, "PATH": folder}
            output = subprocess.check_output(command, env=no_tools, text=True, timeout=PATIENCE)
        self.assertRegex(output, "view_test.*Skipped")
        self.assertRegex(output, "bgolly.*Skipped")
        self.assertNotIn("Passed", output)
