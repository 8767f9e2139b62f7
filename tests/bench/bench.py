"""Times hashlife beside bgolly: whole processes, one after the other, on the same files."""

import argparse
import json
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HASHLIFE = Path(__file__).resolve().parents[2] / "build/hashlife"
CRITICAL_PATH = HASHLIFE.parent / "tests/bench/hashlife_critical_path"
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
GOLLY_RULES = "/usr/share/golly/Rules/"

# Far more than any row takes, so that bgolly never has to collect garbage.
BGOLLY_MEGABYTES = 4000


@dataclass(frozen=True)
class Workload:
    name: str
    source: str | int  # A file of Golly's, or the side of a soup.
    generation_log2: int
    algorithm: str = "HashLife"  # The fastest that bgolly has for it.
    rule: str | None = None  # Replaces the file's own.


WORKLOADS = (
    Workload("Demonoid", "HashLife/demonoid-c512-hashlife-friendly.mc.gz", 19),
    Workload("Linear propagator", "HashLife/linear-propagator-p237228340.mc.gz", 23),
    Workload("Metacatacryst", "HashLife/metacatacryst.mc", 31),
    Workload("Metapixel galaxy", "HashLife/metapixel-galaxy.mc.gz", 30),
    Workload("Unlimited novelty", "HashLife/unlimited-novelty.mc", 16),
    Workload("Gotts dots", "HashLife/gotts-dots.mc", 40),
    Workload("Twin primes", "Life/Miscellaneous/twinprimes.rle", 19),
    Workload("Turing machine", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30),
    Workload("Switch engine ping-pong", "Life/Breeders/switch-engine-ping-pong.rle", 25),
    Workload("Soup 2048²", 2048, 12, "QuickLife"),
    Workload("Soup 4096²", 4096, 9, "QuickLife"),
)

MACHINES = (
    Workload("Hexadecimal counter", "HashLife/hexadecimal.mc.gz", 20),
    Workload("Metapixel gun", "HashLife/metapixel-p216-gun.mc.gz", 24),
    Workload("Metapixel parity", "HashLife/metapixel-parity64.mc.gz", 25),
    Workload("Fermat primes", "Life/Miscellaneous/fermat-primes.rle", 20),
    Workload("Telegraph", "Life/Signal-Circuitry/high-bandwidth-telegraph.rle.gz", 18),
    Workload("Loafer gun", "HashLife/loafer-gun-p8388608-linear.mc.gz", 23),
    Workload("Oscillator of period 103079214841", "Life/Oscillators/p103079214841.rle", 26),
)

LTL = "Larger than Life"
OTHER_RULES = (
    Workload("Generations: Delta", "Generations/Delta.rle", 12, "Generations"),
    Workload("Generations: Sawfish", "Generations/Sawfish.rle", 12, "Generations"),
    Workload("Generations: Fireworks", "Generations/Fireworks.mcl", 10, "Generations"),
    Workload("History: Iwona", "Life/Methuselahs/iwona.rle", 16, "RuleLoader", "LifeHistory"),
    Workload(
        "History: twin primes", "Life/Miscellaneous/twinprimes.rle", 16, "RuleLoader", "LifeHistory"
    ),
    Workload("History: ark", "Life/Methuselahs/ark1.rle", 18, "RuleLoader", "LifeHistory"),
    Workload("Rule file: Evoloop", "Loops/Evoloop.rle", 14, "RuleLoader"),
    Workload("Rule file: WireWorld primes", "WireWorld/primes.mc", 22, "RuleLoader"),
    Workload("Rule file: HPP gas", "Other-Rules/HPP-demo.rle", 9, "RuleLoader"),
    Workload("Rule file: turmite", "Turmites/WormTrails.rle", 20, "RuleLoader"),
    Workload("Larger than Life: Globe", "Larger-than-Life/Globe.mcl", 14, LTL),
    Workload("Larger than Life: Waffle", "Larger-than-Life/Waffle.mcl", 13, LTL),
    Workload("Larger than Life: guns", "Larger-than-Life/GunCollection.rle", 12, LTL),
    Workload("Larger than Life: range 100", "Larger-than-Life/R100-NN-bug.rle", 9, LTL),
    Workload("Larger than Life: range 500", "Larger-than-Life/R500-alien-bug.rle", 7, LTL),
    Workload("Rule file: Devore's replicator", "Self-Rep/Devore/Devore-rep.rle", 24, "RuleLoader"),
    Workload("JvN29: sphinx", "Self-Rep/JvN/sphinx.mc.gz", 24, "JvN"),
    Workload("JvN29: partial constructor", "Self-Rep/JvN/partial-constructor.mc.gz", 17, "JvN"),
    Workload("Nobili32: replicator", "Self-Rep/JvN/NP-replicator.rle.gz", 25, "JvN"),
    Workload("Hutton32: replicator", "Self-Rep/JvN/Hutton-replicator.rle", 16, "JvN"),
    Workload("Life-like: coral", "Life-Like/coral.rle", 14, "QuickLife"),
    Workload("Torus: bubble", "Life/Bounded-Grids/lightspeed-bubble.rle", 11, "QuickLife"),
)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def soup(side: int, bits: random.Random) -> str:
    rows = "$\n".join(f"{bits.getrandbits(side):0{side}b}" for _ in range(side))
    cells = rows.translate(str.maketrans("01", "bo"))
    return f"x = {side}, y = {side}, rule = B3/S23\n{cells}!\n"


