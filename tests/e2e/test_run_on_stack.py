"""What a run records of the stack that it is on."""

import json

from support.harness.product import mr3ctl
from support.harness.runs import STACK_SETTINGS, read_record
from support.harness.stack import generate, read_site


def test_the_record_has_what_the_stack_gave_hiveserver2(bench, tmp_path):
    images = {"docker.image": "r.invalid/hive:1", "docker.containerWorkerImage": "r.invalid/worker:1"}
    workers = {"worker.numMaxWorkers": 7, "worker.workerCores": 2.5, "worker.workerMemoryInMb": 20480}
    objects = generate(tmp_path / "stack", images, workers)
    bench.has_settings(read_site(objects["ConfigMap/hivemr3-conf-configmap"]["data"]["hive-site.xml"]))
    result = bench.run(*bench.queries("select 1"))
    assert read_record(tmp_path / "out")["stack"] == {
        "image": "r.invalid/hive:1",
        "worker_image": "r.invalid/worker:1",
        "workers": 7,
        "worker_cores": 2.5,
        "worker_memory_mb": 20480,
    }
    line = "Stack: r.invalid/hive:1, with up to 7 workers of 2.5 cores and 20480 MiB, from r.invalid/worker:1\n"
    assert line in result.stdout and line in mr3ctl("tpcds", "report", tmp_path / "out").stdout


def test_a_comparison_shows_what_differs_and_a_resume_refuses_it(bench, tmp_path):
    queries = bench.queries("select 1")
    bench.run(*queries, out="plain")
    bench.has_settings(STACK_SETTINGS)
    bench.run(*queries, out="small")
    bench.has_settings(STACK_SETTINGS | {"mr3ctl.stack.worker.count": 6})
    bench.run(*queries, out="large")
    assert "other images or workers (workers)" in bench.run(*queries, "--resume", out="small", status=2).stderr

    def differences(*runs):
        comparison = json.loads(mr3ctl("tpcds", "compare", *runs, "--json", cwd=tmp_path).stdout)
        return {setting["key"]: setting["values"] for setting in comparison["settings"]}

    workers = [f"up to {count} workers of 1.5 cores and 8192 MiB" for count in (3, 6)]
    assert differences("small", "large") == {"workers": workers}
    assert differences("plain", "small")["image"] == [None, "r.invalid/hive:1"]
    assert "stack" not in read_record(tmp_path / "plain")
