"""The files of tests/cases, whose right answers come from Golly 5.1b1."""

import csv

from program import ROOT, ProgramTest

CASES = ROOT / "tests/cases"


class CasesTest(ProgramTest):
    def test_each_has_gollys_population_place_and_digest(self):
        with open(CASES / "expected.tsv") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                with self.subTest(row["file"]):
                    [record] = self.records(CASES / row.pop("file"), "-g", row.pop("generation"))
                    self.assertEqual({name: record[name] for name in row}, row)

    def test_things_that_stay_apart_in_a_tube_reach_any_generation(self):
        for name, population in (("tube-two-blocks.rle", "8"), ("tube-soup.rle", "387")):
            records = self.records(CASES / name, "-g", "1e12,1e100")
            self.assertEqual([record["population"] for record in records], [population] * 2)
