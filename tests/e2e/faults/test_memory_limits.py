"""`tpcds gen`, `dsdgen` and `tpcds run` under ulimit. A unit test covers the limits of control groups."""

import os
import resource

import pytest
from support.harness.generating import GEN, PARTITIONED, verify
from support.harness.product import MR3CTL, ROOT, make, mr3ctl

SALES = ("--scale", 1, "--flat", "--tables", "web_sales,web_returns,customer,item", "--location", "null://")


@pytest.fixture(scope="module")
def limited():
    """Runs mr3ctl under limits in megabytes. Sanitizers reserve terabytes, so their checks use the plain build here."""
    program = MR3CTL
    if "MR3CTL_TEST_RUNTIME" in os.environ:
        make("SANITIZE=", "CFLAGS=-O2", "all", build=ROOT / "build/plain")
        program = ROOT / "build/plain/mr3ctl"

    def run(limits, *arguments, **options):
        def apply():
            for kind, megabytes in limits.items():
                resource.setrlimit(kind, (megabytes << 20, megabytes << 20))

        return mr3ctl(*arguments, executable=program, preexec_fn=apply, **options)

    return run


@pytest.mark.parametrize(("format_", "compression"), [("orc", "zstd"), ("orc", "zlib"), ("parquet", "snappy")])
def test_running_out_is_an_error(limited, format_, compression):
    command = (*GEN, *SALES, "--format", format_, "--compression", compression, "--threads", 4)
    runs = [limited({resource.RLIMIT_DATA: size}, *command, status=None) for size in range(6, 60, 7)]
    assert all(run.returncode == 0 or (run.returncode == 1 and "out of memory" in run.stderr) for run in runs)
    assert runs[0].returncode == 1


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA], ids=["ulimit-v", "ulimit-d"])
def test_the_default_threads_fit_the_limit(limited, kind, tmp_path):
    assert "Using 1 thread," in limited({kind: 585}, *GEN, *SALES, "--verbose").stderr
    dsdgen = ("tpcds", "dsdgen", "-table", "reason", "-verbose")
    assert "Using 1 thread," in limited({kind: 585}, *dsdgen, cwd=tmp_path).stderr


def test_the_work_is_done_where_no_thread_can_start(limited, tmp_path):
    huge_stacks = {resource.RLIMIT_STACK: 4096, resource.RLIMIT_AS: 2048}
    limited(huge_stacks, *GEN, *PARTITIONED, "--threads", 4, "--location", tmp_path)
    verify(tmp_path)


def test_streams_do_not_take_turns_for_want_of_threads(limited, bench):
    few_stacks = {resource.RLIMIT_STACK: 1024, resource.RLIMIT_AS: 8192}
    result = limited(few_stacks, *bench.command(*bench.queries("select q"), "--streams", 20), status=1)
    assert "--streams 20: only" in result.stderr and not bench.mock.sessions
