"""The verdicts of tpcds compare. tests/unit/results/test_noise.c measures how often they are right."""

import json
import random

import pytest
from support.harness.made_up_runs import write_times
from support.harness.product import mr3ctl
from support.harness.runs import read_record, row_of
from support.mocks.hive import Answer

PASS, FAIL, UNDECIDED = 0, 1, 4


def noisy(seed, passes, ratio=1.0, queries=103):
    """Times with 5% of noise, and a first pass that takes half as long again."""
    chance = random.Random(seed)
    warmth = [1.5] + [1] * (passes - 1)
    return [
        [(1 + query % 40) * ratio * factor * chance.lognormvariate(0, 0.05) for factor in warmth]
        for query in range(queries)
    ]


def steady(passes=3, queries=8):
    return [[10.0] * passes for _ in range(queries)]


@pytest.fixture
def gate(tmp_path):
    """Checks the exit status for some runs, each a path or its times, and returns the comparison."""
    names = iter("abcdefghijklmnop")

    def check(status, *runs, limit=5, flags=()):
        paths = [write_times(tmp_path / next(names), run) if isinstance(run, list) else run for run in runs]
        result = mr3ctl(
            "tpcds", "compare", *paths, "--fail-on-regression", limit, "--json", *flags, cwd=tmp_path, status=status
        )
        comparison = json.loads(result.stdout)
        assert comparison["verdict"]["outcome"] == {PASS: "pass", FAIL: "fail", UNDECIDED: "undecided"}[status]
        assert (comparison["verdict"]["text"] in result.stderr) == (status != PASS)
        return comparison

    return check


def reasons(comparison, run=1):
    return "\n".join(comparison["runs"][run]["verdict"]["reasons"])


def write_csv(path, rows, headings="filename,status,time"):
    path.write_text("\n".join([headings, *(",".join(map(str, row)) for row in rows)]))
    return path


@pytest.mark.parametrize("ratio, passes", [(4, 2), (1.7, 3), (1.5, 1), (1.2, 3)])
def test_a_cold_first_pass_hides_no_slowdown(gate, ratio, passes):
    comparison = gate(FAIL, noisy(1, passes), noisy(2, passes, ratio))
    assert comparison["verdict"]["text"].startswith("Fail: b is slower than a, and takes ")
    totals = comparison["runs"][1]["common"]
    assert totals["low"] < ratio < totals["high"] and totals["total_low"] < ratio < totals["total_high"]


def test_like_for_like_and_a_speed_up_pass(gate):
    assert (
        gate(PASS, noisy(1, 3), noisy(2, 3))["verdict"]["text"] == "Pass: b is not more than 5% slower than a overall."
    )
    assert "is faster than c, and takes 0.50 times" in gate(PASS, noisy(1, 3), noisy(2, 3, 0.5))["verdict"]["text"]


def test_the_total_and_the_geometric_mean_are_each_judged(gate):
    base = [[1000.0] * 3, *steady(queries=20)]
    assert "the total is 33.3% slower" in reasons(gate(FAIL, base, [[1400.0] * 3, *base[1:]]))
    short_ones_slower = gate(FAIL, base, [[900.0] * 3, *[[13.0] * 3] * 20])
    assert "a typical statement takes 1.28 times" in short_ones_slower["verdict"]["text"]
    assert "total" not in reasons(short_ones_slower)


@pytest.mark.parametrize("passes", [(3, 2), (2, 3), (5, 1), (1, 5)])
def test_unequal_passes_are_paired_by_their_index(gate, passes):
    comparison = gate(FAIL, noisy(1, passes[0]), noisy(2, passes[1], 9.5))
    totals = comparison["runs"][1]["common"]
    assert totals["paired_passes"] == min(passes) and totals["ratio"] == pytest.approx(9.5, rel=0.02)
    assert "it can pair with a" in comparison["notices"][0]["text"]
    gate(PASS, noisy(1, passes[0]), noisy(2, passes[1]))


def test_few_and_wild_timings_that_are_all_slower_do_not_pass(gate):
    comparison = gate(UNDECIDED, [[2.4, 0.6, 0.5]], [[12.0, 10.2]])
    assert comparison["verdict"]["more_passes"] <= 3


