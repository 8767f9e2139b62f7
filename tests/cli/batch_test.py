"""Many files: which are found, their order, and what one of them can cost the others."""

import csv
import io
import json
import os
import signal
from pathlib import Path

from program import GLIDER, GUN, PATIENCE, ROOT, ProgramTest, measures_memory, soup

BLOCK = "x = 2, y = 2\n2o$2o!\n"
# This rule explodes into chaos, so that no machine reaches a far generation.
ENDLESS = "x = 3, y = 3, rule = B34/S234\n" + soup(16).split("\n", 1)[1]


def outcomes(records):
    return [(record["file"], record["status"]) for record in records]


class BatchTest(ProgramTest):
    command = "batch"

    def names(self, *arguments, **options):
        return [record["file"] for record in self.records(*arguments, **options)]


class ListingTest(BatchTest):
    def test_folders_give_their_pattern_files_in_order(self):
        found = ["in/A.RLE", "in/a.cells", "in/b/c.Mc.GZ", "in/b/d.l", "in/e.lif", "in/f.life"]
        for name in [*found, "in/g.mcl", "in/notes.txt", "in/h.gz", "z.txt"]:
            self.write(name, BLOCK)
        self.assertEqual(self.names("z.txt", "in/"), ["z.txt", *found, "in/g.mcl"])

    def test_links_are_followed_but_enter_no_folder_twice(self):
        for name in ("in/real/a.rle", "other/b.rle", "above.rle"):
            self.write(name, BLOCK)
        links = {"in/alias": "real", "in/up": "..", "in/x": "../other", "other/again": "."}
        for name, target in links.items():
            (self.folder / name).symlink_to(target)
        self.assertEqual(self.names("in"), ["in/real/a.rle", "in/x/b.rle"])

    def test_paths_may_come_from_a_list(self):
        names = [self.write(name, BLOCK) for name in ("b.rle", "a b.rle", "two\nlines.rle")]
        self.write("list", "b.rle\r\n\na b.rle")
        self.assertEqual(self.names(GUN, "--files-from", "list"), [GUN, *names[:2]])
        self.assertEqual(self.names("--files-from", "-", input="\0".join(names)), names)

    def test_nothing_to_do_is_explained(self):
        cases = (
            ([], 2, "PATH"),
            (["-", "--files-from", "-"], 2, "not both"),
            ([GUN, "--jobs", "0"], 2, "--jobs"),
            ([GUN, "-g", "-5"], 2, "2^64+5"),
            (["."], 1, "no pattern files"),
            (["--files-from", "missing"], 1, "missing"),
        )
        for arguments, code, words in cases:
            with self.subTest(arguments):
                self.assertIn(words, self.hashlife("batch", *arguments, code=code).stderr)


class RecordsTest(BatchTest):
    def test_records_equal_those_of_run_whatever_the_jobs(self):
        files = [*map(str, sorted((ROOT / "patterns").iterdir())[:6]), GUN]
        files.insert(1, self.write("high.rle", soup(16).replace("\n", ", rule = B36/S23\n", 1)))
        files.append(self.write("soup.rle", soup(256)))
        options = ("-g", "0,+7,500", "--format", "json")
        expected = "".join(self.hashlife("run", file, *options).stdout for file in files)
        for sharing in ("-j1", "-j2", "-j9"):
            with self.subTest(sharing):
                result = self.hashlife("batch", *files, *options, sharing, "--threads=4")
                self.assertEqual(result.stdout, expected)
                self.assertEqual(result.stderr, "hashlife: 9 files: 9 ok\n")

    def test_more_records_than_can_be_held_keep_their_order(self):
        records = self.records(GUN, GLIDER, GUN, "-g", "0..4500", "--jobs", "3")
        self.assertEqual(
            [(record["file"], int(record["generation"])) for record in records],
            [(file, generation) for file in (GUN, GLIDER, GUN) for generation in range(4501)],
        )

    def test_the_table_names_files_and_failures(self):
        lines = self.hashlife("batch", self.write("é.rle", BLOCK), "no.rle", code=1).stdout
        self.assertRegex(lines, r"^file    rule .*\né.rle   B3/S23 .*\nno.rle  error: cannot open")

    def test_names_stay_text(self):
        names = ["\x1b[2J\n.rle", '=1+1,"x".rle', os.fsdecode(b"\xff.rle")]
        for name in names:
            self.write(name, BLOCK)
        self.assertEqual(self.names(*names), [*names[:2], "\ufffd.rle"])
        rows = csv.DictReader(io.StringIO(self.hashlife("batch", *names, "--format=csv").stdout))
        self.assertEqual(
            [row["file"] for row in rows], ["\\x1b[2J\\x0a.rle", "'" + names[1], "\\xff.rle"]
        )
        self.assertNotIn("\x1b", self.hashlife("batch", *names, "\x1b", code=1).stdout)


