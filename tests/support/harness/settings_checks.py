"""Checks that settings and variables reach a real server whole, for each server that the tests can start."""

import json
import random

from support.harness.product import mr3ctl
from support.harness.runs import read_record, write_queries

AWKWARD = [
    "/x/out--v2",
    "-Xmx2g --add-opens=java.base/java.lang=ALL-UNNAMED",
    "a;b;",
    "/landing/* c */ /*",
    "it's --not",
    'say "--" `so`',
    "  both\tends ",
    "\n\n# one\r\n-- two\n\n three\n",
    "Zoë 日本 ---",
    "{d 1} ? $ %41",
    "",
]


def awkward_values(count=12):
    """Those above, and some that are drawn from the characters at risk. None has both kinds of quote."""
    draw = random.Random(15)
    parts = ["-", "--", ";", "'", "/*", "*/", "\n", "\r", " ", "\t", "#", "=", "`", "é", "a", "$", "}"]
    return AWKWARD + ["".join(draw.choices(parts, k=draw.randint(1, 12))) for _ in range(count)]


def as_hex(reference, value):
    """An expression that shows the bytes which the server has for a variable or setting."""
    quote = '"' if "'" in value else "'"
    return f"hex({quote}${{{reference}}}{quote})"


def check_values_arrive_whole(url):
    flags, columns, expected = [], [], []
    for number, value in enumerate(awkward_values()):
        flags += ["--hivevar", f"v{number}={value}", "--hiveconf", f"my.key{number}={value}"]
        columns += [as_hex(f"v{number}", value), as_hex(f"hiveconf:my.key{number}", value)]
        expected += [value] * 2
    select = "select " + ", ".join(f"{column} as c{number}" for number, column in enumerate(columns))
    (row,) = json.loads(mr3ctl("sql", "--url", url, *flags, "--json", "-e", select).stdout)
    assert [bytes.fromhex(value).decode() for value in row.values()] == expected


def check_a_run_records_what_arrived(url, folder):
    flags = ["--hivevar", "a=1--2;", "--hivevar", "b=${a} 3", "--sweep", "my.swept=x--1,y;2", "--query-dir"]
    known = "select '${b}', '${hiveconf:my.swept}', '${system:java.version}'"
    mr3ctl("tpcds", "run", "--url", url, *flags, write_queries(folder / "known", known), "--out", folder / "out")
    record = read_record(folder / "out")
    assert record["settings"]["hivevar:b"] == "1--2; 3"
    assert record["variant_settings"] == [{"my.swept": "x--1"}, {"my.swept": "y;2"}]
    rows = sorted(path.read_text().splitlines()[1].split("\t")[:2] for path in (folder / "out" / "rows").iterdir())
    assert rows == [["1--2; 3", "x--1"], ["1--2; 3", "y;2"]]
    for name in "start", "env:NO_SUCH":
        queries = write_queries(folder / "unknown", f"select '${{{name}}}'")
        assert f"it uses ${{{name}}}" in mr3ctl("tpcds", "run", "--url", url, *flags, queries, status=2).stderr
