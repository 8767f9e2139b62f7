"""The fields of a record, and the three ways to print them."""

import csv
import os
import random
import re

from program import DIEHARD, GLIDER, GUN, ProgramTest, json_lines

COLUMNS = "file,status,error,rule,generation,population,x,y,width,height,digest"
BLOCK = "x = 2, y = 2\n2o$2o!\n"
CONTROL_CODE = "[\x00-\x09\x0b-\x1f\x7f-\x9f]"


def digest(cells):
    prime = 2**127 - 2721
    base_x = 31415926535897932384626433832795028841
    base_y = 27182818284590452353602874713526624977
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    terms = (pow(base_x, x - left, prime) * pow(base_y, y - top, prime) for x, y in cells)
    return f"{sum(terms) % prime:032x}"


def right_edges(line):
    """Of the six columns of numbers."""
    return [word.end() for word in re.finditer(r"\S+", line)][1:7]


class JsonTest(ProgramTest):
    def test_a_record_has_every_field_with_numbers_as_strings(self):
        name = self.write("glider.rle", "#CXRLE Pos=-5,-7\nx = 3, y = 3, rule = 23/3\nbo$2bo$3o!")
        expected = {
            "file": name,
            "status": "ok",
            "rule": "B3/S23",
            "generation": str(4 * 10**30),
            "population": "5",
            "x": str(10**30 - 5),
            "y": str(10**30 - 7),
            "width": "3",
            "height": "3",
            "digest": digest([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),
        }
        self.assertEqual(self.records(name, "-g", "4e30"), [expected])

    def test_an_empty_pattern_has_no_box(self):
        [record] = self.records(DIEHARD, "-g", "130")
        self.assertEqual([record[name] for name in ("x", "y", "width", "height")], [None] * 4)
        self.assertEqual((record["population"], record["digest"]), ("0", "0" * 32))

    def test_the_digest_is_the_documented_polynomial(self):
        chance = random.Random(1)
        cells = [(chance.randrange(1, 10 ** chance.randint(1, 25)), y) for y in range(200)]
        rows = "$\n".join(f"{x}bo" for x, _ in cells)
        [record] = self.records("-", input=f"x = 0, y = 0\n{rows}!")
        self.assertEqual(record["digest"], digest(cells))

    def test_generations_come_once_each_in_rising_order(self):
        records = self.records("-g", "100,0..8:4", GLIDER, "-g", "+4")
        self.assertEqual([record["generation"] for record in records], ["0", "4", "8", "100"])

    def test_any_file_name_gives_valid_json(self):
        name = self.write(os.fsdecode(b'"\\\n\x1b\x7f\xc2\x9b\xff.rle'), BLOCK)
        output = self.hashlife("run", name, "--format", "json").stdout
        self.assertNotRegex(output, CONTROL_CODE)
        self.assertEqual(json_lines(output)[0]["file"], '"\\\n\x1b\x7f\x9b\ufffd.rle')


class CsvTest(ProgramTest):
    def rows(self, *arguments, code=0):
        output = self.hashlife("run", "--format", "csv", *arguments, code=code).stdout
        self.assertEqual(output.splitlines()[0], COLUMNS)
        return list(csv.DictReader(output.splitlines()))

    def test_it_says_what_json_says(self):
        arguments = (DIEHARD, "-g", "0..130:10")
        expected = [
            {name: record.get(name) or "" for name in COLUMNS.split(",")}
            for record in self.records(*arguments)
        ]
        self.assertEqual(self.rows(*arguments), expected)

    def test_names_are_quoted(self):
        name = self.write('a,"b" é.rle', BLOCK)
        self.assertEqual(self.rows(name)[0]["file"], name)

    def test_names_do_not_run_as_formulas(self):
        for name in ("=1+1", "+1", "-1+1", "@SUM(A1)", " =1"):
            with self.subTest(name):
                self.assertEqual(self.rows("--", self.write(name, BLOCK))[0]["file"], "'" + name)

    def test_negative_coordinates_stay_numbers(self):
        [row] = self.rows(self.write("block.rle", "#CXRLE Pos=-5,-7\n" + BLOCK))
        self.assertEqual((row["x"], row["y"]), ("-5", "-7"))

    def test_a_failure_is_a_row(self):
        [row] = self.rows("\tmissing.rle", code=1)
        self.assertEqual((row["file"], row["status"]), ("\\x09missing.rle", "error"))
        self.assertIn("No such file", row["error"])
        self.assertEqual(row["population"], "")


class TableTest(ProgramTest):
    def test_plain_digits_line_up_under_one_header(self):
        header, *rows = self.hashlife("run", GUN, "-g", "0,30,1e30").stdout.splitlines()
        self.assertEqual(header.split(), COLUMNS.split(",")[3:])
        populations = [row.split()[2] for row in rows]
        self.assertEqual(populations, ["36", "41", "166666666666666666666666666713"])
        for row in rows:
            self.assertEqual(right_edges(row), right_edges(header))

    def test_numbers_that_outgrow_it_start_a_wider_table(self):
        tables = self.hashlife("run", GUN, "-g", "1..1e60:x1e10").stdout.split("\n\n")
        self.assertEqual(len(tables), 2)
        for table in tables:
            header, *rows = table.splitlines()
            self.assertIn("population", header)
            self.assertEqual([right_edges(row) for row in rows], [right_edges(header)] * len(rows))


class MessageTest(ProgramTest):
    def test_control_codes_do_not_reach_the_terminal(self):
        hostile = b"\x1b[2J\xc2\x9b\xff"
        for arguments, code in (([hostile], 1), ([GUN, "-g", hostile], 2), ([GUN, hostile], 2)):
            with self.subTest(arguments):
                message = self.hashlife("run", *arguments, code=code).stderr
                self.assertIn(r"\x1b[2J\xc2\x9b\xff", message)
                self.assertNotRegex(message, CONTROL_CODE)
