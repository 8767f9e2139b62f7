"""analyze --totals."""

import csv
import io
import time
from collections import Counter

from program import DIEHARD, GUN, ProgramTest, census_of_k_test, measures_memory

SOUPS = ("--soups", "k_test", "--count")


class TotalsTest(ProgramTest):
    command = "analyze"

    def test_the_census_of_soups_is_apgsearchs(self):
        text = self.hashlife("analyze", *SOUPS, "20000", "--totals", "--format=csv").stdout
        self.assertTrue(
            text.startswith("apgcode,name,count,first\nxs4_33,block,135426,soup:k_test0\n")
        )
        ours = [(row["apgcode"], row["count"]) for row in csv.DictReader(io.StringIO(text))]
        self.assertEqual({code: int(count) for code, count in ours}, census_of_k_test())
        self.assertEqual(ours, sorted(ours, key=lambda row: -int(row[1])))

    def test_a_long_quiet_spell_is_not_taken_for_the_end(self):
        [record] = self.records("soup:k_test8968")
        self.assertEqual((record["settles_at"], record["population"]), ("1477", "279"))

    def test_totals_sum_the_records_and_name_the_longest_lived(self):
        request = (*SOUPS, "400", "--rule", "B36/S23")
        records = [record for record in self.records(*request) if record["settles_at"]]
        census, first = Counter(), {}
        for record in records:
            for code, count in (record["census"] or {}).items():
                census[code] += int(count)
                first.setdefault(code, record["file"])
        rows = [row for row in self.records(*request, "--totals") if row["apgcode"]]
        self.assertEqual({row["apgcode"]: int(row["count"]) for row in rows}, census)
        self.assertEqual({row["apgcode"]: row["first"] for row in rows}, first)
        table = self.hashlife("analyze", *request, "--totals").stdout
        longest = sorted(records, key=lambda record: -int(record["settles_at"]))[:10]
        self.assertEqual(
            table.split("\n\n")[1].split()[2:],
            [text for record in longest for text in (record["file"], record["settles_at"])],
        )

    def test_what_has_no_census_is_listed(self):
        paths = [
            GUN,
            DIEHARD,
            self.write("bad.rle", "<html>"),
            self.write("torus.rle", "x = 3, y = 1, rule = B3/S23:T9,9\n3o!"),
        ]
        rows = self.records(*paths, "--totals", code=1)
        self.assertEqual(
            [(row["name"].split(":")[0], row["first"]) for row in rows],
            [("gun", GUN), ("error", "bad.rle"), ("oscillator", "torus.rle")],
        )
        self.assertIn("not counted", self.hashlife("analyze", *paths, "--totals", code=1).stdout)

    def test_a_search_survives_a_kill_and_can_be_taken_further(self):
        def request(count):
            return (GUN, *SOUPS, count, "--totals", "--results", "totals.json")

        journal = self.folder / "totals.json.journal"
        process = self.start(*request("1e12"), "--threads", "1")
        while not (journal.exists() and "object" in journal.read_text()):
            self.assertIsNone(process.poll())
            time.sleep(0.05)
        process.kill()
        process.wait()
        done = int(journal.read_text().splitlines()[1].split()[1])
        result = self.hashlife("analyze", *request(str(done + 100)))
        self.assertIn(f"({done + 1} from an earlier run)", result.stderr)
        unbroken = self.hashlife(
            "analyze", GUN, *SOUPS, str(done + 100), "--totals", "--format=json"
        )
        results = self.folder / "totals.json"
        self.assertEqual(results.read_text(), unbroken.stdout)

        self.assertIn("more soups", self.hashlife("analyze", *request("5"), code=2).stderr)
        other = self.hashlife("analyze", *request("1e9"), "--rule", "B36/S23", code=2)
        self.assertIn("different request", other.stderr)
        results.write_text(unbroken.stdout + "a note\n")
        self.assertIn("edited", self.hashlife("analyze", *request("1e9"), code=2).stderr)
        results.unlink()
        self.assertIn("6 patterns: 6 ok\n", self.hashlife("analyze", *request("5")).stderr)

    @measures_memory
    def test_memory_does_not_grow_with_the_count(self):
        few, many = (self.measure(*SOUPS, count, "--totals")[1] for count in ("1e4", "6e4"))
        self.assertLess(many, few + 16)
