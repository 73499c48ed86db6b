"""No secret reaches a record, a page, a plan, a message, the history or a command line. Each one here says "hush"."""

import json

import pytest
from support.harness.product import mr3ctl
from support.harness.runs import read_record, write_queries
from support.harness.terminal import Terminal
from support.mocks.hive import Answer

SETTINGS = {
    "hive.server2.authentication.ldap.bindpw": "hush1",
    "fs.azure.sas.data.account.blob.core.windows.net": "hush2",
    "fs.azure.account.key.account.dfs.core.windows.net": "hush3",
    "fs.s3a.encryption.key": "hush4",
    "hive.vendor.api.key": "hush5",
    "hive.source": "jdbc:oracle:thin:scott/hush6@db.invalid:1521:orcl",
    "my.place": "s3a://KEY:hush/7@bucket",
    "my.options": "-Djavax.net.ssl.trustStorePassword=hush8",
}
ASSIGNMENTS = [f"{key}={value}" for key, value in SETTINGS.items()]


def published(result, folder):
    return result.stdout + result.stderr + "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("source", ["the server", "--hiveconf", "--init", "--url"])
def test_a_run_keeps_no_secret_from_any_source(bench, tmp_path, source):
    flags = []
    if source == "the server":
        bench.answers["set -v"] = Answer([("set", "string")], [(text,) for text in [*ASSIGNMENTS, "hive.plain=1"]])
    elif source == "--hiveconf":
        flags = [f"--hiveconf={text}" for text in ASSIGNMENTS]
    elif source == "--init":
        (tmp_path / "init.sql").write_text("".join(f"set {text};\n" for text in ASSIGNMENTS))
        flags = ["--init", "init.sql"]
    else:
        bench.mock.url += "?" + ";".join(ASSIGNMENTS) + "#place=s3a://KEY:hush@bucket"
    result = bench.run(*bench.queries("select q"), *flags, "--verbose", "--json")
    assert "hush" not in published(result, tmp_path / "out")
    assert "hive.vendor.api.key" in (tmp_path / "out" / "run.json").read_text()


def test_the_secrets_of_an_older_record_reach_no_new_page(bench, tmp_path):
    bench.run(*bench.queries("select q"))
    record = read_record(tmp_path / "out")
    record["settings"] |= SETTINGS
    record["server_settings"] |= SETTINGS
    record["command"] += "".join(f" --hiveconf '{text}'" for text in ASSIGNMENTS)
    record["executions"][0] |= {"status": "failed", "error": "no such login: hush5"}
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "run.json").write_text(json.dumps(record))

    result = mr3ctl("tpcds", "compare", "out", "old", "--out", "new", "--json", cwd=tmp_path, status=None)
    assert "hive.vendor.api.key" in result.stdout and "hush" not in published(result, tmp_path / "new")
    result = mr3ctl("tpcds", "report", "old", "--json", cwd=tmp_path, status=None)
    assert "no such login" in result.stdout
    assert "hush" not in result.stdout + result.stderr + (tmp_path / "old" / "report.html").read_text()


def test_hives_errors_and_plans_give_no_secret_back(sandbox, database, tmp_path):
    sandbox.query(
        f"CREATE EXTERNAL TABLE {database}.t (a string) TBLPROPERTIES ('hive.sql.dbcp.password'='hush1')",
    )
    queries = write_queries(
        tmp_path / "queries",
        "select * from t where a = '${db_password}'",
        "select ${db_password} from t",
        "alter table t set tblproperties ('my.api.key'='hush-3' 'hush-3')",
    )
    flags = ["--database", database, "--query-dir", queries, "--hivevar", "db_password=hush2", "--explain", "--verbose"]
    result = sandbox.mr3ctl("tpcds", "run", *flags, "--out", tmp_path / "out", status=1)
    assert "***" in (tmp_path / "out" / "plans" / "1.txt").read_text()
    assert all("***" in execution["error"] for execution in read_record(tmp_path / "out")["executions"][1:])
    assert "hush" not in published(result, tmp_path / "out")


