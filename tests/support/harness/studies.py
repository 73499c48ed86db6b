"""Study files, made-up nights of runs, and the operation log of a real Hive."""

import json
import random
from datetime import UTC, datetime, timedelta

import yaml

from support.harness.made_up_runs import write_large_run, write_times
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


def write_full_nights(folder, nights, passes):
    """Runs as large as real ones. In the course of them, ten queries become slower."""
    chance = random.Random(1)
    record = json.loads((write_large_run(folder / "model", 103, passes) / "run.json").read_text())
    (folder / "model/run.json").unlink()
    executions = record.pop("executions")
    record["server_settings"] = {f"hive.some.setting.of.the.server.{n}": "false" for n in range(1000)}
    counters = {
        "bytes_read": 8113199,
        "files_read": 1823,
        "rows_read": 315534,
        "shuffle_bytes": 91636,
        "spill_bytes": 0,
    }
    slower_from = {str(query): chance.randrange(nights) for query in range(1, 103, 11)}
    for night in range(nights):
        started = datetime(2024, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
        head = record | {"started": started.strftime("%Y-%m-%dT%H:%M:%SZ"), "tags": {"commit": f"{night:07x}"}}
        lines = []
        for one in executions:
            factor = chance.gauss(1.4 if night >= slower_from.get(one["name"], nights) else 1, 0.03)
            more = {"seconds": round(one["seconds"] * factor, 6), "started_at": head["started"], "counters": counters}
            lines.append(json.dumps(one | more, separators=(",", ":")))
        text = json.dumps(head, indent=1).removesuffix("\n}") + ',\n "executions": [\n  ' + ",\n  ".join(lines)
        (folder / f"night-{night}").mkdir()
        (folder / f"night-{night}/run.json").write_text(text + "\n ]\n}\n")
    return folder
