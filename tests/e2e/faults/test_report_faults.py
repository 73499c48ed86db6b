"""tpcds report and tpcds compare. They talk to no server, so none can hang or die."""

import os

import pytest
from support.harness.faults import Background, at_once, full_disk, into_closed_pipe, into_full_disk, read_only
from support.harness.made_up_runs import write_run
from support.harness.product import mr3ctl


@pytest.fixture(params=["report", "compare"])
def job(request, tmp_path):
    """The command, the page that it has written once, and that page's text."""
    run = write_run(tmp_path / "run", queries=20, passes=2)
    out = run if request.param == "report" else tmp_path / "both"
    command = ["tpcds", request.param, run, *([] if out == run else [run, "--out", out])]
    mr3ctl(*command)
    return command, out / "report.html", (out / "report.html").read_text()


def test_a_page_that_cannot_be_written_leaves_the_old_one_and_the_figures_are_shown(job):
    command, page, text = job
    before = sorted(page.parent.iterdir())
    full = mr3ctl(*command, env=full_disk(page.parent, len(text) // 2), status=1)
    with read_only(page.parent) as options:
        locked = mr3ctl(*command, status=1, **options)
    assert "No space left" in full.stderr and "Permission denied" in locked.stderr
    assert full.stdout == locked.stdout == mr3ctl(*command).stdout
    assert page.read_text() == text and sorted(page.parent.iterdir()) == before


def test_lost_output_is_an_error_and_the_page_is_still_written(job):
    command, page, text = job
    for lose_output in into_closed_pipe, into_full_disk:
        page.unlink()
        lose_output(*command)
        assert page.read_text() == text


def test_copies_at_once_leave_one_whole_page(job):
    command, page, text = job
    page.unlink()
    assert [result.returncode for result in at_once(*[command] * 4)] == [0] * 4
    assert page.read_text() == text


@pytest.mark.parametrize("end", [Background.kill, Background.interrupt])
def test_a_kill_or_ctrl_c_leaves_the_old_page(job, tmp_path, end):
    command, page, text = job
    journal = tmp_path / "run" / "journal.jsonl"
    os.mkfifo(journal)
    with Background(*command) as run, open(journal, "w"):  # which opens once the command is reading
        assert end(run).stdout == ""
    assert page.read_text() == text
    journal.unlink()
    mr3ctl(*command)