def test_a_run_that_slows_down_after_the_paired_passes_does_not_pass(gate):
    comparison = gate(UNDECIDED, steady(2), [[10, 10, 30, 30]] * 8)
    assert "looks slower after pass 2" in reasons(comparison) and comparison["verdict"]["more_passes"] == 2


def test_one_pass_assumes_its_noise_and_says_so(gate):
    base = noisy(1, 1)
    assert "10% noise is assumed for each statement" in gate(PASS, base, noisy(2, 1))["verdict"]["text"]
    assert "query 3 is 9900.0% slower" in reasons(gate(FAIL, base, [*base[:2], [base[2][0] * 100], *base[3:]]))
    # One timing that is three times as long may be a stall, and one slow pass a busy machine.
    assert "query 1 took 3.00 times" in reasons(gate(UNDECIDED, base, [[base[0][0] * 3], *base[1:]]))
    assert gate(UNDECIDED, base, noisy(2, 1, 1.2))["verdict"]["more_passes"] == 2
    alone = gate(UNDECIDED, [[10.0]], [[10.0]])["runs"][1]["common"]
    assert (alone["low"], alone["high"]) == pytest.approx((0.758, 1.320), abs=0.001)


@pytest.mark.parametrize("passes", [1, 2, 3])
def test_a_brief_run_of_few_statements_may_lie_within_a_busy_spell(gate, passes):
    def times(seconds, queries=6):
        return [[seconds] * passes for _ in range(queries)]

    assert gate(UNDECIDED, times(0.1), times(0.23))["verdict"]["more_passes"] > 0
    gate(FAIL, times(0.1), times(0.4))
    gate(FAIL, times(1), times(2.3))
    gate(FAIL, times(0.01, queries=60), times(0.015, queries=60))


def test_a_suspect_statement_passes_only_when_it_is_shown_under_the_limit(gate):
    base, other = noisy(1, 3), noisy(2, 3)
    other[0] = [base[0][0], base[0][1], base[0][2] * 4]
    assert "query 1 took 1." in reasons(gate(UNDECIDED, base, other))
    gate(PASS, base, other, limit=100000)


def test_an_undecided_comparison_says_what_would_decide_and_exits_0_without_the_gate(gate, tmp_path):
    verdict = gate(UNDECIDED, steady(), [[9, 11, 10]] * 8)["verdict"]
    assert f"About {verdict['more_passes']} more passes would decide" in verdict["text"]
    assert mr3ctl("tpcds", "compare", "a", "b", cwd=tmp_path).stdout.startswith(verdict["text"])
    rounds = verdict["more_passes"] // 3 + 1
    gate(PASS, steady(3 * rounds), [[9, 11, 10] * rounds] * 8)
    at_the_limit = gate(UNDECIDED, steady(), [[9.5, 11.5, 10.5]] * 8)["verdict"]
    assert at_the_limit["more_passes"] is None and "1000 more passes would not decide" in at_the_limit["text"]


def test_an_interleaved_sweep_is_paired(gate, tmp_path):
    sweep = write_times(tmp_path / "sweep", [[1.0, 0.7, 0.72]], [[1.92, 0.7 * 1.47, 0.72 * 1.5]])
    totals = gate(FAIL, sweep)["runs"][1]["common"]
    assert totals["low"] == pytest.approx(1.12, abs=0.01) and totals["high"] == pytest.approx(2.33, abs=0.08)
    assert mr3ctl("tpcds", "report", sweep).stdout.startswith("k=1 is slower than k=0")


def test_a_machine_that_keeps_slowing_fails_no_later_run_but_hides_nothing_in_a_sweep(gate, tmp_path):
    earlier, later = ([[10 * 1.05**n for n in range(first, first + 3)]] * 8 for first in (0, 3))
    gate(UNDECIDED, earlier, later)
    gate(FAIL, write_times(tmp_path / "sweep", earlier, later))


