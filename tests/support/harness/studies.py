"""Study files, made-up nights of runs, and the operation log of a real Hive."""

import json
from datetime import UTC, datetime, timedelta

import yaml

from support.harness.made_up_runs import write_times
from support.harness.product import FIXTURES, mr3ctl

# Query 3 at scale 0.1 on Hive 4.0.1, from the table of vertices on.
HIVE_LOG = (FIXTURES / "hive-operation.log").read_text().splitlines()


def write_study(path, **sections):
    path.write_text(yaml.safe_dump(sections, sort_keys=False))
    return path


def as_json(*arguments, **options):
    return json.loads(mr3ctl("tpcds", *arguments, "--json", **options).stdout)


def write_nights(folder, *queries, **head):
    """A run for each night. Each query is a list with its seconds in each of them, or else failed, timeout or wrong."""
    for night, times in enumerate(zip(*queries, strict=True)):
        started = datetime(2026, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
        facts = {"started": started.strftime("%Y-%m-%dT%H:%M:%SZ"), "tags": {"commit": f"c{night}"}, **head}
        write_times(folder / f"night-{night}", [[seconds] for seconds in times], **facts)
    return folder