def pattern_file(workload: Workload, folder: Path) -> Path:
    if isinstance(workload.source, str):
        return GOLLY_PATTERNS / workload.source
    path = folder / "soup.rle"
    path.write_text(soup(workload.source, random.Random(workload.source)))
    return path


def run_once(command: list[str]) -> Run:
    # A child of Python would inherit its peak memory; GNU time is too small for that to matter.
    start = time.perf_counter()
    result = subprocess.run(["time", "--format=%M", *command], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return Run(seconds, int(result.stderr.split()[-1]) / 1024, result.stdout)


def fastest(command: list[str], runs: int) -> Run:
    return min((run_once(command) for _ in range(runs)), key=lambda run: run.seconds)


def compare(workload: Workload, runs: int, options: list[str]) -> tuple[Run, Run]:
    """Our run and bgolly's, whose populations agree."""
    generation = str(2**workload.generation_log2)
    with tempfile.TemporaryDirectory() as folder:
        path = str(pattern_file(workload, Path(folder)))
        rule = ["--rule", workload.rule] if workload.rule else []
        ours = fastest(
            [str(HASHLIFE), "run", path, "-g", generation, "--format=json", *rule, *options], runs
        )
        options = ["-a", workload.algorithm, "-M", str(BGOLLY_MEGABYTES), "-s", GOLLY_RULES, *rule]
        theirs = fastest(["bgolly", *options, "-m", generation, "-i", generation, path], runs)
    population = json.loads(ours.output)["population"]
    their_answer = theirs.output.splitlines()[-1].replace(",", "")
    if their_answer != f"{generation}: {population}":
        sys.exit(f"{workload.name}: our population is {population}, but bgolly says {their_answer}")
    return ours, theirs


def count_cores(workloads: list[Workload], runs: int) -> None:
    print_row("Pattern", "Work, s", "Critical path, s", "Bound on 8", "On 32", "Measured on 2")
    print_row("---", *["--:"] * 5)
    for workload in workloads:
        with tempfile.TemporaryDirectory() as folder:
            path = str(pattern_file(workload, Path(folder)))
            generation = f"2^{workload.generation_log2}"
            rule = [workload.rule] if workload.rule else []
            output = fastest([str(CRITICAL_PATH), path, generation, *rule], runs).output
            command = [str(HASHLIFE), "run", path, "-g", generation, *(f"--rule={r}" for r in rule)]
            one, two = (fastest([*command, f"--threads={n}"], runs).seconds for n in (1, 2))
        work, span, on_8, on_32 = map(float, output.split())
        # Smaller batches make more work, so the gains are counted from one thread's own time.
        gains = (f"{gain:.1f}×" for gain in (one / on_8, one / on_32, one / two))
        print_row(workload.name, seconds_text(work), seconds_text(span), *gains)


def seconds_text(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds >= 0.1 else f"{seconds:.3f}"


def life_files() -> list[str]:
    """Golly's patterns on the unbounded plane of B3/S23, that have a file each."""
    command = [str(HASHLIFE), "batch", str(GOLLY_PATTERNS), "--format=json"]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    files = [record["file"] for record in map(json.loads, lines) if record["rule"] == "B3/S23"]
    return [file for file in files if Path(file).is_file() and not file.endswith(".zip")]


def time_collection(runs: int, options: list[str]) -> None:
    steps = 4096
    with tempfile.TemporaryDirectory() as folder:
        names, jobs = Path(folder, "names"), Path(folder, "jobs")
        names.write_text("\n".join(life_files()))
        batch = [str(HASHLIFE), "batch", f"--files-from={names}", f"-g+{steps}", "--format=json"]
        ours = fastest([*batch, *options], runs)
        records = [json.loads(line) for line in ours.output.splitlines()]
        jobs.write_text("".join(f"-m {row['generation']} '{row['file']}'\n" for row in records))
        xargs = ["xargs", "-P2", "-L1", f"--arg-file={jobs}"]
        bgolly = ["bgolly", "-a", "HashLife", "-M", str(BGOLLY_MEGABYTES), "-i", str(steps)]
        theirs = fastest([*xargs, *bgolly], runs)
    their_lines = set(theirs.output.replace(",", "").splitlines())
    for record in records:
        if f"{record['generation']}: {record['population']}" not in their_lines:
            sys.exit(f"{record['file']}: bgolly does not agree with {record['population']}")
    print(
        f"{len(records)} Life patterns at +{steps}: {ours.seconds:.2f} s and "
        f"{ours.megabytes:.0f} MB; bgolly under xargs -P2 {theirs.seconds:.2f} s; "
        f"{theirs.seconds / ours.seconds:.1f}×."
    )


def time_small_files(runs: int, options: list[str]) -> None:
    bits = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        written = 0
        for count in (10_000, 100_000):
            for number in range(written, count):
                Path(folder, f"{number}.rle").write_text(soup(16, bits))
            written = count
            batch = [str(HASHLIFE), "batch", folder, "-g", "100", "--format=csv"]
            run = fastest([*batch, *options], runs)
            print(
                f"{count:,} soups of 16² at generation 100: {count / run.seconds:,.0f} a second, "
                f"{run.megabytes:.0f} MB."
            )


def processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else platform.machine()


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--threads", type=int, help="for hashlife; bgolly always uses one")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name holds this")
    parser.add_argument("--runs", type=int, default=1, help="report the fastest of this many")
    parser.add_argument("--batch", action="store_true", help="time `hashlife batch` instead")
    parser.add_argument("--rules", action="store_true", help="time other rules instead of Life")
    parser.add_argument("--machines", action="store_true", help="time long runs of machines")
    parser.add_argument("--cores", action="store_true", help="show what more cores could gain")
    options = parser.parse_args()
    rows = OTHER_RULES if options.rules else MACHINES if options.machines else WORKLOADS
    workloads = [row for row in rows if options.only.lower() in row.name.lower()]
    if not workloads:
        parser.error("--only matches none of: " + ", ".join(row.name for row in rows))
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    threads = options.threads or "default"
    print(f"CPU: {processor()}. Threads: {threads}. Fastest of {options.runs}.\n")
    our_options = [] if options.threads is None else [f"--threads={options.threads}"]
    if options.batch:
        time_collection(options.runs, our_options)
        time_small_files(options.runs, our_options)
        return
    if options.cores:
        count_cores(workloads, options.runs)
        return

    print_row(
        "Pattern",
        "Generation",
        "Seconds",
        "Peak MB",
        "bgolly's algorithm",
        "Seconds",
        "Peak MB",
        "Ratio",
    )
    print_row("---", "---", "--:", "--:", "---", "--:", "--:", "--:")
    ratios = []
    for workload in workloads:
        ours, theirs = compare(workload, options.runs, our_options)
        ratios.append(theirs.seconds / ours.seconds)
        print_row(
            workload.name,
            f"2^{workload.generation_log2}",
            seconds_text(ours.seconds),
            f"{ours.megabytes:.0f}",
            workload.algorithm,
            seconds_text(theirs.seconds),
            f"{theirs.megabytes:.0f}",
            f"{ratios[-1]:.1f}×",
        )
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}× bgolly's speed.")


if __name__ == "__main__":
    main()
