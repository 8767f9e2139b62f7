"""A batch's results file: going on with it, and refusing another's."""

import random
import resource
import time

from program import GUN, PATIENCE, ProgramTest, soup

JOB = ("in", "-g", "0..200:50")


class ResultsTest(ProgramTest):
    command = "batch"

    def setUp(self):
        super().setUp()
        for side in range(10, 70):
            self.write(f"in/{side}.rle", soup(side))
        self.write("in/33-corrupt.rle", "x = 3, y = 1\no-3o!\n")
        self.results = self.folder / "results"
        self.journal = self.folder / "results.journal"

    def batch(self, *arguments, code=1, **options):
        return self.hashlife("batch", *arguments, "--results", "results", code=code, **options)

    def unbroken(self, form):
        return self.hashlife("batch", *JOB, "--format", form, code=1).stdout

    def test_kills_at_random_moments_lose_nothing(self):
        expected = self.unbroken("json")
        chance = random.Random(1)
        for size in sorted(chance.sample(range(len(expected)), 8)):
            process = self.start(*JOB, "--results", "results", "--output-dir", "out")
            while process.poll() is None:
                if self.results.exists() and self.results.stat().st_size >= size:
                    process.kill()
                time.sleep(0.001)
        self.batch(*JOB, "--format", "json", "--output-dir", "out")
        self.assertEqual(self.results.read_text(), expected)
        self.assertEqual(len(list(self.folder.glob("out/*.rle"))), 60)

    def test_either_file_may_be_torn(self):
        expected = self.unbroken("csv")
        self.assertEqual(self.batch(*JOB).stdout, "")
        for path in (self.results, self.journal):
            for share in (0.999, 0.5, 0.1):
                with self.subTest(path=path.name, share=share):
                    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
                    self.assertIn("60 ok, 1 error (", self.batch(*JOB, "--jobs=3").stderr)
                    self.assertEqual(self.results.read_text(), expected)

    def test_a_finished_batch_runs_nothing_and_fails_as_before(self):
        self.batch(*JOB)
        self.assertIn("(61 from an earlier run)", self.batch(*JOB, "--timeout", "1e-6").stderr)

    def test_a_failing_write_is_an_error_and_can_be_gone_on_from(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        self.assertIn("cannot write results", self.batch(*JOB, preexec_fn=limit_file_size).stderr)
        self.batch(*JOB)
        self.assertEqual(self.results.read_text(), self.unbroken("csv"))

    def assert_refused(self, words, *arguments):
        before = self.results.read_bytes()
        self.assertIn(words, self.batch(*arguments, code=2).stderr)
        self.assertEqual(self.results.read_bytes(), before)

    def test_a_different_request_is_refused(self):
        self.batch(*JOB)
        for extra in ("-g7", "--rule=B36/S23", "--format=json", "--output-dir=out", GUN):
            with self.subTest(extra):
                self.assert_refused("different request", *JOB, extra)
        self.write("in/20.rle", soup(5))
        self.assert_refused("in/20.rle has changed", *JOB)

    def test_a_timeout_record_is_not_mixed_with_another_limit(self):
        self.batch(*JOB, "--timeout", "1e-6")
        self.assert_refused("limit", *JOB)

    def test_an_edited_or_foreign_file_is_refused_until_it_is_removed(self):
        self.batch(*JOB)
        self.results.write_text(self.results.read_text().replace("B3/S23", "B3/S24", 1))
        self.assert_refused("edited", *JOB)
        self.journal.unlink()
        self.assert_refused("results.journal", *JOB)
        self.results.unlink()
        self.batch(*JOB)
        self.assertEqual(self.results.read_text(), self.unbroken("csv"))

    def test_two_batches_do_not_share_a_file(self):
        job = (GUN, "--rule", "B34/S234", "-g", "0,2^60")
        process = self.start(*job, "--results", "results")
        while process.poll() is None and not (self.results.exists() and self.results.read_text()):
            time.sleep(0.01)
        self.assertIn("another batch", self.batch(*job, "--format", "json").stderr)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 143)

    def test_the_name_picks_the_format(self):
        self.hashlife("batch", *JOB, "--results", "r.jsonl", code=1)
        self.assertEqual((self.folder / "r.jsonl").read_text(), self.unbroken("json"))

    def test_a_saved_file_that_has_changed_is_not_passed_off_as_ok(self):
        job = (*JOB, "--output-dir", "out")
        self.batch(*job)
        for text in ("x = 1, y = 1\no!\n", ""):
            self.write("out/20.rle", text)
            self.assert_refused("in/20.rle", *job)

    def test_a_line_that_the_user_added_is_never_cut_off(self):
        for form in ("csv", "json"):
            self.batch(*JOB, "--format", form)
            records, journal = self.results.read_text(), self.journal.read_text()
            for share, note in ((1, "my note\n"), (1, "no end"), (0.5, "my note\n")):
                self.journal.write_text(journal[: int(len(journal) * share)])
                self.results.write_text(records + note)
                self.assert_refused("no record of this batch", *JOB, "--format", form)
            self.results.unlink()

    def test_another_file_with_the_journals_name_is_left(self):
        self.journal.write_text("Dear diary\n")
        self.assertIn("no journal of ours", self.batch(*JOB, code=2).stderr)
        self.assertEqual(self.journal.read_text(), "Dear diary\n")

    def test_an_input_that_is_edited_while_it_runs_is_noticed(self):
        job = ("in/20.rle", "--rule", "B34/S234", "-g", "0,2^60", "--timeout", "1")
        process = self.start(*job, "--results", "results")
        while process.poll() is None and not (self.results.exists() and self.results.read_text()):
            time.sleep(0.01)
        self.write("in/20.rle", soup(5))
        process.wait(PATIENCE)
        self.assert_refused("in/20.rle has changed", *job, "--format", "json")
