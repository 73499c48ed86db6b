"""Spark and Trino give the same answers at scale 10, for which none are published. Runs stay in build/agreement/."""

import shutil

from support.harness.engines import count_answers, run_on
from support.harness.product import BUILD
from support.servers.sandbox import private_sandbox

OUT = BUILD / "agreement"
DATA = ("--scale", 10, "--flat", "--format", "parquet")


def test_they_agree_on_every_answer_that_is_comparable():
    shutil.rmtree(OUT, ignore_errors=True)
    with private_sandbox("--with", "spark,trino", "--open-metastore") as sandbox:
        sandbox.mr3ctl("tpcds", "gen", *DATA, timeout=1800)
        outs = [run_on(sandbox, engine, OUT / engine, *DATA) for engine in ("spark", "trino")]
        answers = count_answers(sandbox, *outs)
    print(answers)
    assert answers["changed"] == 0 and answers["same"] + answers["close"] >= 75  # the rest are not comparable
