"""Signals, time, memory and threads."""

import functools
import json
import os
import resource
import shutil
import signal
import unittest

from program import (
    ENDLESS_JUMP,
    GLIDER,
    GUN,
    HASHLIFE,
    PATIENCE,
    ProgramTest,
    json_lines,
    measures_memory,
    soup,
)

ENDLESS_SERIES = (GLIDER, "-g", "0..1e12")


class StoppingTest(ProgramTest):
    def test_a_signal_ends_a_jump_and_leaves_no_file(self):
        for number, code in ((signal.SIGINT, 130), (signal.SIGTERM, 143)):
            with self.subTest(number):
                process = self.start(*ENDLESS_JUMP, "-o", "out.mc")
                self.assertEqual(json.loads(process.stdout.readline())["generation"], "0")
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE), code)
                self.assertEqual((process.stdout.read(), self.files()), ("", []))

    def test_a_signal_ends_a_series(self):
        process = self.start(*ENDLESS_SERIES)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 130)

    def test_a_signal_wakes_a_blocked_read(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("pipe")
        # Opening waits for the program, which by then handles signals.
        with open(self.folder / "pipe", "w"):
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)

    def test_a_timeout_ends_a_jump_and_leaves_no_file(self):
        records = self.records(*ENDLESS_JUMP, "--timeout", "0.3", "-o", "out.mc", code=3)
        self.assertEqual((records[-1]["status"], self.files()), ("timeout", []))

    def test_a_timeout_wakes_a_blocked_read(self):
        process = self.start("-", "--timeout", "0.1")
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertEqual(json.loads(process.stdout.read())["status"], "timeout")

    def test_a_timeout_wakes_a_blocked_write(self):
        self.assertEqual(self.start(*ENDLESS_SERIES, "--timeout", "0.3").wait(PATIENCE), 3)

    def test_a_distant_timeout_changes_nothing(self):
        self.assertEqual(self.records(GUN, "--timeout", "1e300"), self.records(GUN))

    def test_a_closed_pipe_ends_the_run_quietly(self):
        # Python ignores SIGPIPE, and here lets the program inherit that.
        process = self.start(*ENDLESS_SERIES, restore_signals=False)
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (-signal.SIGPIPE, ""))


class AllowanceTest(ProgramTest):
    def test_the_thread_count_does_not_change_the_answer(self):
        job = (self.write("soup.rle", soup(256)), "-g", "500")
        self.assertEqual(self.records(*job, "--threads", "8"), self.records(*job, "--threads", "1"))

    def test_the_deepest_patterns_need_no_large_stack(self):
        small = {"launcher": ("prlimit", f"--stack={512 << 10}")}
        [record] = self.records(GUN, "-g", "3e1499", "-o", "far.mc", **small)
        self.assertEqual(record["population"], "5" + "0" * 1496 + "36")
        self.records(GLIDER, "-g", "1e2999", "-o", "far.rle", **small)
        self.write("wide.rle", "x = 0, y = 0, rule = /2/3\nA" + "9" * 2999 + ".B!")
        for name in ("far.mc", "far.rle", "wide.rle"):
            self.hashlife("batch", name, "-g", "+1", "--output-dir", "o", **small)
            self.hashlife("run", name, "-o", "copy.mc", **small)
            self.hashlife("render", name, "-o", "far.png", "--size", "64", **small)

    @unittest.skipIf("HASHLIFE_SANITIZED" in os.environ, "a sanitizer needs threads of its own")
    def test_it_runs_on_one_thread_where_no_other_can_be_started(self):
        self.folder.chmod(0o755)
        names = [self.write(f"{side}.rle", soup(side)) for side in (400, 500)]
        # Root is exempt from the limit.
        user = {"user": 54321} if os.geteuid() == 0 else {}
        program = shutil.copy(HASHLIFE, self.folder)
        for job in (("run", names[0]), ("batch", *names)):
            job += ("-g", "500", "--threads", "4")
            for most in (1, 2, 3):
                limit = functools.partial(resource.setrlimit, resource.RLIMIT_NPROC, (most, most))
                result = self.hashlife(*job, executable=program, preexec_fn=limit, **user)
                self.assertEqual(result.stdout, self.hashlife(*job).stdout)

    def test_sizes_may_be_spelt_in_many_ways_and_exceed_the_machine(self):
        for size in ("512M", "512mb", "4G", "1.5GiB", "500000k", "500000000", "99999999T"):
            with self.subTest(size):
                self.assertEqual(self.records(GUN, "--memory", size)[0]["population"], "36")

    def test_a_cap_too_small_to_start_is_explained(self):
        result = self.hashlife("run", GUN, "--memory", "1M", "--format", "json", code=3)
        self.assertIn("--memory", result.stderr)
        self.assertEqual(json_lines(result.stdout)[0]["status"], "memory")


@measures_memory
class ResidentMemoryTest(ProgramTest):
    def test_a_run_that_would_take_more_stays_under_the_cap(self):
        # Steps this short are hashed; the last is long enough for dense tiles.
        job = (self.write("soup.rle", soup(1024)), "-g", "0..960:24,2000", "-o", "out.mc.gz")
        expected, uncapped_peak = self.measure(*job)
        self.assertGreater(uncapped_peak, 24)
        for megabytes, threads in ((16, 1), (24, 8)):
            with self.subTest(megabytes=megabytes, threads=threads):
                records, peak = self.measure(*job, f"--memory={megabytes}M", f"--threads={threads}")
                self.assertEqual(records, expected)
                self.assertLessEqual(peak, megabytes)

    def test_comments_count_towards_the_cap(self):
        name = self.write("soup.rle", ("#C " + "word " * 200 + "\n") * 12000 + soup(1024))
        _, peak = self.measure(name, "-g", "0..960:24", "--memory", "32M")
        self.assertLessEqual(peak, 32)

    def test_a_pattern_that_cannot_fit_fails_under_the_cap(self):
        # Random cells take a bit each, 8 MB in all.
        name = self.write("soup.rle", soup(8192))
        [record], peak = self.measure(name, "-g", "100", "--memory", "14M", code=3)
        self.assertEqual(record["status"], "memory")
        self.assertLessEqual(peak, 14)

    def test_the_largest_generation_fits_the_stack_and_a_cap(self):
        [record], peak = self.measure(GUN, "-g", "3e2999", "--memory", "320M")
        # The gun starts with 36 cells and adds a glider of 5 every 30 generations.
        self.assertEqual(record["population"], "5" + "0" * 2996 + "36")
        self.assertLessEqual(peak, 320)

    def test_a_limit_on_address_space_changes_no_answer(self):
        job = (self.write("soup.rle", soup(1024)), "-g", "0..960:24,2000", "--memory", "1T")
        limited = self.records(*job, launcher=("prlimit", f"--as={3 << 30}"))
        self.assertEqual(limited, self.records(*job))

    def test_a_small_job_does_not_pay_for_a_large_cap(self):
        _, peak = self.measure(GUN, "-g", "1e9", "--memory", "4G")
        self.assertLessEqual(peak, 24)
