"""`tpcds history`, on made-up nights. tests/unit/history has the statistics."""

import json
import random
import shutil

import pytest
from support.harness.made_up_runs import write_times
from support.harness.product import FIXTURES, mr3ctl
from support.harness.studies import as_json, write_nights


def noisy(*levels, seed=1, noise=0.02):
    chance = random.Random(seed)
    return [level * chance.gauss(1, noise) if isinstance(level, int | float) else level for level in levels]


def history(folder, *flags, **options):
    return as_json("history", folder, "--out", folder.parent / "page", *flags, **options)


def test_it_finds_the_run_at_which_a_query_changed_and_its_tags(tmp_path):
    report = history(write_nights(tmp_path / "nights", [10, 10.2, 9.9] * 4, noisy(*[5] * 7, *[15] * 5, seed=2)))
    ((event,),) = [series["events"] for series in report["series"]]
    assert event["label"] == "night-7" and [change["name"] for change in event["changes"]] == [None, "2"]
    assert event["changes"][1]["ratio"] == pytest.approx(3, rel=0.05)
    assert event["settings"] == [{"key": "tag commit", "values": ["c6", "c7"]}]
    assert report["conclusion"].startswith("The latest change came with night-7, on 2026-01-08: the total takes 1.6")


def test_six_nights_give_a_trend_in_the_order_of_their_times(tmp_path):
    nights = write_nights(tmp_path / "nights", noisy(10, 10, 10, 10, 20, 20))
    (nights / "night-0").rename(nights / "z")
    (nights / "latest").symlink_to("night-5")
    text = mr3ctl("tpcds", "history", *sorted(nights.iterdir(), reverse=True), cwd=tmp_path).stdout
    assert "6 runs" in text and "Changed with night-4" in text and text.index("  z  ") < text.index("  night-1  ")


def test_a_spike_or_a_failure_is_no_change(tmp_path):
    report = history(
        write_nights(tmp_path / "nights", noisy(9, 9, 9, 40, 9, 9, "failed", 9, 9), noisy(*[3] * 9, seed=3))
    )
    (series,) = report["series"]
    assert series["events"] == [] and series["total"][6] is None and series["counted"] == 2
    assert series["statements"][0]["faults"] == [{"run": 6, "status": "failed"}]


@pytest.mark.parametrize(
    "last_nights, status, reason",
    [
        ([10, 10], 0, None),
        ([10, 6], 0, None),
        ([10, 13], 1, "query 1 took 1."),
        ([13, 13], 1, "query 1 took 1."),
        ([10, "timeout"], 1, "query 1: timeout"),
        ([10, "wrong"], 1, "query 1: wrong"),
        (["failed", "failed"], 4, "repair it"),
    ],
)
def test_the_gate_judges_the_newest_run(tmp_path, last_nights, status, reason):
    others = [noisy(*[20] * 12, seed=seed, noise=0.01) for seed in range(2, 8)]
    nights = write_nights(tmp_path / "nights", noisy(*[10] * 10, *last_nights, noise=0.01), *others)
    verdict = history(nights, "--fail-on-regression", 5, status=status)["verdict"]
    assert any(reason in text for text in verdict["reasons"]) if reason else verdict["text"].startswith("Pass: ")
    history(nights)


@pytest.mark.parametrize("nights", [noisy(10, 10, 30), noisy(*[10] * 9, 12, noise=0.25)])
def test_the_gate_cannot_tell_after_few_or_unsteady_runs(tmp_path, nights):
    history(write_nights(tmp_path / "nights", nights), "--fail-on-regression", 5, status=4)


def test_a_changed_answer_or_an_unfinished_run_fails_the_gate(tmp_path):
    nights = write_nights(tmp_path / "nights", noisy(*[10] * 8, noise=0.005))
    record = nights / "night-7/run.json"
    text = record.read_text()
    for old, new, reason in [
        ('"digest": "0', '"digest": "1', "query 1 changed its answer"),
        ('"finished": true', '"finished": false', "the run is unfinished"),
    ]:
        record.write_text(text.replace(old, new))
        assert history(nights, "--fail-on-regression", 5, status=1)["verdict"]["reasons"] == [reason]


def test_other_work_is_another_series_and_one_that_has_ended_is_not_judged(tmp_path):
    write_nights(tmp_path / "nights/small", noisy(*[10] * 8, noise=0.005))
    write_nights(tmp_path / "nights/large", [99, 99, 99, 99, 999], dataset={"database": "made_up", "scale": 10})
    write_times(tmp_path / "nights/sweep", [[1]], [[2]], started="2025-06-01T00:00:00Z")
    report = history(tmp_path / "nights", "--fail-on-regression", 5)
    assert [(len(series["runs"]), "verdict" in series) for series in report["series"]] == [
        (8, True),
        (5, False),
        (1, False),
        (1, False),
    ]


def test_runs_of_the_first_release_have_a_history(tmp_path):
    shutil.copytree(FIXTURES / "released-0.1.0", tmp_path / "old")
    report = history(tmp_path / "old")
    found = {run["label"] for series in report["series"] for run in series["runs"]}
    records = [*(tmp_path / "old").glob("*/run.json")]
    assert found == {json.loads(path.read_text()).get("label", path.parent.name) for path in records}


def test_what_is_no_history_is_refused(tmp_path):
    assert "holds no run" in mr3ctl("tpcds", "history", tmp_path, status=2).stderr
    assert "no folder" in mr3ctl("tpcds", "history", tmp_path / "none", status=2).stderr
    nights = write_nights(tmp_path / "nights", [1, 1])
    assert "holds a run" in mr3ctl("tpcds", "history", nights, "--out", nights / "night-0", status=2).stderr
    (nights / "night-1/run.json").write_text("{")
    assert "night-1/run.json:1: the record is damaged" in mr3ctl("tpcds", "history", nights, status=2).stderr


def test_a_pass_after_a_regression_says_since_when(tmp_path):
    nights = write_nights(tmp_path / "nights", [1, 1.01, 0.99, 1, 6, 6.1, 5.9, 6])
    verdict = as_json("history", nights, "--fail-on-regression", 5, "--out", tmp_path)["verdict"]
    assert verdict["text"].endswith("slower overall than those since night-4, when the times changed.")
