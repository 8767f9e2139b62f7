"""--region, --live and --until."""

from program import DIEHARD, GLIDER, GUN, ProgramTest

ARRIVAL = ("-g", "0..1e20", "--region", "1e12,999999999950,100,100", "--until", "population>0")


class QueriesTest(ProgramTest):
    def test_a_region_limits_the_records_and_the_saved_file_but_not_the_run(self):
        job = (GUN, "-g", "0..3000:300", "--region=-5,-5,50,14", "-o", "gun.rle")
        records = self.records(*job)
        self.assertEqual({record["digest"] for record in records}, {self.records(GUN)[0]["digest"]})
        self.assertEqual(self.records("gun.rle")[0]["population"], "36")

    def test_live_turns_a_history_file_into_a_life_file(self):
        self.records(GUN, "--rule", "LifeHistory", "-g", "500", "--live", "-o", "life.rle")
        self.assertEqual(
            {**self.records("life.rle")[0], "file": GUN}, self.records(GUN, "-g", "500")[0]
        )

    def test_until_reports_one_generation(self):
        [record] = self.records(GUN, *ARRIVAL)
        self.assertEqual((record["generation"], record["x"]), ("3999999999930", "1000000000000"))
        [record] = self.records(DIEHARD, "-g", "0..1e30", "--until", "population=0")
        self.assertEqual(record["generation"], "130")
        [record] = self.records(DIEHARD, "-g", "0..1e30:100", "--until", "population<1")
        self.assertEqual(record["generation"], "200")

    def test_a_condition_that_never_holds_has_its_own_exit_code(self):
        job = ("-g", "0..1e30", "--until", "population=0")
        [record] = self.records(GLIDER, *job, "-o", "out.rle", code=4)
        self.assertEqual((record["status"], self.files()), ("never", []))
        self.command = "batch"
        records = self.records(GLIDER, DIEHARD, *job, code=4)
        self.assertEqual([record["status"] for record in records], ["never", "ok"])
        self.records(GLIDER, self.write("bad.rle", "<html>"), *job, code=1)

    def test_a_results_file_notices_another_question(self):
        job = ("batch", GUN, "-g", "100", "--results", "r.csv")
        self.hashlife(*job, "--region", "0,0,10,10")
        for other in ((), ("--region", "0,0,10,11"), ("--region", "0,0,10,10", "--live")):
            self.hashlife(*job, *other, code=2)

    def test_mistakes_are_usage_errors(self):
        for mistake in (("--until", "size>3"), ("--until", "population"), ("--region", "1,2,3")):
            self.hashlife("run", GUN, "-g", "0..9", *mistake, code=2)
