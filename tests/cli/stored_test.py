"""What the first release stored, which tests/stored holds as that program wrote it."""

import os
import shutil

from program import ROOT, ProgramTest

# The journals noted this as the modification time of each input.
STORED_AT = 1_700_000_000
LIFE = ("in/acorn.rle", "in/glider.rle", "-g", "0,100")


class StoredTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/stored", self.folder, dirs_exist_ok=True)
        for source in ("patterns", "tests/cases"):
            shutil.copytree(ROOT / source, self.folder / "in", dirs_exist_ok=True)
        for path in (self.folder / "in").iterdir():
            os.utime(path, (STORED_AT, STORED_AT))

    def text(self, name):
        return (self.folder / name).read_text()

    def test_a_checkpoint_goes_on_with_all_its_answers(self):
        job = ("in/acorn.rle", "-g", "100,6000")
        self.assertEqual(self.records(*job, "--checkpoint", "acorn.mc"), self.records(*job))
        self.assertIn("checkpoint 2 ", self.text("acorn.mc"))
        self.assertEqual(self.text("acorn.mc").count("hashlife answer"), 4)

    def test_an_edited_answer_is_found_without_a_checksum(self):
        self.write("acorn.mc", self.text("acorn.mc").replace(" 100 76 ", " 100 77 "))
        result = self.hashlife("run", "in/acorn.rle", "--checkpoint", "acorn.mc", code=1)
        self.assertIn("has been changed", result.stderr)

    def test_a_checkpoint_under_a_corrected_rule_is_refused_with_the_reason(self):
        for name, reason in (
            ("super-wall-erases", "ran LifeSuper wrongly"),
            ("hexagonal-map-soup", "wrongly"),
            ("hensel-repeated", "run under B2/S12, and the pattern's rule reads as B2-ae/S12"),
            ("klein-shift-of-a-whole-side", "reads as B3/S23:K8*,6"),
        ):
            result = self.hashlife("run", f"in/{name}.rle", "--checkpoint", f"{name}.mc", code=1)
            self.assertIn(reason, result.stderr)

    def test_a_results_file_is_kept_whole(self):
        for name, options in (("life.csv", ("--output-dir", "out")), ("life.json", ())):
            before = self.text(name)
            for _ in range(2):
                result = self.hashlife("batch", *LIFE, *options, "--results", name)
                self.assertIn("(2 from an earlier run)", result.stderr)
                self.assertEqual(self.text(name), before)

    def test_a_saved_file_that_was_overwritten_is_saved_again(self):
        saved = self.text("out/glider.rle")
        self.write("out/glider.rle", self.text("out/acorn.rle"))
        self.hashlife("batch", *LIFE, "--output-dir", "out", "--results", "life.csv")
        self.assertEqual(self.text("out/glider.rle"), saved)

    def test_records_that_have_been_corrected_are_worked_out_again(self):
        for name, command, after in (
            ("super-wall-erases", ("batch", "in/acorn.rle"), ("in/glider.rle", "-g", "1")),
            ("hensel-repeated", ("batch", "in/acorn.rle"), ("in/glider.rle", "-g", "1")),
            ("history-gun", ("analyze", "in/glider.rle"), ()),
            ("hex-apgcode", ("analyze", "in/glider.rle"), ()),
        ):
            job = (*command, f"in/{name}.rle", *after)
            right = self.hashlife(*job, "--format", "csv").stdout
            if command[0] == "analyze":
                # A results file keeps the columns that it started with.
                right = "".join(line.rsplit(",", 9)[0] + "\n" for line in right.splitlines())
            self.assertNotEqual(self.text(f"{name}.csv"), right)
            message = self.hashlife(*job, "--results", f"{name}.csv").stderr
            self.assertRegex(message, f"(?s){name}.rle no longer hold.*1 from an earlier run")
            self.assertEqual(self.text(f"{name}.csv"), right)
