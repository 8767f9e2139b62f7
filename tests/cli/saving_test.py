"""Whatever goes wrong with a save, the result ends up in some file."""

import os
import re
import resource
import shutil
import subprocess
import unittest

from program import GUN, HASHLIFE, PATIENCE, ProgramTest

NOBODY = 65534
JOB = ("gun.rle", "-g", "1000")
AS_ROOT = unittest.skipUnless(os.geteuid() == 0, "it takes root to act as another user")


def can_mount():
    return subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode == 0


class SavingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(GUN, self.folder / "gun.rle")

    def assert_holds(self, name, generation="1000"):
        [expected] = self.records("gun.rle", "-g", generation)
        self.assertEqual(self.records(name), [{**expected, "file": name}])

    def in_mounts(self, script, *arguments, code=0):
        launcher = ("unshare", "--mount", "sh", "-c", script + ' && "$0" "$@"')
        return self.hashlife(*arguments, launcher=launcher, code=code)

    def rescued(self, message):
        return re.search(r"is saved in (\S+)", message)[1]

    @unittest.skipUnless(can_mount(), "mounting is not allowed")
    def test_a_bind_mounted_file_is_written_in_place(self):
        self.write("outside.rle", "earlier " * 1000)
        self.write("out.rle", "")
        self.in_mounts("mount --bind outside.rle out.rle", "run", *JOB, "-o", "out.rle")
        self.assert_holds("outside.rle")
        self.assertEqual(self.files(), ["gun.rle", "out.rle", "outside.rle"])

    @AS_ROOT
    def test_another_users_file_in_a_sticky_folder_is_written_in_place(self):
        self.folder.chmod(0o1777)
        (self.folder / self.write("out.rle", "earlier")).chmod(0o666)
        self.hashlife("run", *JOB, "-o", "out.rle", user=NOBODY, executable=self.own_copy())
        self.assert_holds("out.rle")

    def own_copy(self):
        return shutil.copy(HASHLIFE, self.folder)

    @AS_ROOT
    def test_a_save_as_root_leaves_the_file_to_its_owner(self):
        path = self.folder / self.write("out.rle", "earlier")
        os.chown(path, NOBODY, NOBODY)
        self.records(*JOB, "-o", "out.rle")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid), (NOBODY, NOBODY))

    def test_a_result_too_large_for_its_format_is_kept_as_macrocell(self):
        for name in ("out.rescued.mc", "out.rescued-2.mc"):
            result = self.hashlife("run", "gun.rle", "-g", "1e30", "-o", "out.rle.gz", code=1)
            self.assertEqual(self.rescued(result.stderr), name)
            self.assert_holds(name, "1e30")

    def test_a_result_outlives_the_loss_of_its_folder(self):
        (self.folder / "gone").mkdir()
        os.mkfifo(self.folder / "pipe")
        process = self.start("pipe", "-g", "1000", "-o", "gone/out.rle")
        # The program opens its input once it has checked its output.
        with open(self.folder / "pipe", "w") as pipe:
            (self.folder / "gone").rmdir()
            pipe.write((self.folder / "gun.rle").read_text())
        self.assert_holds(self.rescued(process.communicate(timeout=PATIENCE)[1]))
        self.assertEqual(process.returncode, 1)

    def test_a_result_outlives_a_failure_to_print_its_record(self):
        with open("/dev/full", "w") as full:
            result = self.hashlife("run", *JOB, "-o", "out.rle", code=1, stdout=full)
        self.assert_holds(self.rescued(result.stderr))

    @unittest.skipUnless(can_mount(), "mounting is not allowed")
    def test_a_full_disk_ends_a_batch_and_loses_no_result(self):
        fill = "mkdir out && mount -t tmpfs -o size=4k none out && echo full > out/filler"
        result = self.in_mounts(fill, "batch", *JOB, "--output-dir", "out", code=1)
        self.assertRegex(result.stderr, "(?s)1 unfinished.*No space left")
        self.assert_holds(self.rescued(result.stderr))

    def test_any_other_failure_to_save_costs_a_batch_only_that_file(self):
        self.write("a.rle", "x = 1, y = 1\no!")
        (self.folder / "out/a.rle").mkdir(parents=True)
        result = self.hashlife("batch", "a.rle", "gun.rle", "--output-dir", "out", code=1)
        self.assertIn("1 ok, 1 error", result.stderr)

    @unittest.skipUnless(shutil.which("strace"), "strace is not installed")
    def test_what_a_killed_batch_leaves_is_gone_once_it_has_gone_on(self):
        self.write("out/gun.rle", "earlier")
        job = ("batch", *JOB, "--output-dir", "out")
        killer = ("strace", "-f", "-o", "/dev/null", "-e", "inject=/^rename:signal=KILL")
        self.hashlife(*job, launcher=killer, code=-9)
        self.assertEqual(len(os.listdir(self.folder / "out")), 2)
        self.hashlife(*job)
        self.assertEqual(os.listdir(self.folder / "out"), ["gun.rle"])

    def test_records_are_never_replaced_by_a_saved_pattern(self):
        (self.folder / "link").symlink_to("o/gun.rle")
        for name in ("o/gun.rle", "./o/../o/gun.rle", "link"):
            result = self.hashlife("batch", *JOB, "--output-dir", "o", "--results", name, code=2)
            self.assertIn("would replace the records", result.stderr)
        self.assertEqual(os.listdir(self.folder / "o"), [])
        with open(self.folder / "o/gun.rle", "w") as records:
            self.hashlife("batch", *JOB, "--output-dir", "o", code=2, stdout=records)
            self.hashlife("run", *JOB, "-o", "o/gun.rle", code=2, stdout=records)

    def test_a_last_checkpoint_that_cannot_be_written_is_a_failure(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.hashlife("run", *JOB, "--checkpoint", "c.mc", code=1, preexec_fn=limit_files)
