"""Results of any size, with made-up times, for tests and benchmarks of `tpcds report` and `compare`."""

import json
import random


def _executions(queries, passes, chance, fails):
    start = 0.0
    for run in range(1, passes + 1):
        for query in range(1, queries + 1):
            seconds = round((1 + query % 40) * chance.uniform(0.95, 1.05), 6)
            place = {"file": f"query{query}.sql", "statement": 1, "name": str(query), "run": run, "repeat": 1}
            parts = {"connect": 0.02, "compile": 0.25, "execute": round(seconds - 0.3, 6), "fetch": 0.05}
            outcome = {"status": "success", "digest": f"{query:016x}", "empty": False, "rows": 100}
            query_id = f"hive_{chance.getrandbits(192):048x}"
            if fails:
                outcome = {"status": "failed", "error": f"Vertex failed in {query_id}", "rows": 0}
            times = {"start": round(start, 6), "seconds": seconds, **parts}
            yield {**place, "stream": 0, **times, "query_id": query_id, "tasks": 12, "retries": 0, **outcome}
            start += seconds


def _head(passes, **plan):
    plan = {"runs": passes, "repeats": 1, "warmups": 0, "session": False, "streams": 0, "order": "listed", **plan}
    head = {"kind": "mr3ctl-run", "version": 1, "finished": True, "plan": plan, "settings": {}}
    return head | {"server": {"name": "Made up", "version": "1"}, "dataset": {"database": "made_up", "scale": 1}}


def _statements(queries):
    return ({"name": str(n), "file": f"query{n}.sql", "hash": f"{n:016x}"} for n in range(1, queries + 1))


def _outcome(time):
    if time in ("failed", "timeout"):
        return {"status": time, "seconds": 1}
    result = {"status": "success", "digest": "0" * 16, "rows": 1}
    return result | ({"seconds": 10, "validation": "wrong"} if time == "wrong" else {"seconds": time})


def write_times(folder, *variants, plan=None, **head):
    """A run with these times: for each query, a list with its seconds in each pass, or else failed, timeout or wrong.
    Several such lists make a sweep of k=0,1 and so on."""
    queries, passes = len(variants[0]), len(variants[0][0])
    sweep = {"sweep": {"key": "k", "values": [str(n) for n in range(len(variants))]}} if len(variants) > 1 else {}
    executions = [
        {"file": f"query{query}.sql", "name": str(query), "run": index + 1, **_outcome(seconds[index])}
        | ({"variant": str(variant)} if sweep else {})
        for index in range(passes)
        for variant, times in enumerate(variants)
        for query, seconds in enumerate(times, 1)
    ]
    record = _head(passes, **sweep, **(plan or {})) | head
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(
        json.dumps(record | {"statements": [*_statements(queries)], "executions": executions})
    )
    return folder


def write_run(folder, queries, passes, seed=0, fails=False):
    """A finished run in which each query ran `passes` times. It is written piece by piece, so that we stay small."""
    folder.mkdir(parents=True)
    head = _head(passes) | {"settings": {"seed": str(seed)}}
    lists = {
        "statements": _statements(queries),
        "executions": _executions(queries, passes, random.Random(seed), fails),
    }
    with open(folder / "run.json", "w") as file:
        file.write(json.dumps(head)[:-1])
        for name, items in lists.items():
            file.write(f',\n"{name}": [')
            file.writelines(f"{',' * (i > 0)}\n{json.dumps(item, indent=1)}" for i, item in enumerate(items))
            file.write("]")
        file.write("}")
    return folder


def write_large_run(folder, queries, passes, seed=0):
    """The same run in mr3ctl's own layout, with one execution to a line, which it reads in little memory."""
    folder.mkdir(parents=True)
    head = _head(passes) | {"settings": {"seed": str(seed)}, "statements": [*_statements(queries)]}
    executions = _executions(queries, passes, random.Random(seed), fails=False)
    with open(folder / "run.json", "w") as file:
        file.write(json.dumps(head, indent=1).removesuffix("\n}") + ',\n "executions": [')
        file.writelines(f"{',' * (i > 0)}\n  {json.dumps(item)}" for i, item in enumerate(executions))
        file.write("\n ]\n}\n")
    return folder