class IsolationTest(BatchTest):
    def test_each_bad_file_gets_its_own_record(self):
        self.write("in/1-endless.rle", ENDLESS)
        self.write("in/2-good.rle", BLOCK)
        self.write("in/3-corrupt.rle", "x = 3, y = 1\no-3o!\n")
        (self.folder / "in/4-dangling.rle").symlink_to("nowhere")
        (self.folder / "in/5-loop.rle").symlink_to("5-loop.rle")
        (self.folder / "in/6-loop").symlink_to(".")
        os.mkfifo(self.folder / "in/7-pipe.rle")
        self.write("in/8-good.rle", BLOCK)
        statuses = ["timeout", "ok", "error", "error", "error", "error", "ok"]
        for jobs in ("-j1", "-j3"):
            with self.subTest(jobs):
                options = ("-g", "2^60", "--timeout", "1", "--format=csv", jobs)
                result = self.hashlife("batch", "in", *options, code=1)
                rows = csv.DictReader(io.StringIO(result.stdout))
                self.assertEqual([row["status"] for row in rows], statuses)
                self.assertEqual(result.stderr, "hashlife: 7 files: 2 ok, 4 error, 1 timeout\n")

    def test_what_may_not_be_read_gets_its_own_record(self):
        for name in ("in/a.rle", "in/b/hidden.rle", "in/c.rle"):
            self.write(name, BLOCK)
        for name in ("in/a.rle", "in/b"):
            (self.folder / name).chmod(0)
        # Root reads everything, unless it gives up the right to.
        launcher = ("setpriv", "--bounding-set=-all") if os.geteuid() == 0 else ()
        self.assertEqual(
            outcomes(self.records("in", code=1, launcher=launcher)),
            [("in/a.rle", "error"), ("in/b", "error"), ("in/c.rle", "ok")],
        )

    @measures_memory
    def test_a_file_that_outgrows_its_share_runs_alone_under_the_cap(self):
        # Random cells take a bit each, and more for the tree.
        large = self.write("large.rle", soup(6144))
        huge = self.write("huge.rle", soup(12288))
        job = (GUN, large, huge, GLIDER, large, GUN, "-g", "0,1")
        records, peak = self.measure(*job, "--memory=48M", "--jobs=4", code=1)
        self.assertLessEqual(peak, 48)
        self.assertEqual(outcomes(records).count((huge, "memory")), 1)
        self.assertEqual(
            [record for record in records if record["file"] != huge],
            self.records(*(argument for argument in job if argument != huge)),
        )

    @measures_memory
    def test_memory_does_not_grow_with_the_files_that_were_run(self):
        for seed in range(3000):
            self.write(f"in/{seed}.rle", soup(64, seed))
        records, peak = self.measure("in", "-g", "0..96:24", "--jobs=2")
        self.assertEqual(len(records), 15000)
        self.assertLessEqual(peak, 40)


