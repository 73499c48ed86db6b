"""Faults of `tpcds gen --on`, with scripts for kubectl and mapred.

On Kubernetes nothing is written on this machine, so its disk cannot matter. The shards are plain `tpcds gen`."""

import pytest
from support.harness.faults import Background, full_disk, into_closed_pipe, read_only
from support.harness.launching import MockKubectl, ended_job, ended_pod, gen, launch_options, mock_yarn, waiting_pod
from support.harness.product import mr3ctl
from support.harness.stack import write_config

HANG = "touch hanging; exec sleep 600"


class TestKubernetes:
    ON = ("tpcds", "gen", "--on", "kubernetes")

    @pytest.fixture
    def kubectl(self, tmp_path):
        write_config(tmp_path)
        return MockKubectl(tmp_path)

    @pytest.mark.parametrize(
        ("question", "reply", "status", "words", "secret_stays"),
        [
            ("job", ended_job("Failed"), 3, "the Metastore is down", False),
            ("job", {"status": {"active": 1}}, 2, "make image", False),
            ("apply", "grep -q Job applied && echo 'quota exceeded' >&2 && exit 1; true", 1, "quota exceeded", False),
            ("job", "true", 1, "was deleted", True),
            ("job", "echo 'Unable to connect to the server: EOF' >&2; exit 1", 3, "To look:  kubectl", True),
        ],
    )
    def test_a_run_that_ends_badly_says_why(self, kubectl, tmp_path, question, reply, status, words, secret_stays):
        kubectl.answer("Failed", ended_pod(3, "the Metastore is down"))
        kubectl.answer("Pending", waiting_pod("ImagePullBackOff", "not found"))
        kubectl.answer(question, reply)
        result = gen(tmp_path, "kubernetes", "--verbose", status=status)
        assert words in result.stderr and result.stdout == ""
        assert "awesomesecret" not in kubectl.calls() + result.stderr
        assert ("secrets" not in kubectl.calls()) == secret_stays

    @pytest.mark.parametrize("stop", [Background.kill, Background.interrupt])
    def test_a_second_copy_takes_the_watch_over_unless_its_flags_differ(self, kubectl, tmp_path, stop):
        kubectl.answer("job", HANG, once=True)
        with Background(*self.ON, **launch_options(tmp_path)) as run:
            run.wait_for(tmp_path / "hanging")
            stopped = stop(run)
        assert stop is Background.kill or "delete jobs,secrets --selector=mr3ctl-gen=tpcds-" in stopped.stderr
        kubectl.answer("jobs", kubectl.applied()[-1])
        assert "with other flags" in gen(tmp_path, "kubernetes", "--shards", 7, status=2).stderr
        assert "Watching the running Job" in gen(tmp_path, "kubernetes").stderr
        jobs = [item["metadata"]["name"] for item in kubectl.applied() if item["kind"] == "Job"]
        assert [name.split("-")[-1] for name in jobs] == ["prepare", "write", "load"]

    def test_a_closed_pipe_comes_after_the_work(self, kubectl, tmp_path):
        into_closed_pipe(*self.ON, **launch_options(tmp_path))
        assert kubectl.calls().splitlines()[-1].startswith("delete jobs,secrets")


class TestYarn:
    @pytest.fixture
    def command(self, tmp_path):
        with mock_yarn(tmp_path) as flags:
            yield ["tpcds", "gen", "--on", "yarn", *flags]

    @pytest.mark.parametrize("stop", [Background.kill, Background.interrupt])
    def test_a_stopped_run_leaves_no_mapred_and_the_next_finishes(self, command, tmp_path, stop):
        with Background(*command, **launch_options(tmp_path, {"HANG": 1})) as run:
            run.wait_for("Started job")
            stopped = stop(run)
        assert stop is Background.kill or "mapred job -kill job_17_0001" in stopped.stderr
        assert "Wrote" in mr3ctl(*command, **launch_options(tmp_path)).stdout

    def test_a_program_that_does_not_start_on_the_nodes_is_named(self, command, tmp_path):
        failure = mr3ctl(*command, status=1, **launch_options(tmp_path, {"BEFORE": "rm bin/mr3ctl"}))
        assert "make portable" in failure.stderr

    def test_a_full_or_read_only_temporary_folder_submits_nothing(self, command, tmp_path):
        full = mr3ctl(*command, status=1, **launch_options(tmp_path, full_disk(tmp_path)))
        with read_only(tmp_path) as options:
            refused = mr3ctl(*command, status=1, **launch_options(tmp_path), **options)
        assert "No space" in full.stderr and "Permission denied" in refused.stderr
        assert "Started job" not in full.stderr + refused.stderr
