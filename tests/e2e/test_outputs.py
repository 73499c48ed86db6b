"""CSV, JUnit and OpenMetrics from report, compare and history, as other people's parsers read them."""

import csv
import io
import shutil
import subprocess

import pytest
from junitparser import Failure, JUnitXml
from support.harness.debian import unpacked_package
from support.harness.made_up_runs import write_times
from support.harness.product import FIXTURES, mr3ctl
from support.harness.runs import row_of
from support.harness.studies import HIVE_LOG, as_json, write_nights

HOSTILE = '=a"b\\c,<&\x01\n\ufffe'


@pytest.fixture
def commands(tmp_path):
    write_times(tmp_path / "before", [[10, 10, 10], [5, 5, 5], [1, 1, 1]], label=HOSTILE)
    write_times(tmp_path / "after", [[10, 10, 10], [50, 50, 50], [1, "timeout", 1]], tags={"k": HOSTILE})
    write_nights(tmp_path / "nights", [1, 1, 1, 3, 3, 3, 3], [2, 2, 2, 2, 2, 2, 9])
    shutil.copytree(FIXTURES / "released-0.1.0", tmp_path / "old")
    words = {
        "report": ["report", "after"],
        "compare": ["compare", "before", "after"],
        "history": ["history", "nights"],
        "old report": ["report", "old/finished"],
        "old compare": ["compare", "old/finished", "old/finished"],
        "old history": ["history", "old"],
    }
    return lambda name, output: mr3ctl("tpcds", *words[name], "--output", output, cwd=tmp_path).stdout


EVERY_KIND = pytest.mark.parametrize("name", [a + b for a in ("", "old ") for b in ("report", "compare", "history")])


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def promtool(*arguments, **options):
    result = subprocess.run(
        [unpacked_package("prometheus") / "usr/bin/promtool", *arguments], capture_output=True, text=True, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr


@EVERY_KIND
def test_each_output_is_well_formed(commands, name, tmp_path):
    rows = read_csv(commands(name, "csv"))
    assert rows and all(None not in row and None not in row.values() for row in rows)
    suites = JUnitXml.fromstring(commands(name, "junit").encode())
    assert suites.tests == sum(len([*suite]) for suite in suites) > 0
    metrics = commands(name, "openmetrics")
    promtool("check", "metrics", input=metrics)
    if "history" in name:
        (tmp_path / "metrics").write_text(metrics)
        promtool("tsdb", "create-blocks-from", "openmetrics", "-q", tmp_path / "metrics", tmp_path / "blocks")


def test_csv_has_the_figures(commands):
    first, _, _, _, slow, broken = read_csv(commands("compare", "csv"))
    assert first["label"] == "'=a\"b\\c,<&\x01" and (first["seconds"], first["ratio"]) == ("10.000000", "")
    assert (slow["query"], slow["ratio"], slow["change"]) == ("2", "10.0000", "slower")
    assert (broken["status"], broken["seconds"]) == ("timeout", "")
    steps = [(row["label"], row["query"], row["step"]) for row in read_csv(commands("history", "csv")) if row["step"]]
    assert steps == [("night-3", "1", "3.0000")]


@pytest.mark.parametrize(
    "name, failed",
    [("report", ["query 3"]), ("compare", ["query 2", "query 3", "verdict"]), ("history", ["query 2", "verdict"])],
)
def test_junit_fails_what_failed_or_regressed(commands, name, failed):
    cases = [case for suite in JUnitXml.fromstring(commands(name, "junit").encode()) for case in suite]
    assert [case.name for case in cases if any(isinstance(result, Failure) for result in case.result)] == failed


def test_metrics_have_the_times_and_counters(commands, bench):
    assert 'mr3ctl_query_duration_ratio{run="after",query="2"} 10\n' in commands("compare", "openmetrics")
    assert ',query="1"} 3 1767492000\n' in commands("history", "openmetrics")
    bench.answers["select a"] = row_of(1, log=HIVE_LOG)
    metrics = bench.run(*bench.queries("select a"), "--output", "openmetrics").stdout
    assert 'mr3ctl_query_read_bytes{run="out",query="1"} 8113199\n' in metrics
    promtool("check", "metrics", input=metrics)


def test_a_pass_that_timed_out_counts_in_the_spread_and_notices_name_their_queries(tmp_path):
    report = as_json("report", write_times(tmp_path / "run", [[0.1, 0.3, 0.2], [0.1, "timeout", 0.1]]))
    assert report["statements"][0]["median"] == 0.2
    assert report["statements"][1]["max"] == 1 and report["statements"][1]["deviation"] > 0.5
    assert report["notices"][0]["text"].endswith("They lack query 2.")


def test_two_formats_of_one_scale_are_like_for_like_and_are_ranked(tmp_path):
    for name, seconds in ("orc", 20), ("parquet", 10):
        dataset = {"database": name, "scale": 1, "generated": f"scale 1, {name}, zstd, flat"}
        write_times(tmp_path / name, [[seconds] * 3] * 4, dataset=dataset)
    text = mr3ctl("tpcds", "compare", "orc", "parquet", "--notes", "My words.", cwd=tmp_path).stdout
    assert text.startswith("parquet is faster: orc takes 2.00 times as long.\n") and "!!" not in text
    assert "My words." in text
