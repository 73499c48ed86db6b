"""Running the same statements on a sandbox's several engines."""

import json
from collections import Counter

HOURS = 4 * 3600


def run_on(sandbox, engine, out, *flags):
    print(sandbox.mr3ctl("tpcds", "run", "--engine", engine, "--session", "--out", out, *flags, timeout=HOURS).stdout)
    return out


def count_answers(sandbox, first, second):
    """How many of the second run's answers are the same as the first's, close, not comparable and changed."""
    flags = ["--json", "--out", f"{second}-compared"]
    statements = json.loads(sandbox.mr3ctl("tpcds", "compare", first, second, *flags).stdout)["statements"]
    return Counter(statement["runs"][1]["answer"] for statement in statements)
