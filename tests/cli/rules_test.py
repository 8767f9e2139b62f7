"""Rules, rule files and formats, as the command line takes them."""

import csv
import gzip
import os
import unittest
from pathlib import Path

from program import GLIDER, GUN, ROOT, ProgramTest, json_lines

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")

# A live cell lights its neighbours, and then fades.
SPARKS = """@RULE Sparks
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
010001
100002
"""


class RulesTest(ProgramTest):
    def test_an_apgcode_is_a_pattern(self):
        [record] = self.records("xq4_153", "-g", "1e30")
        self.assertEqual((record["population"], record["width"]), ("5", "3"))

    def test_a_rule_file_is_found_in_a_folder_and_travels_with_the_saved_pattern(self):
        self.write("rules/Sparks.rule", SPARKS)
        self.write("dot.rle", "x = 1, y = 1, rule = Sparks\nA!")
        self.assertIn("Sparks", self.hashlife("run", "dot.rle", code=1).stderr)
        straight = self.records("dot.rle", "--rules", "rules", "-g", "1,9")
        self.assertEqual(straight[0]["population"], "5")
        self.records("dot.rle", "--rules", "rules", "-g", "1", "-o", "later.mc")
        self.assertEqual(self.records("later.mc", "-g", "9")[0]["digest"], straight[1]["digest"])
        for command in ("run", "batch"):
            self.hashlife(command, GLIDER, "--rule", "Sparks", code=2)
            self.hashlife(command, GLIDER, "--rule", "Sparks", "--rules", "rules")
            self.hashlife(command, GLIDER, "--rules", "missing", code=2)

    def test_a_checkpoint_is_refused_once_its_rule_file_has_changed(self):
        self.write("Sparks.rule", SPARKS)
        job = (self.write("dot.rle", "x = 1, y = 1, rule = Sparks\nA!"), "--checkpoint", "c.mc")
        self.records(*job, "-g", "5")
        self.assertEqual(self.records(*job, "-g", "9"), self.records("dot.rle", "-g", "9"))
        self.write("Sparks.rule", SPARKS + "200000\n")
        self.assertIn("another pattern or rule", self.hashlife("run", *job, code=1).stderr)

    def test_a_batch_does_not_go_on_from_results_that_are_out_of_date(self):
        self.write("in/Sparks.rule", SPARKS)
        self.write("in/dot.rle", "x = 1, y = 1, rule = Sparks\nA!")
        job = ("batch", "in", "-g", "3", "--results", "r.csv", "--output-dir", "out")
        self.hashlife(*job)
        (self.folder / "out/dot.rle").rename(self.folder / "aside")
        self.assertIn("r.csv", self.hashlife(*job, code=2).stderr)
        (self.folder / "aside").rename(self.folder / "out/dot.rle")
        self.hashlife(*job)
        self.write("in/Sparks.rule", SPARKS + "200000\n")
        self.assertIn("r.csv", self.hashlife(*job, code=2).stderr)

    def test_a_format_that_would_lose_the_rule_is_refused_before_the_run(self):
        job = (GUN, "--rule", "B34/S234", "-g", "0,2^60", "-o", "out.cells")
        result = self.hashlife("run", *job, code=1)
        self.assertIn("would lose the rule", result.stderr)
        self.assertEqual((result.stdout, self.files()), ("", []))

    def test_a_gzip_bomb_is_refused(self):
        if "HASHLIFE_SANITIZED" in os.environ:
            self.skipTest("a gigabyte takes too long there")
        member = gzip.compress(b"b" * (1 << 24))
        (self.folder / "bomb.rle.gz").write_bytes(gzip.compress(b"x = 1, y = 1\n") + member * 4096)
        self.assertIn("200 times its size", self.hashlife("run", "bomb.rle.gz", code=1).stderr)

    @unittest.skipUnless(GOLLY_PATTERNS.is_dir(), "Golly is not installed")
    def test_the_patterns_of_golly_have_the_populations_that_golly_finds(self):
        with open(ROOT / "tests/inputs/collection.tsv") as table:
            rows = {str(GOLLY_PATTERNS / row[0]): row for row in csv.reader(table, delimiter="\t")}
        paths = [path for path in rows if Path(path).exists()]
        if "HASHLIFE_SANITIZED" in os.environ:
            paths = [path for path in paths if Path(path).stat().st_size < 4096]
        result = self.hashlife("batch", *paths, "-g", "+0,+256", "--format", "json")
        found = {path: [] for path in paths}
        for record in json_lines(result.stdout):
            # Golly reads only the first of the two patterns in line-puffer-unstable.rle.
            if not record["file"].endswith("#2"):
                answer = record.get("error") or record["population"]
                found[record["file"].removesuffix("#1")].append(answer)
        for path, answers in found.items():
            name, _, *populations = rows[path]
            with self.subTest(name):
                self.assertEqual(answers, populations)
