"""Which statements get the cure for filters on char columns, on a mock of the engines that need it.

Those engines need Java 8, so tests/long/test_formats.py has the real ones. The mock's plans have the shape of theirs.
"""

import re

import pytest
from support.harness.product import mr3ctl
from support.harness.runs import column, read_record, row_of, write_queries
from support.mocks.hive import Answer, MockHive

SPARK, HIVE = ("Spark SQL", "3.2.2"), ("Apache Hive", "3.1.3")
KEYS = {SPARK: "spark.sql.legacy.charVarcharAsString", HIVE: "hive.optimize.index.filter"}
CURES = {SPARK: "true", HIVE: "false"}
# Each table's column, and its format if mr3ctl wrote it.
TABLES = {
    "orc": ("char(50)", "orc"),
    "parquet": ("char(50)", "parquet"),
    "text": ("char(50)", "textfile"),
    "sales": ("int", "orc"),
    "padded": ("char(5)", None),
    "lookup": ("varchar(5)", None),
}
PAIRS = [("name", "string"), ("value", "string")]


class Engine(MockHive):
    """`cured` has the statements that ran with the cure, and `uncured` the others. Each has the word `from`."""

    def __init__(self, product):
        super().__init__(self.answer, product=product)
        self.key, self.cured, self.uncured, self.refuses = KEYS[product], [], [], ()

    def OpenSession(self, request, message):
        self.has_cure = False
        return super().OpenSession(request, message)

    def plan(self, sql):
        target, _, sources = sql.partition(" from ")
        tables = [word for word in re.findall(r"\w+", sources) if word in TABLES]
        if self.product == HIVE:
            return ",".join(f'{{"tablename":"d@{table}"}}' for table in tables)
        lines = [f"Database: d\nTable: {table}" for table in re.findall(r"into (\w+)", target)]
        if "view" in sources:
            lines.append("+- View (`d`.`view`, [c#1])")
        if "stale_view" in sources or ("where" in sources and not self.has_cure):
            lines.append("+- Filter (c#1 = rpad(Women, 50,  ))")
        lines += [f":- SubqueryAlias spark_catalog.d.{table}\n:  +- Relation d.{table}[c#1] orc" for table in tables]
        return "\n".join(lines)

    def answer(self, sql):
        kind, file_format = TABLES.get(sql.rstrip("`").rpartition("`")[2], (None, None))
        if sql.startswith(self.refuses):
            return Answer(compile_error="not allowed")
        if sql.startswith(f"set {self.key}="):
            self.has_cure = sql.endswith(CURES[self.product])
        elif sql.replace("`", "") == f"set {self.key}":
            value = str(self.has_cure == (self.product == SPARK)).lower()
            return (
                Answer(PAIRS, [(self.key, value)]) if self.product == SPARK else row_of(f"{self.key}={value}", "string")
            )
        elif sql.startswith("explain"):
            return row_of(self.plan(sql), "string")
        elif sql.startswith("show tblproperties"):
            return Answer(PAIRS, [("mr3ctl.dataset", f"scale 1, {file_format}, zlib, flat")] if file_format else [])
        elif sql.startswith("describe"):
            return Answer(PAIRS, [("c", kind)])
        elif " from " in sql:
            (self.cured if self.has_cure else self.uncured).append(sql)
            return row_of(1)
        return None

    def sql(self, *statements, status=0):
        return mr3ctl("sql", "--url", self.url, "-e", ";".join(statements), status=status)

    def run(self, folder, *scripts, flags=(), status=0):
        queries = ["--query-dir", write_queries(folder / "queries", *scripts), "--database", "d", "--session"]
        return mr3ctl("tpcds", "run", "--url", self.url, *queries, *flags, "--out", folder / "out", status=status)


def reading(*sources):
    return [f"select c from {source}" for source in sources]


@pytest.mark.parametrize(
    ("product", "cured", "uncured"),
    [
        (SPARK, ["orc", "parquet, lookup, text", "view of orc where c"], ["padded", "sales, padded", "text"]),
        (HIVE, ["parquet", "parquet, padded", "orc, parquet"], ["orc", "padded", "text"]),
    ],
)
def test_only_statements_that_need_the_cure_get_it(tmp_path, product, cured, uncured):
    script = [statement for pair in zip(reading(*cured), reading(*uncured), strict=True) for statement in pair]
    with Engine(product) as engine:
        engine.sql(*script)
        engine.run(tmp_path, "use d", *script)
    assert (engine.cured, engine.uncured) == (reading(*cured) * 2, reading(*uncured) * 2)
    assert read_record(tmp_path / "out")["settings"][engine.key] == "per statement"


@pytest.mark.parametrize(
    "statement", [*reading("orc, padded", "stale_view of orc"), "insert into padded select c from orc"]
)
def test_spark_runs_nothing_that_would_lose_rows_either_way(tmp_path, statement):
    with Engine(SPARK) as engine:
        assert "would lose rows" in engine.sql(statement, status=1).stderr
        assert "would lose rows" in engine.run(tmp_path, statement, status=2).stderr
    assert not engine.cured and not engine.uncured


def test_a_mix_that_a_run_cannot_foresee_fails_its_statement(tmp_path):
    with Engine(SPARK) as engine:
        engine.run(tmp_path, "create table t (n int)", *reading("orc, padded", "orc"), status=1)
    assert column(tmp_path / "out", "status") == ["success", "failed", "success"]
    assert (engine.cured, engine.uncured) == (reading("orc"), [])


def test_init_and_a_padded_table_are_kept_apart_in_a_run(tmp_path):
    view = "create temporary view v as select c from orc"
    (tmp_path / "init.sql").write_text(view)
    with Engine(SPARK) as engine:
        engine.run(tmp_path, *reading("padded", "orc", "padded"), flags=["--init", tmp_path / "init.sql", "--no-plans"])
    assert (engine.cured, engine.uncured) == ([view, view, *reading("orc")], reading("padded", "padded"))


def test_a_session_that_has_the_cure_is_left_alone():
    with Engine(SPARK) as engine:
        engine.sql(f"set {engine.key}=true", *reading("orc, padded", "padded"))
    assert engine.cured == reading("orc, padded", "padded")


def test_a_run_whose_queries_all_bear_the_cure_asks_nothing_between_them(tmp_path):
    with Engine(SPARK) as engine:
        engine.run(tmp_path, *reading("orc", "sales"), flags=["-n", 2, "--no-plans"])
    assert engine.cured == reading("orc", "sales") * 2
    assert sum(sql.startswith("explain") for sql in engine.statements) == 2
    assert read_record(tmp_path / "out")["settings"][engine.key] == "true"


def test_a_server_that_refuses_to_explain_or_to_be_cured_loses_no_rows():
    with Engine(HIVE) as engine:
        engine.refuses = ("explain",)
        engine.sql(*reading("parquet"))
        engine.refuses = (f"set {engine.key}=",)
        assert "would lose rows" in engine.sql(*reading("parquet"), status=2).stderr
    assert (engine.cured, engine.uncured) == (reading("parquet"), [])


@pytest.mark.parametrize("product", [("Spark SQL", "3.0.3"), ("Spark SQL", "3.4.0"), ("Apache Hive", "4.0.0")])
def test_other_engines_are_sent_nothing_more(product):
    with MockHive(product=product) as mock:
        mr3ctl("sql", "--url", mock.url, "-e", "select c from orc")
    assert mock.statements == ["select c from orc"]
