"""The gate on real runs of the sandbox's Hive: unchanged ones, and ones that are made half as slow again.

The runs stay in build/verdicts. An overloaded machine can make a whole run three times as slow, and so fail this check.
"""

import itertools
import json
import shutil
import statistics
from collections import Counter

import pytest
from support.harness.product import BUILD, mr3ctl
from support.harness.runs import read_record, write_queries

OUT = BUILD / "verdicts"
ROUNDS, SWEEPS, PASSES, SLOWDOWN = 20, 10, 3, 1.5
# The server pauses once in each, for as long as a setting says. They start no job, so hundreds of passes take minutes.
PAUSE = "reflect('java.lang.Thread', 'sleep', cast(${hiveconf:verdicts.pause} + rand() AS bigint))"
QUERIES = [f"SELECT {PAUSE}, d_date_id FROM date_dim WHERE d_year - d_moy = {1905 + n} LIMIT 1" for n in range(6)]


class Runner:
    def __init__(self, sandbox, database):
        self.sandbox, self.unchanged = sandbox, []
        self.flags = ["--database", database, "--query-dir", write_queries(OUT / "queries", *QUERIES), "--session"]

    def run(self, name, *flags):
        self.sandbox.mr3ctl("tpcds", "run", *self.flags, "-n", PASSES, *flags, "--out", OUT / name)
        return OUT / name

    def run_unchanged(self, name, *flags):
        out = self.run(name, *flags)
        self.unchanged.append(statistics.mean(one["seconds"] for one in read_record(out)["executions"]))
        return out

    def pause(self):
        """The milliseconds that make a query take SLOWDOWN times as long as it lately has."""
        return round(1000 * statistics.mean(self.unchanged[-3:]) * (SLOWDOWN - 1))


@pytest.fixture(scope="module")
def runner(sandbox):
    shutil.rmtree(OUT, ignore_errors=True)
    with sandbox.database() as database:
        sandbox.mr3ctl("tpcds", "gen", "--scale", 0.01, "--flat", "--tables", "date_dim", "--database", database)
        runner = Runner(sandbox, database)
        # A server that Java has not yet compiled really is slower, so its first runs are not like the later ones.
        runner.run("warm-up", "--hiveconf", "verdicts.pause=0", "--warmup", 10)
        yield runner


@pytest.fixture(scope="module")
def separate_runs(runner):
    """Pairs of an unchanged run and a slowed one, made in that order."""
    return [
        (
            runner.run_unchanged(f"unchanged-{number}", "--hiveconf", "verdicts.pause=0"),
            runner.run(f"slowed-{number}", "--hiveconf", f"verdicts.pause={runner.pause()}"),
        )
        for number in range(ROUNDS)
    ]


def first_passes(run, passes):
    """The run as it would be had it stopped after that many."""
    record, short = read_record(run), run.with_name(f"{run.name}-first-{passes}")
    record["executions"] = [one for one in record["executions"] if one["run"] <= passes]
    short.mkdir(exist_ok=True)
    (short / "run.json").write_text(json.dumps(record))
    return short


def tally(title, comparisons):
    """Counts the gate's exit statuses, for comparisons that are each a list of runs."""
    statuses, ratios = Counter(), []
    for runs in comparisons:
        flags = ["--fail-on-regression", 5, "--json", "--out", OUT / "page"]
        result = mr3ctl("tpcds", "compare", *runs, *flags, status=None)
        assert result.returncode in (0, 1, 4), result.stderr
        statuses[result.returncode] += 1
        ratios.append(json.loads(result.stdout)["runs"][1]["common"]["total_ratio"])
    spread = f"ratios {min(ratios):.2f} to {max(ratios):.2f}, median {statistics.median(ratios):.2f}"
    print(f"\n{title}: {statuses[0]} pass, {statuses[4]} undecided, {statuses[1]} fail; {spread}")
    return statuses


def check(title, unchanged, slowed):
    alike, slower = tally(f"{title}, unchanged", unchanged), tally(f"{title}, slowed", slowed)
    assert alike[1] <= alike.total() / 20
    assert slower[0] == 0
    return slower


@pytest.mark.parametrize("passes", range(1, PASSES + 1))
def test_separate_runs(separate_runs, passes):
    pairs = [[first_passes(run, passes) for run in pair] for pair in separate_runs]
    neighbours = list(itertools.pairwise(unchanged for unchanged, _ in pairs))
    check(f"Passes: {passes}", neighbours + [pair[::-1] for pair in neighbours], pairs)


def test_sweeps(runner):
    unchanged, slowed = [], []
    for number in range(SWEEPS):
        # To the sweep these are two values, and to the server one.
        unchanged.append([runner.run_unchanged(f"sweep-unchanged-{number}", "--sweep", "verdicts.pause=0,00")])
        slowed.append([runner.run(f"sweep-slowed-{number}", "--sweep", f"verdicts.pause=0,{runner.pause()}")])
    assert check("Sweeps", unchanged, slowed)[1] >= SWEEPS / 2
