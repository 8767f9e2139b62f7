"""Long runs that are stopped, and go on."""

import random
import resource
import signal
import time

from program import ENDLESS_JUMP, GLIDER, GUN, PATIENCE, ProgramTest, json_lines, soup

CHECKPOINT = ("--checkpoint", "progress.mc")


class CheckpointTest(ProgramTest):
    def generation_held(self):
        if "progress.mc" not in self.files():
            return 0
        return int(self.records("progress.mc")[0]["generation"])

    def wait_beyond(self, generation, process):
        deadline = time.monotonic() + PATIENCE
        while self.generation_held() <= generation and process.poll() is None:
            self.assertLess(time.monotonic(), deadline)

    def test_kills_at_random_moments_change_no_record_and_no_saved_byte(self):
        self.write("soup.rle", "#C From a seed.\n" + soup(128))
        job = ("soup.rle", "--rule", "B34/S234", "-g", "0,100,700,1500,2500")
        expected = self.records(*job, "-o", "straight.rle")
        job += ("-o", "resumed.rle", *CHECKPOINT, "--checkpoint-every", "0.01")
        moments = random.Random(4)
        for _ in range(5):
            held = self.generation_held()
            process = self.start(*job)
            self.wait_beyond(held, process)
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            process.wait()
        self.assertGreater(self.generation_held(), 0)
        self.assertEqual(self.records(*job), expected)
        saved = [(self.folder / name).read_text() for name in ("straight.rle", "resumed.rle")]
        self.assertEqual(saved[0], saved[1])

    def test_each_way_of_stopping_keeps_real_progress_within_one_jump(self):
        held = 0
        for stop, code in ((signal.SIGINT, 130), (signal.SIGTERM, 143)):
            process = self.start(*ENDLESS_JUMP, *CHECKPOINT, "--checkpoint-every", "0.05")
            self.wait_beyond(held, process)
            process.send_signal(stop)
            output, message = process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, code)
            self.assertEqual(json_lines(output)[0]["population"], "36")
            held = self.generation_held()
            self.assertIn(f"progress.mc holds generation {held}\n", message)
        message = self.hashlife(
            "run", *ENDLESS_JUMP, *CHECKPOINT, "--timeout", "0.3", code=3
        ).stderr
        self.assertIn("out of time; progress.mc holds", message)
        straight = self.records(*ENDLESS_JUMP[:3], "-g", str(self.generation_held()))
        self.assertEqual(self.records("progress.mc")[0]["digest"], straight[0]["digest"])

    def test_a_run_that_outgrows_its_memory_goes_on_with_more(self):
        job = (GUN, "--rule", "B2/S", "-g", "3000")
        self.hashlife("run", *job, *CHECKPOINT, "--memory", self.tight_memory(), code=3)
        self.assertIn(self.generation_held(), range(1, 3000))
        self.assertEqual(self.records(*job, *CHECKPOINT), self.records(*job))

    def tight_memory(self):
        message = self.hashlife("run", GUN, "--memory", "1M", code=3).stderr
        return f"{int(message.split('about ')[1].split('M')[0]) + 4}M"

    def test_another_request_gets_its_own_answers(self):
        self.records(GUN, "-g", "1000,2000", *CHECKPOINT)
        self.assertEqual(self.generation_held(), 2000)
        request = (GUN, "-g", "500,1000,+2000,3000")
        self.assertEqual(self.records(*request, *CHECKPOINT), self.records(*request))
        self.records(GUN, "-g", "1000", "-o", "early.rle", *CHECKPOINT)
        self.assertEqual(self.records("early.rle")[0]["generation"], "1000")
        self.assertEqual(self.generation_held(), 3000)

    def test_a_file_from_elsewhere_is_refused_and_left(self):
        self.records(GUN, "-g", "1000", *CHECKPOINT)
        text = (self.folder / "progress.mc").read_text()
        self.records(GUN, "-o", "plain.mc")
        self.write("edited.mc", text.replace("#G 1000", "#G 1001"))
        for arguments, cause in (
            ((GLIDER, *CHECKPOINT), "another pattern or rule"),
            ((GUN, "--rule", "B36/S23", *CHECKPOINT), "another pattern or rule"),
            ((GUN, "--checkpoint", "plain.mc"), "no checkpoint"),
            ((GUN, "--checkpoint", "edited.mc"), "has been changed"),
            ((GUN, "--checkpoint", "missing/progress.mc"), "cannot write"),
        ):
            self.assertIn(cause, self.hashlife("run", *arguments, "-g", "2000", code=1).stderr)
        self.hashlife("run", GUN, *CHECKPOINT, "-o", "./progress.mc", code=2)
        self.hashlife("run", GUN, "--checkpoint", "progress.rle", code=2)
        self.assertEqual((self.folder / "progress.mc").read_text(), text)

    def test_a_failing_write_leaves_the_earlier_checkpoint_whole(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.records(*ENDLESS_JUMP[:3], "-g", "10", *CHECKPOINT)
        result = self.hashlife("run", *ENDLESS_JUMP, *CHECKPOINT, code=1, preexec_fn=limit_files)
        self.assertIn("cannot write progress.mc: File too large", result.stderr)
        self.assertGreaterEqual(self.generation_held(), 10)
        self.assertEqual(self.files(), ["progress.mc"])

    def test_an_edited_added_or_missing_answer_is_refused(self):
        job = ("run", GUN, "-g", "30,60", *CHECKPOINT)
        self.hashlife(*job)
        text = (self.folder / "progress.mc").read_text()
        line = next(line for line in text.splitlines(True) if " 30 41 " in line)
        for lines in (line.replace(" 41 ", " 42 "), line + line.replace(" 30 ", " 31 "), ""):
            self.write("progress.mc", text.replace(line, lines))
            self.assertIn("has been changed", self.hashlife(*job, code=1).stderr)

    def test_a_pattern_saved_from_a_checkpoint_has_only_the_users_comments(self):
        self.records(GUN, "-g", "30", *CHECKPOINT)
        saved = self.hashlife("run", "progress.mc", "-g", "+30", "-o", "-").stdout
        self.assertEqual(saved, self.hashlife("run", GUN, "-g", "60", "-o", "-").stdout)