def test_hive_gives_back_no_piece_of_a_secret(sandbox, database, tmp_path):
    sandbox.query(f"CREATE EXTERNAL TABLE {database}.t (a string)")
    queries = write_queries(
        tmp_path / "queries",
        "select * from t where a = upper('${sk}')",
        "select * from t where a = ${sk}",
        "select cast(a as ${sk}) from t",
    )
    flags = ["--database", database, "--query-dir", queries, "--explain", "--out", tmp_path / "out"]
    flags += ["--hivevar", "sk=hush1/hush2+hush3", "--hiveconf", "fs.s3a.secret.key=${sk}"]
    result = sandbox.mr3ctl("tpcds", "run", *flags, status=1)
    assert "***" in (tmp_path / "out" / "plans" / "1.txt").read_text()
    assert all("***" in execution["error"] for execution in read_record(tmp_path / "out")["executions"][1:])
    assert "hush" not in published(result, tmp_path / "out").lower()


USES = [
    "set fs.s3a.secret.key=${sk}",
    "set hivevar:between=${hivevar:sk}; set vendor.service.key=${between}",
    "set my.place=s3a://KEY:${sk}@bucket",
    "alter table t set tblproperties ('hive.sql.dbcp.password'='${sk}')",
]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("place", ["--init", "a query file"])
def test_a_variable_that_goes_into_a_secret_is_one(bench, tmp_path, use, place):
    query = "set hive.skewjoin.key=${n}; select q where passenger_count = ${n}"
    flags = ["--hivevar", "sk=hush-now", "--hivevar", "n=4711"]
    if place == "--init":
        (tmp_path / "init.sql").write_text(use)
        flags += ["--init", "init.sql"]
    else:
        query = f"{use}; {query}"
    result = bench.run(*bench.queries(query), *flags, "--verbose", "--json")
    assert "hush" not in published(result, tmp_path / "out")
    settings = read_record(tmp_path / "out")["settings"]
    assert (settings["hivevar:sk"], settings["hivevar:n"]) == ("***", "4711")


def test_such_a_variable_cannot_be_swept(bench):
    result = bench.run(*bench.queries(f"{USES[0]}; select q"), "--sweep", "hivevar:sk=hush1,hush2", status=2)
    assert "hivevar:sk goes into a secret" in result.stderr and "hush" not in result.stderr


def test_the_history_keeps_no_secret(bench, tmp_path):
    with Terminal("--url", bench.mock.url, env={"XDG_STATE_HOME": tmp_path}) as terminal:
        for statement in [*(f"set {text}" for text in ASSIGNMENTS), "select passenger_count from trips"]:
            terminal.type(f"{statement};\n")
        terminal.leave()
    history = (tmp_path / "mr3ctl" / "sql-history").read_text()
    assert "passenger_count" in history and "hush" not in history


def yarn_job(tmp_path, setting, status):
    flags = ["--on", "yarn", "--location", "hdfs://nn.invalid/t", "--dry-run", "--job-conf", setting]
    return mr3ctl("tpcds", "gen", "--scale", 1, "--no-load", *flags, cwd=tmp_path, status=status)


@pytest.mark.parametrize("setting", ASSIGNMENTS)
def test_no_secret_goes_on_a_command_line(tmp_path, setting):
    result = yarn_job(tmp_path, setting, status=2)
    assert "credential provider" in result.stderr and "hush" not in result.stdout + result.stderr


def test_the_place_of_a_credential_provider_may(tmp_path):
    setting = "hadoop.security.credential.provider.path=jceks://hdfs@nn.invalid/keys.jceks"
    assert setting in yarn_job(tmp_path, setting, status=0).stdout


@pytest.mark.parametrize(
    "command",
    [
        ["sql", "--hiveconf", "s3a://KEY:hush@bucket"],
        ["sql", "--url", "jdbc:oracle:thin:scott/hush@db.invalid"],
        ["sql", "jdbc:hive2://h.invalid/;password=hush"],
        ["sql", "--pasword=hush"],
        ["tpcds", "run", "--sweep", "my.api.key=hush1,hush2"],
        ["tpcds", "run", "--query-dir", "s3a://KEY:hush@bucket/queries"],
        ["tpcds", "report", "s3a://KEY:hush@bucket/run"],
        ["schema", "info", "--url", "jdbc:oracle:thin:scott/hush@db.invalid"],
    ],
    ids=" ".join,
)
def test_a_mistake_is_not_echoed_with_its_secret(tmp_path, command):
    result = mr3ctl(*command, cwd=tmp_path, status=2)
    assert "hush" not in result.stdout + result.stderr
