"""A real scheduler and two worker processes, on loopback."""

import json
import logging
import os
import random
import shutil
import signal
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import hashlife.cluster
from distributed import Client, LocalCluster, WorkerPlugin

ROOT = Path(__file__).resolve().parents[2]
HASHLIFE = os.environ.get("HASHLIFE", ROOT / "build/hashlife")
SPARKS = "@RULE Sparks\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


class ClusterTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        cluster = LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=folder.name,
            silence_logs=logging.CRITICAL,
        )
        self.addCleanup(cluster.close)
        self.client = Client(cluster)
        self.addCleanup(self.client.close)
        # The workers stay in another folder, where these relative names lead nowhere.
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def expected(self, *arguments, command="batch"):
        command = [HASHLIFE, command, *arguments, "--format", "json"]
        return [
            json.loads(line)
            for line in subprocess.run(command, capture_output=True).stdout.splitlines()
        ]

    def test_the_records_are_those_of_batch_for_good_and_bad_files(self):
        shutil.copytree(ROOT / "tests/inputs", "in")
        Path("in/Sparks.rule").write_text(SPARKS)
        Path("in/sparks.rle").write_text("x = 1, y = 1, rule = Sparks\nA!")
        Path("in/Broken.rule").write_text(SPARKS + "nonsense\n")
        Path("in/broken.rle").write_text("x = 1, y = 1, rule = Broken\nA!")
        Path(os.fsdecode(b"in/odd \xff.rle")).write_text("3o!")
        os.mkfifo("in/pipe.rle")
        paths = ["in", "missing.rle", "xq4_153"]
        records = list(hashlife.cluster.batch(self.client, paths, "+0,+100"))
        self.assertEqual(records, self.expected(*paths, "-g", "+0,+100"))
        self.assertGreater(len(records), 100)

        gun = ROOT / "patterns/gosper-glider-gun.rle"
        slow = hashlife.cluster.batch(self.client, gun, [0, 2**60], rule="B34/S234", timeout=0.3)
        self.assertEqual([record["status"] for record in slow], ["ok", "timeout"])
        for mistake in ({"generations": "1.5"}, {"rule": "bogus"}, {"timeout": 0}):
            with self.subTest(mistake), self.assertRaises(ValueError):
                hashlife.cluster.batch(self.client, gun, **mistake)

    def test_lists_archives_and_soups_get_the_records_of_the_command_line(self):
        Path("list.txt").write_text("#N one\nx = 3, y = 1\n3o!\nx = 1, y = 1\n?!\nxq4_153\n")
        with zipfile.ZipFile("all.zip", "w") as archive:
            archive.writestr("rules/Sparks.rule", SPARKS)
            archive.writestr("patterns/sparks.rle", "x = 1, y = 1, rule = Sparks\nA!")
        paths = ["list.txt", "all.zip", "list.txt#3"]
        options = [*paths, "--soups", "s", "--count", "9", "--symmetry", "C2_4"]
        soups = {"soups": "s", "count": 9, "symmetry": "C2_4"}
        records = list(hashlife.cluster.batch(self.client, paths, 5, **soups))
        self.assertEqual(records, self.expected(*options, "-g", "5"))
        self.assertEqual([record["status"] for record in records].count("ok"), 13)
        analyses = hashlife.cluster.analyze(self.client, paths, **soups)
        self.assertEqual(list(analyses), self.expected(*options, command="analyze"))

    def test_totals_equal_those_of_one_machine_and_go_on_from_its_checkpoint(self):
        options = {"paths": [ROOT / "patterns/gosper-glider-gun.rle", "missing"], "soups": "k"}
        hashlife.totals(**options, count=300, checkpoint="search")
        found = hashlife.cluster.totals(self.client, **options, count=9000, checkpoint="search")
        self.assertEqual(found, hashlife.totals(**options, count=9000))
        self.assertEqual(found, hashlife.cluster.totals(self.client, **options, count=9000))
        self.assertEqual(found.patterns, 9002)

    def test_a_long_series_comes_in_pieces(self):
        glider = ROOT / "patterns/glider.rle"
        records = hashlife.cluster.batch(
            self.client, [glider] * 2, "0..20000", timeout=float("inf")
        )
        self.assertEqual(list(records), self.expected(glider, "-g", "0..20000") * 2)

    def test_leaving_early_frees_the_workers(self):
        files = [ROOT / "patterns/glider.rle", *[self.endless_file()] * 4]
        records = hashlife.cluster.batch(self.client, files, 2**60)
        self.assertEqual(next(records)["population"], "5")
        records.close()
        self.assertEqual(self.client.submit(abs, -1).result(timeout=60), 1)

    def test_only_the_file_that_kills_its_workers_is_blamed(self):
        def die_on_the_killer():
            answer = hashlife._worker.answer
            hashlife._worker.answer = lambda universe, job, *rest: (
                os._exit(1) if job.source.file == "in/05.rle" else answer(universe, job, *rest)
            )

        class Sabotage(WorkerPlugin):
            def setup(self, worker):
                die_on_the_killer()

        self.client.register_plugin(Sabotage())
        self.client.run_on_scheduler(
            lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0)
        )
        Path("in").mkdir()
        for number in range(40):
            Path(f"in/{number:02}.rle").write_text("3o!")
        statuses = [record["status"] for record in hashlife.cluster.batch(self.client, "in")]
        self.assertEqual(statuses, ["ok"] * 5 + ["error"] + ["ok"] * 34)

    def endless_file(self):
        gun = hashlife.load(ROOT / "patterns/gosper-glider-gun.rle", rule="B34/S234")
        gun.save("endless.rle")
        return "endless.rle"

    def test_a_worker_that_is_killed_midway_loses_and_doubles_nothing(self):
        Path("in").mkdir()
        bits = random.Random(1)
        for number in range(120):
            rows = "$".join(f"{bits.getrandbits(96):096b}" for _ in range(96))
            Path(f"in/{number:03}.rle").write_text(
                "x = 96, y = 96, rule = B34/S234\n"
                + rows.translate(str.maketrans("01", "bo"))
                + "!"
            )
        victim = min(self.client.run(os.getpid).values())
        records = []
        for record in hashlife.cluster.batch(self.client, "in", [0, 1200]):
            records.append(record)
            if len(records) == 10:
                self.assertTrue(any(self.client.processing().values()))
                os.kill(victim, signal.SIGKILL)
        self.assertEqual(records, self.expected("in", "-g", "0,1200"))
        self.assertEqual(len(records), 240)
