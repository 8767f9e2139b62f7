"""Options, saving, and the failures that a file or a mistyped command causes."""

import resource

from program import ENDLESS_JUMP, GLIDER, GUN, ProgramTest, json_lines


def without_file(records):
    return [{**record, "file": None} for record in records]


class UsageTest(ProgramTest):
    def test_help_has_examples(self):
        self.assertIn("hashlife run gun.rle -g 1e9", self.hashlife("--help").stdout)
        self.assertRegex(self.hashlife("run", "--help").stdout, r"(?s)--memory.*x10.*Examples")

    def test_version(self):
        self.assertRegex(self.hashlife("--version").stdout, r"^hashlife \d+\.\d+\.\d+\n$")

    def test_a_missing_or_unknown_command_is_a_usage_error(self):
        for arguments, words in (([], "command"), (["walk"], "walk"), (["run"], "PATTERN")):
            with self.subTest(arguments):
                self.assertIn(words, self.hashlife(*arguments, code=2).stderr)

    def test_a_slip_is_named_and_the_nearest_word_suggested(self):
        for arguments, words in (
            (["analyse", GUN], "unknown command analyse; did you mean analyze?"),
            (["help", "rnu"], "unknown command rnu; did you mean run?"),
            (["run", GUN, "--gen", "100"], "unknown option --gen; did you mean --generations?"),
            (["run", "--gen=100", GUN], "unknown option --gen; did you mean --generations?"),
            (["plot", GUN, "--gen", "9"], "unknown option --gen; did you mean --generations?"),
            (["batch", GUN, "--thraeds", "2"], "did you mean --threads?"),
            (["run", GUN, "one", "two"], "unexpected argument one (see"),
        ):
            self.assertIn(words, self.hashlife(*arguments, code=2).stderr)

    def test_help_is_a_command_too(self):
        for command in ([], ["run"]):
            expected = self.hashlife(*command, "--help").stdout
            self.assertEqual(self.hashlife("help", *command).stdout, expected)

    def test_one_cell_is_singular(self):
        name = self.write("dot.rle", "x = 1, y = 1, rule = B/S0\no!")
        self.assertRegex(self.hashlife("analyze", name).stdout, ", 1 cell\n")

    def test_no_control_code_reaches_the_terminal(self):
        for code in ("\x1b", "\u009b", "\u202e", "\u2067"):
            rule = f"@RULE R\n# {code}\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
            name = self.write(f"a{code}.rle", f"#C {code}é\nx = 1, y = 1, rule = R\no!\n{rule}")
            saved = self.hashlife("run", name, "-o", "-", "--format", "csv")
            listed = self.hashlife("batch", name, name + "-missing", code=1)
            self.assertNotIn(code, saved.stdout + saved.stderr + listed.stdout + listed.stderr)
            self.assertIn("é", saved.stdout)

    def test_a_bad_option_is_explained_and_gives_no_record(self):
        cases = (
            ("-g", "-5", "2^64+5"),
            ("-g", "", "2^64+5"),
            ("-g", "1,000,000", "1_000_000"),
            ("-o", "out.png", ".rle"),
            ("--rule", "B9/S23", "B9"),
            ("--format", "xml", "xml"),
            ("--threads", "0", "--threads"),
            ("--threads", "1025", "1024"),
            ("--memory", "lots", "512M"),
            ("--memory", "-1G", "512M"),
            ("--memory", "4GM", "512M"),
            ("--timeout", "0", "seconds"),
            ("--timeout", "nan", "seconds"),
            ("--checkpoint-every", "5", "requires --checkpoint"),
            ("--colour", "red", "--colour"),
        )
        for option, value, words in cases:
            with self.subTest(option=option, value=value):
                format_option = [] if option == "--format" else ["--format", "csv"]
                result = self.hashlife("run", GUN, *format_option, option, value, code=2)
                self.assertIn(words, result.stderr)
                self.assertEqual((result.stdout, self.files()), ("", []))

    def test_the_rule_can_be_replaced(self):
        [record] = self.records("-", "--rule", "b2/s", "-g", "1", input="x = 2, y = 1\n2o!")
        self.assertEqual((record["rule"], record["population"]), ("B2/S", "4"))


class SavingTest(ProgramTest):
    def test_saving_and_continuing_equals_running_straight_on(self):
        straight = self.records(GUN, "-g", "1000,1234")
        for name in ("saved.rle", "saved.mc", "saved.rle.gz", "saved.mc.gz"):
            with self.subTest(name):
                self.records(GUN, "-g", "10,1000", "-o", name)
                continued = self.records(name, "-g", "+0,+234")
                self.assertEqual(without_file(continued), without_file(straight))

    def test_without_generations_it_converts(self):
        far = self.records(GLIDER, "--rule", "B36/S23", "-g", "2^100", "-o", "far.mc")
        self.records("far.mc", "-o", "far.rle")
        self.assertEqual(without_file(self.records("far.rle")), without_file(far))

    def test_a_pattern_on_standard_output_moves_the_records_to_standard_error(self):
        result = self.hashlife("run", GUN, "-g", "100", "-o", "-", "--format", "json")
        piped = self.records("-", input=result.stdout)
        self.assertEqual(without_file(piped), without_file(json_lines(result.stderr)))


class FailureTest(ProgramTest):
    def test_bad_input_gives_the_file_the_line_and_no_output_file(self):
        name = self.write("bad.rle", "#C Fine so far.\nx = 3, y = 1\no-3o!\n")
        result = self.hashlife("run", name, "-o", "out.rle", "--format", "json", code=1)
        [record] = json_lines(result.stdout)
        self.assertEqual((record["file"], record["status"]), (name, "error"))
        self.assertRegex(record["error"], r"^line 3: \S")
        self.assertEqual(result.stderr, f"hashlife: {name}: {record['error']}\n")
        self.assertEqual(self.files(), [name])

    def test_the_table_leaves_a_failure_to_standard_error(self):
        result = self.hashlife("run", "missing.rle", code=1)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, "^hashlife: missing.rle: .*No such file")

    def test_a_generation_before_the_files_own_names_both(self):
        self.records(GUN, "-g", "777", "-o", "later.rle")
        [record] = self.records("later.rle", "-g", "55,1000", code=1)
        self.assertRegex(record["error"], "55.*777")

    def test_an_unwritable_target_is_reported_before_the_run(self):
        [record] = self.records(*ENDLESS_JUMP, "-o", "nowhere/out.mc", code=1)
        self.assertIn("nowhere/out.mc", record["error"])

    def test_a_failure_to_save_does_not_blame_the_input(self):
        result = self.hashlife("run", GUN, "-o", "nowhere/out.mc", code=1)
        self.assertRegex(result.stderr, "^hashlife: cannot write nowhere/out.mc: ")

    def test_a_failed_save_leaves_the_earlier_file_whole(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        name = self.write("out.rle", "earlier")
        records = self.records(GUN, "-g", "1000", "-o", name, code=1, preexec_fn=limit_file_size)
        self.assertEqual([record["status"] for record in records], ["ok", "error"])
        self.assertEqual((self.files(), (self.folder / name).read_text()), ([name], "earlier"))

    def test_a_full_disk_under_standard_output_is_an_error(self):
        for arguments in (["run", GUN], ["run", GUN, "-o", "-"], ["--help"]):
            with self.subTest(arguments), open("/dev/full", "w") as full:
                self.assertIn("No space", self.hashlife(*arguments, code=1, stdout=full).stderr)
