"""Many patterns in one file or pipe, zip archives and soups."""

import csv
import gzip
import io
import json
import zipfile

from program import GLIDER, ROOT, ProgramTest, json_lines

BLINKER = "x = 3, y = 1\n3o!\n"
BLOCK = "x = 2, y = 2, rule = B3/S23\n2o$2o!\n"
SPARKS = "@RULE Sparks\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"
SPARK = "x = 1, y = 1, rule = Sparks\nA!\n"
MACROCELL = "[M2]\n#R B36/S23\n$$..**$..**$\n4 1 0 0 1\n"


class SourcesTest(ProgramTest):
    command = "batch"

    def populations(self, text, *arguments, code=0):
        (self.folder / "list").write_bytes(text if isinstance(text, bytes) else text.encode())
        records = self.records("list", *arguments, code=code)
        names = [f"list#{n + 1}" for n in range(len(records))] if len(records) > 1 else ["list"]
        self.assertEqual([record["file"] for record in records], names)
        return [record["population"] and int(record["population"]) for record in records]

    def test_lists_are_split_however_they_are_kept(self):
        two = BLINKER + BLOCK
        lists = {
            "prose": (f"Found!\n{BLINKER}\n...\nsee x = 3, y = 4 there\n\n{BLOCK}Done.\n", [3, 4]),
            "one line": ("x = 3, y = 1 3o! x = 2, y = 2 2o$2o!", [3, 4]),
            "forum": (f"[code]\n{BLINKER}[/code]\nand\n```\n{BLOCK}```\n", [3, 4]),
            "labels": ("1: x = 3, y = 1, rule = Life\n3o!\n2: " + BLOCK, [3, 4]),
            "no headers": ("3o!\n2o$2o!\nbo$2bo$3o!\n", [3, 4, 5]),
            "apgcodes": ("xp2_7 12 times\nxs4_33\n\nxq4_153\n", [3, 4, 5]),
            "apgcodes as titles": (f"xp2_7\n{BLINKER}xs4_33\n{BLOCK}", [3, 4]),
            "plaintext": ("!Name: a\nOO\n\nO\n!Name: b\n!remark\nOO\nOO\n" + BLINKER, [3, 4, 3]),
            "lexicon": ("A blinker:\n...\n***\nAnd here is a block:\n**\n**\n", [3, 4]),
            "lists": (MACROCELL + "#Life 1.06\n0 0\nthen\n" + MACROCELL + BLINKER, [8, 1, 8, 3]),
            "rules": (SPARK + SPARKS + BLOCK + SPARK, [1, 4, 1]),
            "long logs": (BLINKER + "searching at depth 7\n" * 40000 + BLOCK, [3, 4]),
            "returns": (two.replace("\n", "\r\n"), [3, 4]),
            "utf-16": (two.encode("utf-16"), [3, 4]),
            "gzip": (gzip.compress(BLINKER.encode()) + gzip.compress(BLOCK.encode()), [3, 4]),
            "one with remarks": (
                BLINKER + "#C x = 2, y = 2\nx = 3, y = 4 is its place\n.*.\n***\n",
                [3],
            ),
        }
        for name, (text, expected) in lists.items():
            with self.subTest(name):
                self.assertEqual(self.populations(text), expected)

    def test_a_damaged_pattern_costs_the_others_nothing(self):
        for damaged in (
            "x = 3, y = 1\n3?o!\n",
            "x = 3, y = 2\n3o$o\n",
            "x = 3, y = three\n3o!\n",
            "xs5_33\n",
        ):
            with self.subTest(damaged):
                text = damaged + (BLOCK if damaged.startswith("x =") else "xs4_33\n")
                self.assertEqual(self.populations(text * 2, code=1), [None, 4, None, 4])
        self.write("list", BLOCK * 2 + "x = 3, y = 1\n3?o!\n")
        self.assertRegex(self.records("list", code=1)[2]["error"], "^line 6: ")

    def test_each_pattern_keeps_its_own_comments_and_name(self):
        self.write("list", f"#N a, b\n{BLINKER}#CXRLE Pos=7,8 Gen=9\n{BLOCK}#N =c\n{BLOCK}")
        first, second, third = self.records("list")
        self.assertEqual((first["name"], first["x"], third["name"]), ("a, b", "0", "=c"))
        self.assertEqual((second.get("name"), second["x"], second["generation"]), (None, "7", "9"))

        def rows(*paths):
            return list(
                csv.DictReader(io.StringIO(self.hashlife("batch", *paths, "--format=csv").stdout))
            )

        self.assertEqual([row["name"] for row in rows("list", GLIDER)], ["a, b", "", "'=c", ""])
        self.assertEqual(rows(GLIDER, "list")[1]["file"], "list#1 a, b")
        self.assertIn("list#1 a, b ", self.hashlife("batch", "list").stdout)
        self.assertEqual(self.records("list#1 a, b")[0]["population"], "3")

    def test_run_picks_one_or_says_that_there_are_more(self):
        self.write("list", BLINKER + BLOCK)
        for path, population, remark in (("list", "3", True), ("list#2", "4", False)):
            result = self.hashlife("run", path, "--format=json")
            self.assertEqual(json.loads(result.stdout)["population"], population)
            self.assertEqual("list#2 names the second" in result.stderr, remark)
        self.assertIn("holds only 2 patterns", self.hashlife("run", "list#3", code=1).stderr)
        self.write("list#2", "o!")
        self.assertEqual(self.records("list#2")[0]["population"], "1")

    def test_a_large_pattern_in_a_list_is_read_again(self):
        large = "x = 0, y = 0\n" + ("ob" * 35 + "$\n") * 130_000 + "!\n"
        self.assertEqual(self.populations(BLOCK + large + BLINKER), [4, 35 * 130_000, 3])

    def test_records_come_as_the_patterns_do(self):
        process = self.start("-")
        for number, text in enumerate((BLINKER.strip(), "\nprose\n" + BLOCK, "xq4_153\n"), 1):
            process.stdin.write(text)
            process.stdin.flush()
            record = json.loads(process.stdout.readline())
            self.assertEqual(
                (record["file"], record["population"]), (f"-#{number}", str(number + 2))
            )
        self.assertEqual(process.communicate("The end.\n"), ("", "hashlife: 3 patterns: 3 ok\n"))

    def test_ctrl_c_ends_the_wait_for_a_pipe(self):
        process = self.start("-")
        process.stdin.write(BLOCK)
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(2)
        self.assertEqual(process.wait(timeout=20), 130)

    def archive(self, members, name="all.zip"):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in members.items():
                archive.writestr(member, data)
        return name

    def test_a_pattern_cannot_be_saved_over_the_others_in_its_file(self):
        text = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"
        for number in ("", "#1", "#2"):
            result = self.hashlife("run", self.write("l.rle", text) + number, "-o", "l.rle", code=2)
            self.assertIn("would lose the other patterns", result.stderr)
            self.assertEqual((self.folder / "l.rle").read_text(), text)
        self.hashlife("run", self.write("one.rle", "3o!"), "-g", "1", "-o", "one.rle")

    def test_a_soup_that_is_named_is_saved_as_one_of_a_series_is(self):
        self.hashlife("batch", "soup:k0", "soup:D8_1:a/b", "--output-dir", "out")
        saved = sorted(path.name for path in (self.folder / "out").iterdir())
        self.assertEqual(saved, ["D8_1-a_b.rle", "k0.rle"])

    def test_an_archive_is_a_folder_with_its_rule_files(self):
        self.archive(
            {
                "b.rle.gz": gzip.compress(BLOCK.encode()),
                "a/two.rle": BLINKER + BLOCK,
                "a-spark.rle": SPARK,
                "Rules/Sparks.rule": SPARKS,
                "README.txt": "words",
                "__MACOSX/._b.rle": "\0",
                "a/": "",
            }
        )
        records = self.records("all.zip", "-g", "1", "--output-dir", "out")
        found = [(record["file"], record["population"]) for record in records]
        expected = [
            ("a/two.rle#1", "3"),
            ("a/two.rle#2", "4"),
            ("a-spark.rle", "5"),
            ("b.rle.gz", "4"),
        ]
        self.assertEqual(found, [("all.zip/" + name, cells) for name, cells in expected])
        saved = self.records("out")
        self.assertEqual(
            [record["digest"] for record in saved], [record["digest"] for record in records]
        )
        self.assertEqual(saved[1]["file"], "out/a/two#2.rle")
        self.assertEqual(self.records("all.zip/a/two.rle#2")[0]["population"], "4")
        self.hashlife("run", "all.zip/a-spark.rle")
        self.hashlife("run", self.write("own/spark.rle", SPARK), "--rules", "all.zip")
        self.assertIn("name a file in it", self.hashlife("run", "all.zip", code=1).stderr)

    def test_an_archive_cannot_lead_out_of_the_output_folder(self):
        self.write("in/keep", "")
        self.archive({"../../up.rle": BLOCK, f"{self.folder}/abs.rle": BLOCK}, "in/all.zip")
        self.assertEqual(len(self.records("in/all.zip", "--output-dir", "deep/out")), 2)
        saved = list(self.folder.rglob("*.rle"))
        self.assertEqual([self.folder / "deep/out" in path.parents for path in saved], [True] * 2)

    def test_damage_to_an_archive_is_named(self):
        path = self.folder / self.archive({"a.rle": BLOCK, "b.rle": BLINKER})
        whole = path.read_bytes()
        entry = whole.index(b"PK\x01\x02")

        def errors_with(offset, data):
            path.write_bytes(whole[:offset] + data + whole[offset + len(data) :])
            return [record.get("error", "") for record in self.records("all.zip", code=1)]

        for offset, data, cause in (
            (entry + 8, b"\x01", "encrypted"),
            (entry + 10, b"\x0e", "other than deflate"),
            (entry + 16, b"crc!", "damaged"),
            (entry + 24, b"\x00\x00\x00\x7f", "beyond the limit"),
            (40, b"\xff\xff", "damaged"),
        ):
            first, second = errors_with(offset, data)
            self.assertEqual((cause in first, second), (True, ""), first)
        self.assertIn("cut short", errors_with(len(whole) - 22, b"none")[0])

    def test_soups_are_apgsearchs_in_each_symmetry(self):
        theirs = self.records(ROOT / "tests/soups/symmetries.rle")
        self.assertEqual(len(theirs), 16)
        for record in theirs:
            name, symmetry = record["name"].split()
            [ours] = self.records(f"soup:{symmetry}:{name}")
            [counted] = self.records("--soups", "k_test", "--count", "1", "--symmetry", symmetry)
            self.assertEqual({ours["digest"], counted["digest"]}, {record["digest"]}, symmetry)
        records = self.records("--soups", "a:b/", "--count", "2", "--output-dir", "out")
        self.assertEqual(records[1], self.records("soup:C1:a:b/1")[0])
        self.assertEqual(len(self.records("out")), 2)
        for mistake in (["--count", "5"], ["--soups", "k"], ["--soups", "k", "--count", "0"]):
            self.hashlife("batch", *mistake, code=2)
        self.assertIn("D8_4", self.hashlife("run", "soup:C3:k", code=2).stderr)

    def test_results_go_on_in_the_middle_of_a_list(self):
        self.write("list", "".join(f"#N n, {n}\n{BLOCK}" for n in range(6)))
        request = ["list", GLIDER, "--soups", "k", "--count", "3", "--output-dir", "out"]
        for results in ("r.csv", "r.json"):
            self.hashlife("batch", *request, "--results", results)
            whole = (self.folder / results).read_text()
            journal = self.folder / f"{results}.journal"
            for kept in (9, 7, 6, 2):
                journal.write_text("".join(journal.read_text().splitlines(True)[: kept + 1]))
                result = self.hashlife("batch", *request, "--results", results)
                self.assertIn(f"10 patterns: 10 ok ({kept} from an earlier run)", result.stderr)
                self.assertEqual((self.folder / results).read_text(), whole)
        self.assertEqual(len(json_lines(whole)), 10)
        self.hashlife("batch", "-", "--results", "pipe.csv", input=BLOCK, code=2)