def test_an_unsteady_machine_needs_a_larger_slowdown_or_a_sweep(gate, tmp_path):
    chance = random.Random(1)

    def jittery(ratio):
        return [[10 * ratio * chance.lognormvariate(0, 0.25) for _ in range(5)] for _ in range(60)]

    gate(UNDECIDED, jittery(1), jittery(1.5))
    gate(FAIL, jittery(1), jittery(3))
    gate(FAIL, write_times(tmp_path / "sweep", jittery(1), jittery(1.5)))


def test_one_pass_on_a_colder_server_passes_nothing(gate, tmp_path):
    times = noisy(1, 1), noisy(2, 1)
    assert "met a colder server" in reasons(gate(UNDECIDED, write_times(tmp_path / "cold", *times)))
    gate(PASS, write_times(tmp_path / "warm", *times, plan={"warmups": 1}))
    gate(UNDECIDED, times[0], write_times(tmp_path / "warmed", times[1], plan={"warmups": 1}))


@pytest.mark.parametrize(
    "before, after, status",
    [
        ("success", "failed", FAIL),
        ("success", "timeout", FAIL),
        ("success", "wrong", FAIL),
        ("success", None, FAIL),
        ("wrong", "failed", FAIL),
        ("wrong", "timeout", FAIL),
        ("wrong", None, FAIL),
        ("wrong", "wrong", UNDECIDED),
        ("wrong", "success", UNDECIDED),  # with the same rows, unchecked
        ("failed", "failed", UNDECIDED),
        ("timeout", "timeout", UNDECIDED),
        ("failed", "wrong", UNDECIDED),
        (None, "failed", UNDECIDED),
        ("failed", "success", PASS),
        ("failed", None, PASS),
        (None, "success", PASS),
    ],
)
def test_what_became_of_a_statement(gate, before, after, status):
    runs = [steady() + ([[10.0 if what == "success" else what] * 3] if what else []) for what in (before, after)]
    comparison = gate(status, *runs)
    assert comparison["verdict"]["more_passes"] is None
    assert (
        "leaves out 1 statement" in comparison["verdict"]["text"]
        if status == PASS
        else "query 9" in reasons(comparison)
    )


def test_a_baseline_with_too_few_times_passes_nothing(gate):
    broken = [["failed"] * 3] * 8
    assert "no statement completed" in reasons(gate(UNDECIDED, broken, steady()))
    assert "no statement completed" in reasons(gate(UNDECIDED, broken, broken))
    assert "only 1 of the 8" in reasons(gate(UNDECIDED, steady(queries=1) + broken[1:], steady()))
    flaky = [*steady(), [10, "failed", 10]]
    assert "query 9 looks slower" in reasons(gate(UNDECIDED, flaky, [*steady(), [1000] * 3]))
    gate(PASS, flaky, steady(queries=9))


def test_an_unfinished_baseline_passes_nothing(gate, tmp_path):
    cut = write_times(tmp_path / "cut", steady(), finished=False)
    assert "cut: the run is unfinished" in reasons(gate(UNDECIDED, cut, steady()))
    gate(FAIL, cut, [[20] * 3] * 8)


def test_empty_tables_and_empty_results_pass_nothing(gate, bench, tmp_path):
    bench.answers["select a from item"] = Answer([("v", "int")])
    flags = [*bench.queries("select a from item"), "--database", "tpcds_flat_orc_1", "-n", 3]
    bench.run(*flags, out="results")
    bench.answers["select 1 from item limit 1"] = Answer([("v", "int")])
    bench.answers["select a from item"] = row_of(7)
    bench.run(*flags, out="tables")
    assert "every result is empty" in reasons(gate(UNDECIDED, "results", "results"))
    assert "on empty tables" in reasons(gate(UNDECIDED, "tables", "tables"))


def test_fewer_streams_pass_nothing(gate, tmp_path):
    four, two = (write_times(tmp_path / f"{n} streams", steady(), plan={"streams": n}) for n in (4, 2))
    assert "fewer streams" in reasons(gate(UNDECIDED, four, two))
    gate(PASS, two, four)


