"""Many patterns at once, on one machine."""

import pickle
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import hashlife

LIST = "Two finds:\n#N blinker\nx = 3, y = 1\n3o!\nx = 1, y = 1\n?!\nxq4_153\n"


class BatchTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.list = Path(folder.name, "list.txt")
        self.list.write_text(LIST)

    def test_each_pattern_of_a_list_loads_by_itself(self):
        blinker, damaged, glider, soup = hashlife.sources(self.list, soups="k_test", count=1)
        self.assertEqual((blinker.file, blinker.name), (f"{self.list}#1", "blinker"))
        self.assertEqual(blinker.load(rule="B36/S23").rule, "B36/S23")
        with self.assertRaisesRegex(ValueError, "list.txt#2: line 6"):
            damaged.load()
        self.assertEqual(pickle.loads(pickle.dumps(glider)).load(), hashlife.load(glider.file))
        self.assertEqual((soup.file, soup.load().population), ("soup:k_test0", 131))

    def test_loading_the_first_of_many_warns(self):
        with self.assertWarnsRegex(UserWarning, "more than one pattern"):
            self.assertEqual(hashlife.load(self.list).population, 3)
        with self.assertWarnsRegex(UserWarning, "more than one pattern"):
            hashlife.parse(LIST)

    def test_totals_sum_the_analyses(self):
        census = Counter()
        for source in hashlife.sources(soups="k_test", count=500):
            census.update(source.load().analyze().census)
        found = hashlife.totals(soups="k_test", count=500)
        self.assertEqual((found.patterns, found.census), (500, census))
        block = hashlife.Total("xs4_33", "block", census["xs4_33"], "soup:k_test0")
        self.assertEqual(found.objects[0], block)
        name, lifespan = found.longest_lived[0]
        self.assertEqual(hashlife.load(name).analyze().settles_at, lifespan)

    def test_mistakes_are_named(self):
        for mistake in (
            {"soups": "k"},
            {"soups": "k", "count": 0},
            {"symmetry": "C3", "soups": "k", "count": 1},
        ):
            with self.subTest(mistake), self.assertRaises(ValueError):
                hashlife.totals(**mistake)
