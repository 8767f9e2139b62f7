"""The window, on an X server of its own, with real keys and clicks."""

import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from program import ENDLESS_JUMP, GLIDER, GUN, HASHLIFE, PATIENCE, ProgramTest

try:
    from Xlib import X, display
    from Xlib.protocol import event
except ImportError:
    display = None

READY = (
    display
    and all(shutil.which(tool) for tool in ("Xvfb", "xdotool", "xclip"))
    and Path(HASHLIFE).with_name("hashlife-view").exists()
)
MIDDLE = (550, 365)


class NoDisplayTest(ProgramTest):
    def test_without_a_display_it_points_to_render(self):
        bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
        self.assertIn("hashlife render", self.hashlife("view", GUN, code=1, env=bare).stderr)


@unittest.skipUnless(READY, "the window, Xvfb, xdotool, xclip or python-xlib is missing")
class ViewTest(ProgramTest):
    def spawn(self, *command, **options):
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def open(self, *arguments):
        server = self.spawn(
            "Xvfb",
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1100x760x24",
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        number = ":" + server.stdout.readline().decode().strip()
        # SDL and its libraries keep some memory to the end.
        self.env = {
            **os.environ,
            "DISPLAY": number,
            "SDL_VIDEODRIVER": "x11",
            "LSAN_OPTIONS": "detect_leaks=0",
        }
        self.x = display.Display(number)
        self.addCleanup(self.x.close)
        self.viewer = self.spawn(HASHLIFE, "view", *arguments, env=self.env)
        self.id = self.do("search", "--sync", "--onlyvisible", "--name", "generation").split()[0]
        self.do("windowfocus", "--sync", self.id, "mousemove", *MIDDLE)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.env, timeout=PATIENCE, check=True, capture_output=True, text=True
        ).stdout

    def until(self, probe, wanted):
        deadline = time.monotonic() + PATIENCE
        while not wanted(value := probe()):
            self.assertLess(time.monotonic(), deadline, f"still {value!r:.200}")
            time.sleep(0.01)
        return value

    def expect(self, pattern):
        title = self.until(
            lambda: self.do("getwindowname", self.id), lambda title: re.search(pattern, title)
        )
        return re.search(pattern, title)

    def lit(self):
        """The pixels of the picture, in every fourth row, that have the colour of a live cell."""
        pixels = self.x.screen().root.get_image(0, 0, 1100, 700, X.ZPixmap, 0xFFFFFFFF).data[2::4]
        return {(x, y) for y in range(0, 700, 4) for x in range(1100) if pixels[y * 1100 + x] > 230}

    def answer(self, key, text):
        self.do("key", key)
        self.expect("(Go to generation|Rule): ")
        self.do("type", "--", text)
        self.do("key", "Return")

    def clipboard(self):
        read = ["xclip", "-o", "-selection", "clipboard"]
        return subprocess.run(read, env=self.env, capture_output=True, text=True).stdout

    def drop(self, path):
        """Plays the part of a file manager in the XDND protocol."""
        atom = self.x.intern_atom
        source = self.x.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        target = self.x.create_resource_object("window", int(self.id))
        for kind, data in (
            ("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
            ("XdndPosition", [0, 100 << 16 | 100, 0, atom("XdndActionCopy")]),
            ("XdndDrop", [0, 0, 0, 0]),
        ):
            target.send_event(
                event.ClientMessage(
                    window=target, client_type=atom(kind), data=(32, [source.id, *data])
                )
            )
        ask = self.until(
            lambda: self.x.pending_events() and self.x.next_event(),
            lambda got: got and got.type == X.SelectionRequest,
        )
        target.change_property(ask.property, ask.target, 8, (Path(path).as_uri() + "\r\n").encode())
        fields = {
            name: getattr(ask, name)
            for name in ("time", "requestor", "selection", "target", "property")
        }
        target.send_event(event.SelectionNotify(**fields))
        self.x.sync()

    def test_it_steps_plays_changes_speed_and_resets(self):
        self.open(GUN)
        self.expect("generation 0 +population 36 +paused at 30/s")
        self.do("key", "n", "n")
        self.expect("generation 2 +population 43")
        self.do("key", *["minus"] * 5)
        self.expect("paused at 1/s")
        self.do("key", *["plus"] * 15, "space")
        self.expect(r"generation \d{5,} .*speed 1024/frame")
        self.do("key", "h")
        self.expect("doubling")
        self.do("key", "r")
        self.expect("generation 0 +population 36 +paused")
        plain = self.lit()
        self.do("key", "question")
        self.until(self.lit, lambda pixels: pixels != plain)
        self.do("key", "question", "ctrl+z")
        self.expect("^[^*].*Nothing to undo")
        self.do("key", "q")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_it_pans_zooms_and_fits_even_during_a_jump_that_never_ends(self):
        self.open(*ENDLESS_JUMP[:3])
        self.do("key", *["plus"] * 50, "space")
        self.expect(r"generation 0 .*speed \d+/frame +scale 18:1")
        start = self.until(self.lit, bool)
        self.do("mousedown", 1, "mousemove_relative", 40, 24, "mouseup", 1)
        self.until(self.lit, lambda pixels: pixels == {(x + 40, y + 24) for x, y in start})
        self.do("click", "--repeat", 40, "--delay", 1, 5)
        self.expect(r"generation 0 .*scale 1:\d{6}")
        self.do("key", "f")
        self.until(self.lit, lambda pixels: pixels == start)

    def test_drawing_is_saved_and_never_lost_without_asking(self):
        self.open(self.write("block.rle", "2o$2o!"))
        self.expect("population 4")
        self.do("mousemove", 700, 300, "mousedown", 3, "mousemove", 754, 300, "mouseup", 3)
        self.expect(r"^\*block.rle .*population 8")
        self.do("click", 3)
        self.expect("population 7")
        self.do("key", "ctrl+z")
        self.expect("population 8")
        self.do("key", "q")
        self.expect("has not been saved")
        self.do("key", "Escape")
        self.expect(r"18:1 +cell \S+ - hashlife")
        self.drop(GLIDER)
        self.expect("has not been saved")
        self.do("key", "Return", "type", "block.rle")
        self.do("key", "Return")
        self.expect("block.rle exists")
        self.do("key", "y")
        self.expect("^glider.rle .*population 5")
        [saved] = self.records("block.rle")
        self.assertEqual((saved["population"], saved["y"]), ("8", "-3"))
        self.do(
            "key", "d", "mousemove", 100, 100, "click", 1, "key", "ctrl+s", "type", "no/such.rle"
        )
        self.do("key", "Return")
        self.expect(r"^\*glider.rle .*population 6 .*cannot write")
        self.do("key", "q")
        self.expect("has not been saved")
        self.do("key", "d")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_it_starts_on_a_soup_and_takes_pasted_patterns(self):
        self.open()
        self.expect(r"^soup - generation [1-9]\d* +population \d{3,}")

        def paste(text):
            name = self.write("clipboard", text)
            self.spawn(
                "xclip",
                "-quiet",
                "-selection",
                "clipboard",
                name,
                env=self.env,
                stderr=subprocess.DEVNULL,
            )
            self.until(self.clipboard, text.__eq__)
            self.do("key", "ctrl+v")

        paste("x = 3, y = 3\nbo$2bo$3o!")
        self.expect(r"^\*pasted - generation 0 +population 5")
        self.do("mousemove", 100, 100)
        paste("3o!")
        self.expect("population 8")
        paste("<html>")
        self.expect("population 8 .*HTML")

    def test_the_cell_under_the_mouse_is_exact_at_any_distance(self):
        far = 10**50
        self.open(self.write("far.rle", f"#CXRLE Pos={far},{-far}\nx = 1, y = 1\no!"))
        self.expect(f"cell {far},{-far} ")
        self.do("mousemove_relative", "--", -18 * 3, 18 * 2)
        self.expect(f"cell {far - 3},{-far + 2} ")

    def test_a_selection_is_counted_copied_turned_moved_and_cut(self):
        def copied():
            self.do("key", "ctrl+c")
            self.expect("Copied")
            return self.clipboard()

        self.open(self.write("l.rle", "#C About it all\nx = 9, y = 3\no7bo$o$2o!"))
        self.do("mousemove", 550 - 18 * 4, 365 - 18, "keydown", "shift", "mousedown", 1)
        self.do("mousemove_relative", 18, 36, "mouseup", 1, "keyup", "shift")
        self.expect("selection 0,0,2,3 holds 4")
        self.assertEqual(copied(), "x = 2, y = 3, rule = B3/S23\no$o$2o!\n")
        for key, cells in (
            ("x", "bo$bo$2o!"),
            ("y", "2o$bo$bo!"),
            ("greater", "2bo$3o!"),
            ("less", "2o$bo$bo!"),
        ):
            self.do("key", key)
            self.until(copied, lambda text, cells=cells: text.endswith(f"\n{cells}\n"))
        self.do("mousedown", 1, "mousemove_relative", 36, 90, "mouseup", 1, "key", "shift+Left")
        self.expect("population 5 .*selection 1,5,2,3 holds 4")
        self.do("key", "ctrl+a")
        self.expect("selection 1,0,8,8 holds 5")
        self.do("key", "ctrl+x")
        self.expect(r"^\*.*population 0 .*holds 0")
        self.assertEqual(self.clipboard(), "x = 8, y = 8, rule = B3/S23\n7bo5$2o$bo$bo!\n")
        self.do("key", "ctrl+z")
        self.expect("holds 5")
        self.do("key", "Delete", "Escape")
        self.expect("population 0 (?!.*selection)")

    def test_cells_that_would_leave_a_grid_stay_where_they_are(self):
        self.open(self.write("b.rle", "x = 2, y = 2, rule = Life:P2,2\n2o$2o!"))
        self.do("key", "ctrl+a", "shift+Right")
        self.expect("population 4 .*selection -1,-1,2,2 holds 4.* - .*grid")

    def test_it_goes_to_any_generation_and_back_and_changes_the_rule(self):
        self.open(GUN)
        self.answer("g", "3e12")
        self.expect("generation 3000000000000 +population 500000000036 ")
        self.do("key", "b", "b")
        [record] = self.records(GUN, "-g", "3e12-2")
        self.expect(f"generation 2999999999998 +population {record['population']} ")
        self.answer("g", "30")
        self.expect("generation 30 +population 41 ")
        self.answer("g", "-31")
        self.expect("generation 30 .*opened or last edited at generation 0")
        self.answer("g", "soon")
        self.expect("Type one generation")
        self.answer("u", "B9")
        self.expect('rule "B9"')
        self.answer("u", "B/S")
        self.answer("g", "+1")
        self.expect("generation 31 +population 0 ")

    def test_it_answers_on_the_way_to_a_generation_and_can_be_stopped(self):
        self.open(*ENDLESS_JUMP[:3])
        self.answer("g", "1e12")
        self.expect(r"generation 0 .*going to 1000000000000, at [1-9]\d* after [1-9]")
        self.do("key", "ctrl+a", "ctrl+c", "bracketleft")
        self.expect("going to .*scale 12:1 .*holds 36")
        self.until(self.clipboard, lambda text: text.startswith("x = 36, y = 9, rule = B34/S234"))
        self.do("key", "Escape")
        self.expect("generation 0 .*paused")
