"""The render and plot commands."""

import signal
import statistics
import subprocess
import time
import unittest
from xml.etree import ElementTree

from program import (
    ENDLESS_JUMP,
    GLIDER,
    GUN,
    HASHLIFE,
    PATIENCE,
    ROOT,
    ProgramTest,
    json_lines,
    measures_memory,
)

try:
    from PIL import Image, ImageSequence
except ImportError:
    Image = None

ACORN = str(ROOT / "patterns/acorn.rle")
WHITE = (255, 255, 255)
SVG = "{http://www.w3.org/2000/svg}"


def ink(picture):
    """The places of the pixels that are clearly not paper."""
    grey = picture.convert("L")
    return {
        (i % grey.width, i // grey.width) for i, value in enumerate(grey.tobytes()) if value < 200
    }


@unittest.skipUnless(Image, "Pillow is not installed")
class RenderTest(ProgramTest):
    def picture(self, *arguments, name="p.png"):
        self.hashlife("render", *arguments, "-o", name)
        picture = Image.open(self.folder / name)
        self.addCleanup(picture.close)
        return picture

    def test_close_up_each_cell_is_a_crisp_square_in_its_place(self):
        picture = self.picture(GLIDER, "-g", "4", "--region", "-1,-1,6,5", "--size", "24x20")
        cells = [(3, 2), (4, 3), (2, 4), (3, 4), (4, 4)]
        squares = {(4 * x + i, 4 * y + j) for x, y in cells for i in range(4) for j in range(4)}
        self.assertEqual(ink(picture), squares)
        self.assertEqual(len(picture.getcolors()), 2)

    def test_states_differ_in_colour_and_a_grid_shows_its_edge(self):
        name = self.write("s.rle", "x = 4, y = 1, rule = /2/5:P4,1\nABCD!")
        picture = self.picture(name, "--region", "-3,0,6,1", "--size", "6x1").convert("RGB")
        colours = [picture.getpixel((x, 0)) for x in range(6)]
        self.assertEqual(colours[0], colours[5])
        self.assertEqual(len(set(colours) - {WHITE}), 5)

    def test_far_out_a_lone_glider_shows_and_denser_is_darker(self):
        for gap in ("3000", "1" + "0" * 30, "1" + "0" * 900):
            with self.subTest(digits=len(gap)):
                name = self.write("far.rle", f"x = 0, y = 0\nbo$2bo$3o{gap}b{gap}o!")
                picture = self.picture(name, "--size", "400x100").convert("L")
                places = sorted(ink(picture))
                self.assertLess(places[0][0], 15)
                self.assertAlmostEqual(len(places), 200, delta=12)
                self.assertGreaterEqual(picture.getpixel(places[0]), picture.getpixel(places[100]))

    def test_an_animation_keeps_one_frame_or_follows_a_ship(self):
        def frames(*options):
            picture = self.picture(GLIDER, "-g", "0..40:4", "--fps", "10", *options, name="a.gif")
            self.assertEqual((picture.info["duration"], picture.info["loop"]), (100, 0))
            return [ink(frame) for frame in ImageSequence.Iterator(picture)]

        fixed = frames("--size", "90x90")
        self.assertEqual((len(fixed), len({len(frame) for frame in fixed})), (11, 1))
        self.assertEqual(len({min(frame) for frame in fixed}), 11)
        followed = frames("--size", "90x90", "--follow")
        self.assertEqual(followed, [followed[0]] * 11)
        self.assertGreater(len(followed[0]), len(fixed[0]))

    def test_a_few_far_objects_become_dots(self):
        name = self.write("far.rle", "x = 0, y = 0\no499999$499999bo!")
        picture = self.picture(name, "--region", "-25e4,-25e4,1e6,10^6", "--size", "400")
        places = sorted((round(x / 10), round(y / 10)) for x, y in ink(picture))
        self.assertEqual(places, [(10, 10)] * 9 + [(30, 30)] * 9)

    @measures_memory
    def test_a_long_animation_is_not_held_in_memory(self):
        options = ("-g", "0..20000", "--size", "16", "--memory", "20M")
        picture = self.picture(str(ROOT / "patterns/acorn.rle"), *options, name="a.gif")
        self.assertEqual(picture.size, (16, 16))

    def test_ticks_stand_at_their_cells_at_any_distance(self):
        pictures = []
        for place in (0, 10**40):
            name = self.write("c.rle", f"#CXRLE Pos={place},{place}\nx = 1, y = 1\no!")
            region = f"--region={place - 30},{place - 30},80,80"
            picture = self.picture(name, region, "--size", "400x400", "--axes", name=f"{place}.png")
            self.assertEqual(picture.size, (400, 400))
            pixels = [(i % 400, i // 400, value) for i, value in enumerate(picture.tobytes())]
            cell = {(x, y) for x, y, value in pixels if value == 1}
            drawn = {(x, y) for x, y, value in pixels if value > 1}
            left = statistics.mode(x for x, _ in drawn)
            floor = statistics.mode(y for _, y in drawn)
            self.assertTrue(any((x, floor + 2) in drawn for x, _ in cell))
            self.assertTrue(any((left - 2, y) in drawn for _, y in cell))
            pictures.append(floor)
        # The far one has two more lines, for the numbers that its labels count from.
        self.assertLess(pictures[1], pictures[0] - 14)

    def test_a_caption_changes_with_the_generation(self):
        block = self.write("block.rle", "2o$2o!")
        picture = self.picture(block, "-g", "0..9", "--caption", name="a.gif")
        self.assertEqual(len({frozenset(ink(f)) for f in ImageSequence.Iterator(picture)}), 10)

    def test_an_animation_frames_the_action_unless_all_is_asked_for(self):
        def inked(*options):
            job = (ACORN, "-g", "4000..6000:500", "--size", "600", *options)
            return len(ink(self.picture(*job, name="a.gif")))

        # At two pixels to a cell, all but the escaped gliders are in view.
        cells = int(
            self.records(ACORN, "-g", "4000", "--region=-300,-300,600,600")[0]["population"]
        )
        self.assertEqual(inked(), 4 * cells)
        self.assertLess(inked("--all"), 2 * cells)

    def test_sparse_print_is_bold_beside_a_solid_line(self):
        dots = "100$".join("2o98b" * 5 for _ in range(5))
        name = self.write("print.rle", f"x = 0, y = 0\n4000o2000${dots}!")
        picture = self.picture(name, "--size", "400").convert("L")
        line = min(y for _, y in ink(picture))
        marks = [place for place in ink(picture) if place[1] > line + 5]
        self.assertGreaterEqual(len(marks), 25 * 9)
        self.assertLess(max(map(picture.getpixel, marks)), 100)

    def test_an_empty_pattern_is_blank(self):
        self.assertEqual(ink(self.picture(str(ROOT / "patterns/diehard.rle"), "-g", "200")), set())


class RefusalTest(ProgramTest):
    def test_with_no_file_it_draws_in_text(self):
        text = self.hashlife("render", GLIDER, "--region", "0,0,3,4", "--size", "3x4").stdout
        self.assertEqual(text, " ▀▄\n▀▀▀\ngeneration 0, population 5\n")

    def test_in_text_the_axes_are_a_line(self):
        text = self.hashlife(
            "render", GLIDER, "--region=-1,0,4,4", "--size", "4x4", "--axes"
        ).stdout
        self.assertIn("x from -1 to 2, y from 0 to 3\n", text)

    def test_bad_requests_leave_no_file(self):
        cases = (
            (("render", GUN, "-o", "p.jpg"), ".png or a .gif"),
            (("render", GUN, "-g", "0,1", "-o", "p.png"), "a .gif file"),
            (("render", GUN, "-g", "0..1e9", "-o", "p.gif"), "stride"),
            (("render", GUN, "--size", "99999x9", "-o", "p.png"), "16384"),
            (("render", GUN, "--size", "big"), "1920x1080"),
            (("render", GUN, "--region", "1,2,3"), "X,Y,WIDTH,HEIGHT"),
            (("plot", GUN, "-g", "0..9", "-o", "p.png"), ".svg"),
            (("render", GUN, "--size", "30", "--axes", "-o", "p.png"), "too small"),
            (("plot", GUN, "-g", "0", "--divide", "t", "-o", "p.svg"), "after 0"),
            (("plot", GUN, "-g0..9", "--divide=t", "--until=pop>0", "-o", "p.svg"), "after 0"),
            (("plot", GUN, "-o", "p.svg"), "--generations"),
        )
        for arguments, words in cases:
            with self.subTest(arguments):
                self.assertIn(words, self.hashlife(*arguments, code=2).stderr)
        for command, name in (("render", "p.gif"), ("plot", "p.svg")):
            self.assertIn(
                "no.rle", self.hashlife(command, "no.rle", "-g1", "-o", name, code=1).stderr
            )
            self.assertIn(
                "cannot write",
                self.hashlife(command, GUN, "-g1", "-o", "no/" + name, code=1).stderr,
            )
        self.assertEqual(self.files(), [])


class PlotTest(ProgramTest):
    def chart(self, *arguments, code=0):
        root = ElementTree.fromstring(
            self.hashlife("plot", *arguments, "-o", "-", code=code).stdout
        )
        lines = [
            [tuple(map(float, point.split(","))) for point in line.get("points").split()]
            for line in root.iter(SVG + "polyline")
        ]
        return {
            text.text: (float(text.get("x")), float(text.get("y")))
            for text in root.iter(SVG + "text")
        }, lines

    def test_points_lie_where_the_ticks_say(self):
        labels, [line] = self.chart(GUN, "-g", "0..120:30")
        self.assertIn("Population of gosper-glider-gun", labels)
        # The gun has 36 cells, and 5 more in each period.
        self.assertAlmostEqual(line[-1][0], labels["120"][0], delta=0.2)
        per_cell = (labels["35"][1] - labels["55"][1]) / 20
        self.assertAlmostEqual(line[0][1] - line[-1][1], 20 * per_cell, delta=0.3)

    def test_wide_ranges_are_logarithmic_even_beyond_a_double(self):
        labels, [line] = self.chart(GUN, "-g", "1e100..1e500:x1e100")
        self.assertIn("10⁴⁰⁰", labels)
        gaps = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(line, line[1:], strict=False)]
        for gap in gaps:
            self.assertAlmostEqual(gap[0], gaps[0][0], delta=0.2)
            self.assertAlmostEqual(gap[1], gaps[0][1], delta=0.2)
        self.assertIn("2×10⁴⁹⁹", self.chart(GUN, "-g", "1e100..1e500:x1e100", "--log", "none")[0])

    def test_several_patterns_share_a_chart_and_their_names_stay_text(self):
        name = self.write("<script>&\x1b.rle", "3o!")
        labels, lines = self.chart(GUN, name, "-g", "0..50000", "--title", "</svg>'\"")
        self.assertLessEqual({"<script>&\\x1b", "gosper-glider-gun", "</svg>'\""}, set(labels))
        self.assertEqual(len(lines), 2)
        self.assertLess(len(lines[0]), 4000)

    def test_a_long_range_is_sampled_and_can_be_divided_by_t(self):
        labels, [line] = self.chart(GUN, "-g", "0..1e30", "--divide", "t")
        self.assertIn("Population / t", labels)
        self.assertIn(len(line), range(400, 1500))
        # The gun gains a sixth of a cell in each generation.
        per_unit = (labels["0"][1] - labels["0.15"][1]) / 0.15
        self.assertAlmostEqual(line[-1][1], labels["0"][1] - 4.5 - per_unit / 6, delta=0.3)

    def test_a_turn_between_samples_is_found(self):
        peak = max(
            int(record["population"])
            for record in json_lines(
                self.hashlife("run", ACORN, "-g", "0..6000", "--format=json").stdout
            )
        )
        labels, [line] = self.chart(ACORN, "-g", "0..1e9", "--log", "none")
        per_cell = (labels["200"][1] - labels["1,000"][1]) / 800
        height = (labels["200"][1] - 4.5 - min(y for _, y in line)) / per_cell + 200
        self.assertGreater(height, 0.9 * peak)
        self.assertLess(height, peak + 1)

    def test_a_region_and_a_condition_shape_the_curve(self):
        labels, [line] = self.chart(
            GUN, "-g", "0..3000:30", "--region=-5,-5,50,14", "--until", "population=36"
        )
        self.assertEqual(len(line), 1)
        self.assertIn("In the region -5,-5,50,14", labels)
        labels, [line] = self.chart(GUN, "-g", "0..3000:30", "--until", "population>85")
        self.assertAlmostEqual(line[-1][0], labels["300"][0], delta=0.2)
        self.chart(GUN, "-g", "0..90", "--until", "population=0", code=4)

    def test_what_is_there_is_drawn_after_a_timeout_or_ctrl_c(self):
        job = (*ENDLESS_JUMP[:3], "-g", "0..1e12")
        labels, [line] = self.chart(*job, "--timeout", "0.5", code=3)
        self.assertIn("Unfinished: out of time", labels)
        self.assertGreater(len(line), 5)
        labels, _ = self.chart(*job, "--until", "population=0", "--timeout", "0.5", code=3)
        self.assertIn("Unfinished: out of time", labels)
        command = [HASHLIFE, "plot", *job, "-o", "p.svg"]
        with subprocess.Popen(command, **self.options()) as process:
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)
        self.assertIn("Unfinished: interrupted", (self.folder / "p.svg").read_text())

    @measures_memory
    def test_a_long_series_keeps_its_extremes_in_little_memory(self):
        job = (str(ROOT / "patterns/beacon.rle"), "-g", "0..1e6:1", "--memory", "16M")
        _, [line] = self.chart(*job)
        self.assertEqual(len({y for _, y in line[-10:]}), 2)