class StoppingTest(BatchTest):
    def test_records_stream_and_a_signal_ends_the_batch(self):
        endless = self.write("endless.rle", ENDLESS)
        for number, code in ((signal.SIGINT, 130), (signal.SIGTERM, 143)):
            with self.subTest(number):
                process = self.start(GUN, endless, endless, "-g", "0,2^60")
                lines = [json.loads(process.stdout.readline()) for _ in range(3)]
                self.assertEqual(outcomes(lines), [(GUN, "ok"), (GUN, "ok"), (endless, "ok")])
                process.send_signal(number)
                self.assertEqual((process.wait(PATIENCE), process.stdout.read()), (code, ""))
                self.assertIn("1 ok, 2 unfinished", process.stderr.read())

    def test_a_closed_pipe_ends_the_batch_quietly(self):
        process = self.start(GLIDER, GLIDER, "-g", "0..1e12")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (-signal.SIGPIPE, ""))

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space", self.hashlife("batch", GUN, code=1, stdout=full).stderr)


class SavingTest(BatchTest):
    def saved(self, folder):
        paths = (self.folder / folder).rglob("[!.]*.*")
        return sorted(str(path.relative_to(self.folder / folder)) for path in paths)

    def test_outputs_mirror_the_inputs_and_never_share_a_name(self):
        outputs = {
            "in/x/a.cells": "x/a-3.rle",
            "in/x/a.rle": "x/a.rle",
            "in/x/a-2.rle": "x/a-2.rle",
            "in/y/a.mc.gz": "y/a.mc.gz",
        }
        for side, name in enumerate(outputs, 10):
            self.write(name, soup(side))
        records = self.records("in/x", "in/y/a.mc.gz", "-g", "9", "--output-dir", "out")
        self.assertEqual(self.saved("out"), sorted(outputs.values()))
        for record in records:
            [saved] = self.records("out/" + outputs[record["file"]])
            self.assertEqual({**saved, "file": record["file"]}, record)

    def test_the_format_can_be_chosen(self):
        self.records(GUN, "--output-dir", "out", "--output-format", "mc")
        self.assertRegex((self.folder / "out" / (Path(GUN).stem + ".mc")).read_text(), r"^\[M2\]")

    def test_no_input_is_overwritten(self):
        names = [self.write(name, BLOCK) for name in ("in/a.rle", "in/sub/a.rle")]
        (self.folder / "alias").symlink_to("in")
        for folder in ("in", "alias", "in/sub"):
            with self.subTest(folder):
                self.assertEqual(self.records("in", "-g", "1", "--output-dir", folder, code=2), [])
                self.assertEqual({(self.folder / name).read_text() for name in names}, {BLOCK})

    def test_outputs_within_a_searched_folder_do_not_become_inputs(self):
        self.write("a.rle", BLOCK)
        for _ in range(2):
            self.assertEqual(self.names(".", "--output-dir", "out"), ["./a.rle"])
        self.assertEqual(self.saved("out"), ["a.rle"])

    def test_a_full_disk_ends_the_batch_and_leaves_the_file_to_do(self):
        job = ("batch", self.write("a.rle", BLOCK), "--output-dir", "out", "--results", "results")
        (self.folder / "out").mkdir()
        (self.folder / "out/a.rle").symlink_to("/dev/full")
        self.assertIn("No space", self.hashlife(*job, code=1).stderr)
        (self.folder / "out/a.rle").unlink()
        self.hashlife(*job)
        self.assertEqual(self.saved("out"), ["a.rle"])

    def test_a_failed_save_costs_only_its_own_file(self):
        self.write("out/b", "in the way")
        names = [self.write(name, BLOCK) for name in ("in/b/a.rle", "in/c.rle")]
        records = self.records("in", "--output-dir", "out", code=1)
        self.assertEqual(outcomes(records), [(names[0], "error"), (names[1], "ok")])