def test_a_failure_in_the_pass_ahead_of_the_streams_passes_nothing(gate, tmp_path):
    run = write_times(tmp_path / "run", steady())
    record = read_record(run)
    record["executions"].insert(0, {**record["executions"][0], "baseline": True, "status": "failed"})
    (run / "run.json").write_text(json.dumps(record))
    assert "outside the timed statements" in reasons(gate(UNDECIDED, steady(), run))


def test_streams_in_a_lone_csv_are_one_pass(gate, tmp_path):
    rows = [(f"query{n}.sql", "success", 10.25, 1, stream) for stream in (1, 2, 3) for n in (1, 2)]
    times = write_csv(tmp_path / "times.csv", rows, "filename,status,time,statement,stream")
    assert gate(UNDECIDED, times, times, flags=["--allow-different"])["runs"][1]["common"]["paired_passes"] == 1


@pytest.mark.parametrize(
    "before, after, queries, status",
    [(0, 0, 99, UNDECIDED), (2, 2, 99, UNDECIDED), (1, 2, 1, UNDECIDED), (5, 5, 2, UNDECIDED),
     (2.25, 2.25, 99, PASS), (20, 20, 99, PASS), (2, 4, 99, FAIL)],
)  # fmt: skip
def test_whole_seconds_count_for_no_more_than_they_show(gate, tmp_path, before, after, queries, status):
    def timings(name, seconds):
        rows = [(f"query{n}.sql", "success", seconds) for n in range(queries)]
        for run in (1, 2, 3):
            (tmp_path / name / f"run-{run}").mkdir(parents=True)
            write_csv(tmp_path / name / f"run-{run}" / "run-times.csv", rows)
        return tmp_path / name

    gate(status, timings("before", before), timings("after", after), flags=["--allow-different"])


def test_each_of_several_runs_is_judged_beside_the_baseline_alone(gate):
    slow, broken = [[100] * 3, *steady()[1:]], [["failed"] * 3, *steady()[1:]]
    comparison = gate(FAIL, steady(), steady(), slow, broken)
    assert comparison["verdict"]["text"] == "Fail: 2 of the 3 other runs are worse than a."
    assert [run["verdict"]["outcome"] for run in comparison["runs"][1:]] == ["pass", "fail", "fail"]
    assert "query 1 is 900.0% slower" in reasons(comparison, 2)
    assert gate(UNDECIDED, steady(), [[9, 11, 10]] * 8, steady())["verdict"]["more_passes"] > 0
    gate(PASS, steady(), steady(), steady())


@pytest.mark.parametrize("changed", ["select a", "select b"])
def test_an_imported_run_hides_no_changed_answer_in_a_file_of_two_statements(gate, bench, tmp_path, changed):
    queries = bench.queries("select a; select b")
    bench.run(*queries, out="base")
    bench.answers[changed] = row_of(2)
    bench.run(*queries, out="patch")
    theirs = write_csv(tmp_path / "theirs.csv", [("query1.sql", "success", 1)])
    comparison = gate(FAIL, "base", "patch", theirs, limit=1e6, flags=["--allow-different"])
    assert "changed its answer" in reasons(comparison)
    entry = comparison["statements"][0]["runs"][1]
    assert entry["answer"] == "changed" and "2" in entry["difference"]


def test_every_output_begins_with_the_verdict(tmp_path):
    base, patch = write_times(tmp_path / "base", steady()), write_times(tmp_path / "<patch>", [[20] * 3] * 8)
    command = ["tpcds", "compare", base, patch, "--out", tmp_path / "both", "--output"]
    shown = {output: mr3ctl(*command, output).stdout for output in ("table", "markdown", "json")}
    sentence = "<patch> is slower than base, and takes 2.00 times as long in all."
    assert shown["table"].startswith(f"{sentence}\n- <patch>: the total is 100.0% slower\n")
    assert shown["markdown"].startswith(
        r"**\<patch\> is slower than base, and takes 2.00 times as long in all.**" "\n\n- "
    )
    comparison = json.loads(shown["json"])
    assert next(iter(comparison)) == "verdict" and comparison["verdict"]["text"] == sentence
    assert {"notices", "runs", "statements", "settings"} < set(comparison)
    assert "<noscript><pre>&lt;patch&gt; is slower than base" in (tmp_path / "both" / "report.html").read_text()
