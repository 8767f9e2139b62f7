"""The installed Python package."""

import copy
import doctest
import gc
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hashlife
import numpy

ROOT = Path(__file__).resolve().parents[2]
GUN = ROOT / "patterns/gosper-glider-gun.rle"
GLIDER = "bo$2bo$3o!"
SPARKS = "@RULE Sparks\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


def cells(pattern):
    x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
    return {
        (x + i, y + j): int(state)
        for (j, i), state in numpy.ndenumerate(pattern.to_numpy())
        if state
    }


class PatternTest(unittest.TestCase):
    def check_examples(self, examples):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)
        test = doctest.DocTestParser().get_doctest(examples.replace("```", "\n"), {}, "", None, 0)
        failed, tried = doctest.DocTestRunner().run(test)
        self.assertEqual(failed, 0)
        self.assertGreater(tried, 4)

    def test_the_examples_of_the_docs_are_true(self):
        self.check_examples((ROOT / "docs/python.md").read_text())

    def test_the_recipes_work(self):
        for recipe in (ROOT / "docs/recipes.md").read_text().split("\n## ")[1:]:
            with self.subTest(recipe.splitlines()[0]):
                if "/usr/share/golly" in recipe and not Path("/usr/share/golly").exists():
                    self.skipTest("Golly's patterns are not installed")
                self.check_examples(recipe)

    def test_cells_pass_in_and_out_at_any_place(self):
        far = 10**40
        listed = [(-far, 0, 2), (3, 0, 1), (0, far, 1)]
        pattern = hashlife.from_cells(reversed(listed), rule="/2/3")
        self.assertEqual(pattern.cells(states=True), listed)
        self.assertEqual((pattern[-far, 0], pattern[0, 0]), (2, 0))
        self.assertEqual(pattern.live().with_rule("Life").cells(), [(3, 0), (0, far)])
        self.assertEqual(pattern.crop(pattern.bounding_box), pattern)
        self.assertEqual(hashlife.empty().crop(None), hashlife.from_cells([]))
        self.assertEqual(str(hashlife.parse(GLIDER)), ".O.\n..O\nOOO")
        self.assertEqual(str(pattern), repr(pattern))
        odd = hashlife.parse(GLIDER, rule="B03/S23").advance(1)
        self.assertEqual(hashlife.from_cells(odd.cells(), rule=odd.rule, generation=1), odd)
        self.assertRaises(ValueError, pattern.with_rule, "Life")
        self.assertRaises(TypeError, hashlife.from_cells, [(0.5, 1)])

    def test_a_match_says_how_to_make_it(self):
        glider = hashlife.parse(GLIDER)
        ash = hashlife.parse("b2o$2o$bo!").advance(2001)
        matches = ash.find(glider, orientations=True, phases=True)
        self.assertEqual(len(matches), 6)
        for match in matches:
            made = glider.advance(match.phase)
            made = (made.flip_x() if match.flipped else made).rotate(match.quarter_turns)
            self.assertEqual(made.digest, ash.crop(match[:4]).digest)
        rest = ash.replace(glider, hashlife.empty(), orientations=True, phases=True)
        self.assertEqual(rest.population, 116 - 30)
        self.assertEqual(glider.metafy(hashlife.empty(), glider, pitch=10).population, 25)

    def test_pictures_are_those_of_the_command_line(self):
        gun = hashlife.load(GUN)

        def made(*arguments):
            with tempfile.TemporaryDirectory() as folder:
                command = [ROOT / "build/hashlife", arguments[0], GUN, *arguments[1:]]
                subprocess.run(command, cwd=folder, check=True)
                return (Path(folder) / arguments[-1]).read_bytes()

        frame = ("--size", "300x200", "--region", "0,0,20,20", "--axes")
        options = {"size": (300, 200), "region": (0, 0, 20, 20), "axes": True}
        self.assertEqual(gun.png(**options), made("render", *frame, "-o", "p.png"))
        gif = made("render", *frame, "--caption", "-g", "0..28:4", "-o", "p.gif")
        for generations in ("0..28:4", range(0, 30, 4), list(range(0, 30, 4))):
            self.assertEqual(gun.gif(generations, caption=True, **options), gif)
        svg = hashlife.plot({"gosper-glider-gun": gun}, range(10**12 + 1), divide="t")
        self.assertEqual(svg.encode(), made("plot", "-g", "0..1e12", "--divide=t", "-o", "p.svg"))

    def test_a_plot_that_times_out_is_still_saved(self):
        endless = hashlife.Universe().load(GUN, rule="B34/S234")
        patterns = {"gun": hashlife.load(GUN), "chaos": endless}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "p.svg"
            self.assertRaises(TimeoutError, hashlife.plot, patterns, "0..1e12", path, timeout=0.5)
            self.assertIn("Unfinished", path.read_text())

    def test_an_analysis_stops_at_its_timeout(self):
        endless = hashlife.load(GUN, rule="B34/S234")
        self.assertRaises(TimeoutError, endless.analyze, 2**50, timeout=0.1)
        self.assertEqual(hashlife.parse("3o!").analyze(timeout=60).volatility, 0.8)

    def test_integers_pass_exactly_at_any_size(self):
        glider = hashlife.parse(GLIDER)
        for number in (2**62, 2**63, -(2**63) - 1, 2**124 - 1, -(10**2900), 7**6000):
            self.assertEqual(glider.shift(number, -number).bounding_box, (number, -number, 3, 3))
        far = glider.advance(4 * 10**100)
        self.assertEqual((far.generation, far), (4 * 10**100, glider.shift(10**100, 10**100)))
        gun = hashlife.load(GUN)
        self.assertEqual(gun.populations([10**30, 0, numpy.int64(30)]), [10**30 // 6 + 47, 36, 41])

    def test_edits_agree_with_numpy_and_with_sets(self):
        random = numpy.random.default_rng(1)
        first, second = (random.integers(0, 4, (37, 50)) for _ in range(2))
        one = hashlife.from_numpy(first, -9, 4, rule="/2/4")
        other = hashlife.Universe(threads=1).from_numpy(second, 3, -11, rule="/2/99")
        a, b = cells(one), cells(other)
        self.assertEqual(cells(one | other), a | b)
        self.assertEqual(cells(one & other), {place: a[place] for place in a.keys() & b})
        self.assertEqual(cells(one - other), {place: a[place] for place in a.keys() - b})
        self.assertEqual(cells(one ^ other), {place: (a | b)[place] for place in a.keys() ^ b})
        for turned, expected in (
            (one.rotate(), numpy.rot90(first, -1)),
            (one.rotate(-1), numpy.rot90(first)),
            (one.rotate(6), first[::-1, ::-1]),
            (one.flip_x(), first[:, ::-1]),
            (one.flip_y(), first[::-1]),
            (one.transpose(), first.T),
        ):
            numpy.testing.assert_array_equal(turned.to_numpy(), expected)
        for degrees in (90, -90, 180, 270, 45):
            self.assertRaisesRegex(ValueError, "quarter turns", one.rotate, degrees)
        numpy.testing.assert_array_equal(
            one.crop(0, 5, 7, 9).to_numpy((0, 5, 7, 9)), first[1:10, 9:16]
        )
        self.assertEqual(hashlife.from_numpy(first.T, rule="/2/4").digest, one.transpose().digest)
        self.assertFalse(one - one)
        self.assertEqual((one - one).to_numpy().shape, (0, 0))

    def test_a_deep_jump_needs_no_large_stack(self):
        code = f"import hashlife; print(hashlife.load('{GUN}').advance(3 * 10**1499).population)"
        for limit in ("unlimited", 1 << 20):
            command = ["prlimit", f"--stack={limit}", sys.executable, "-c", code]
            self.assertEqual(int(subprocess.check_output(command)), 5 * 10**1498 + 36)

    def test_a_pattern_survives_pickling_saving_and_its_universe(self):
        pattern = (
            hashlife.Universe()
            .parse("x = 1, y = 1, rule = Sparks\nA!\n" + SPARKS)
            .advance(9)
            .shift(10**40, 0)
        )
        gc.collect()
        with tempfile.TemporaryDirectory() as folder:
            pattern.save(Path(folder, "p.mc.gz"))
            copies = [hashlife.load(Path(folder, "p.mc.gz")), hashlife.parse(pattern.text())]
        for twin in (*copies, pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
            self.assertEqual(
                (twin.advance(5), twin.generation, hash(twin)),
                (pattern.advance(5), 9, hash(pattern)),
            )
        self.assertTrue(pattern._repr_png_().startswith(b"\x89PNG"))

    def test_equal_patterns_have_equal_futures(self):
        odd = hashlife.parse(GLIDER, rule="B03/S23").advance(1)
        cells, (x, y, _, _) = odd.to_numpy(), odd.bounding_box
        self.assertNotEqual(hashlife.from_numpy(cells, x, y, odd.rule), odd)
        twin = hashlife.from_numpy(cells, x, y, odd.rule, generation=3)
        self.assertEqual((twin, twin.advance(1)), (odd, odd.advance(1)))
        text = "x = 1, y = 1, rule = Sparks\nA!\n" + SPARKS
        self.assertEqual(hashlife.parse(text), hashlife.Universe().parse(text))
        self.assertNotEqual(hashlife.parse(text), hashlife.parse(text + "110002\n"))
        self.assertNotEqual(*(hashlife.from_numpy([[n]], rule="/2/3") for n in (1, 2)))

    def test_a_full_grid_can_be_made_and_turned(self):
        for side in (9, 10):
            soup = numpy.random.default_rng(side).integers(0, 2, (side, side))
            grid = (-(side // 2), -(side // 2), side, side)
            torus = hashlife.from_numpy(soup, rule=f"B3/S23:T{side},{side}")
            self.assertEqual(torus.rotate().to_numpy(grid).tolist(), numpy.rot90(soup, -1).tolist())
            self.assertEqual(torus.flip_y().to_numpy(grid).tolist(), soup[::-1].tolist())

    def test_any_states_can_mask_a_pattern(self):
        row, mask = hashlife.parse("4o!"), hashlife.from_numpy([[2, 0, 98]], rule="/2/99")
        self.assertEqual(
            (row & mask, row - mask), (hashlife.parse("obo!"), hashlife.parse("bobo!"))
        )

    def test_every_protocol_pickles_patterns_and_the_calls_that_make_them(self):
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            parse, glider = pickle.loads(
                pickle.dumps((hashlife.parse, hashlife.parse(GLIDER)), protocol)
            )
            self.assertEqual(parse(GLIDER), glider)

    def test_failures_are_ordinary_exceptions(self):
        glider = hashlife.parse(GLIDER)
        small = hashlife.Universe(memory=4 << 20).load(GUN, rule="B2/S")
        for error, words, action in (
            (FileNotFoundError, "missing.rle", lambda: hashlife.load("missing.rle")),
            (FileNotFoundError, "cannot write", lambda: glider.save("missing/p.rle")),
            (ValueError, "line 1", lambda: hashlife.parse("<html>")),
            (ValueError, "backwards", lambda: glider.advance(-1)),
            (ValueError, "backwards", lambda: glider.populations([-1])),
            (TypeError, "", lambda: glider.advance(1e9)),
            (TypeError, "", lambda: glider.populations([1.5])),
            (ValueError, "state 2", lambda: hashlife.from_numpy([[2]])),
            (
                ValueError,
                "state 2",
                lambda: glider | hashlife.parse("x = 1, y = 1, rule = /2/3\nB!").shift(9, 9),
            ),
            (ValueError, "whole numbers", lambda: hashlife.from_numpy([[257, 0.5]])),
            (
                ValueError,
                "outside the grid",
                lambda: hashlife.parse(GLIDER, rule=":T9").shift(9, 0),
            ),
            (ValueError, "3000 digits", lambda: pickle.dumps(glider.advance(10**3000))),
            (TypeError, "", lambda: hashlife.Pattern.__new__(hashlife.Pattern)),
            (AttributeError, "", lambda: setattr(glider, "population", 1)),
            (MemoryError, "memory", lambda: small.advance(10**6)),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, words):
                action()

    def test_ctrl_c_stops_a_jump_while_other_threads_run(self):
        endless = hashlife.load(GUN, rule="B34/S234")
        # The timer can only fire if the interpreter lock is free.
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            endless.advance(2**60)
        self.assertEqual(hashlife.load(GUN).advance(30).population, 41)

    def test_ctrl_c_wakes_a_blocked_read(self):
        main = threading.main_thread().ident
        with tempfile.TemporaryDirectory() as folder, self.assertRaises(KeyboardInterrupt):
            os.mkfifo(Path(folder, "pipe"))
            threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
            hashlife.load(Path(folder, "pipe"))

    def test_a_signal_handler_is_told_not_to_reenter(self):
        endless = hashlife.load(GUN, rule="B34/S234")
        before = signal.signal(signal.SIGALRM, lambda *_: endless.population)
        self.addCleanup(signal.signal, signal.SIGALRM, before)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with self.assertRaisesRegex(RuntimeError, "signal handler"):
            endless.advance(2**60)

    def run_python(self, script):
        start = "import hashlife, os, threading, time\nrow = hashlife.parse('3o!')\n"
        result = subprocess.run(
            [sys.executable, "-c", start + script], capture_output=True, text=True, timeout=60
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def test_the_interpreter_exits_while_a_daemon_thread_makes_calls(self):
        for _ in range(5):
            self.run_python(
                "calls = (row.advance(n) for n in range(10**9))\n"
                "threading.Thread(target=all, args=[calls], daemon=True).start(); time.sleep(0.05)"
            )

    def test_a_child_forked_in_mid_call_fails_and_does_not_hang(self):
        result = self.run_python(f"""
endless = hashlife.load({str(GUN)!r}, rule="B34/S234")
threading.Thread(target=endless.advance, args=[2**60], daemon=True).start()
time.sleep(0.5)
os.wait() if os.fork() else row.population""")
        self.assertIn("forked while another thread", result.stderr)

    def test_a_search_through_soups_does_not_keep_their_dead_squares(self):
        result = self.run_python("""
import numpy, re
random = numpy.random.default_rng(1)
for _ in range(3000):
    hashlife.from_numpy(random.integers(0, 2, (16, 16))).advance(5000).population
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])""")
        self.assertLess(int(result.stdout), 300_000)

    def test_threads_may_share_patterns(self):
        gun = hashlife.load(GUN)
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda n: gun.advance(30 * n).population, range(400)))
        self.assertEqual(found, [36 + 5 * n for n in range(400)])
