"""Settings and variables: they reach the server whole, or are refused before anything runs."""

import json
import re
import zipfile

import pytest
from support.harness.product import ROOT, mr3ctl
from support.harness.settings_checks import check_values_arrive_whole
from support.mocks.hive import MockHive
from support.servers.hive3 import SANDBOX_JARS


def test_any_value_arrives_whole(sandbox):
    check_values_arrive_whole(sandbox.hiveserver2_url)


def test_a_variable_with_dashes_overwrites_no_other_folder(sandbox, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "kept").write_text("mine")
    insert = "INSERT OVERWRITE LOCAL DIRECTORY '${dir}' SELECT 7"
    sandbox.mr3ctl("sql", "--hivevar", f"dir={tmp_path}/out--v2", "-e", insert)
    assert (tmp_path / "out" / "kept").read_text() == "mine"
    assert [path.read_text() for path in (tmp_path / "out--v2").glob("0*")] == ["7\n"]


def test_values_in_the_file_and_the_url_arrive_whole(sandbox, tmp_path):
    (tmp_path / "c.yaml").write_text('tpcds: {hiveconf: {my.a: " a--b;\\n"}}')
    url = sandbox.hiveserver2_url + "?my.b=%20a--b%3B#c=é--%23"
    select = "select '${hiveconf:my.a}' as a, '${hiveconf:my.b}' as b, '${c}' as c, '${d}' as d"
    flags = ["--config", tmp_path / "c.yaml", "--url", url, "--hivevar", "d=${c}--${nope}", "--json"]
    rows = json.loads(mr3ctl("sql", *flags, "-e", select).stdout)
    assert rows == [{"a": " a--b;\n", "b": " a--b;", "c": "é--#", "d": "é--#--${nope}"}]


def test_a_value_is_refused_when_the_server_expands_no_variables(sandbox):
    flags = ["--hiveconf", "hive.variable.substitute=false", "--hiveconf", "my.key=a--b"]
    result = sandbox.mr3ctl("sql", *flags, "-e", "select 1", status=2)
    assert "my.key would not reach this server whole" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "product, suffix, flags, complaint",
    [
        ("Impala", "", ["--hiveconf", "k=a;drop table t"], "would not reach this server whole"),
        ("Impala", "", ["--hiveconf", "k=a--b"], "would not reach this server whole"),
        ("Spark SQL", "", ["--hivevar", "k=/x/${nope}"], "Spark would drop it"),
        ("Apache Hive", "", ["--hiveconf", "k--x=1"], "cannot be the name"),
        ("Apache Hive", "", ["--hivevar", "a b=1"], "cannot be the name"),
        ("Apache Hive", "#v=a%0Ab", [], "hivevar:v has a line end"),
        ("Apache Hive", "?k=%E9", [], "not UTF-8"),
    ],
)
def test_what_cannot_arrive_whole_is_refused(product, suffix, flags, complaint):
    with MockHive(product=(product, "4.0.1")) as mock:
        assert complaint in mr3ctl("sql", "--url", mock.url + suffix, *flags, "-e", "select q", status=2).stderr
    assert not [sql for sql in mock.statements if "=" in sql or "select" in sql]


def test_spark_gets_no_statement_from_which_it_would_drop_a_variable():
    with MockHive(product=("Spark SQL", "4.1.2")) as mock:
        insert = "insert overwrite directory '/data/${day}' select 1"
        assert "${day} is not defined" in mr3ctl("sql", "--url", mock.url, "-e", insert, status=1).stderr
    assert insert not in mock.statements


def test_a_misspelt_key_of_tez_draws_a_warning(sandbox):
    keys = ["tez.runtime.io.sort.mb", "tez.runtime.io.sort.mbs", "tez.nothing", "tex.queue.name", "my.own.key"]
    flags = [f"--hiveconf={key}=1" for key in keys]
    stderr = mr3ctl("sql", "--url", sandbox.hiveserver2_url + "?tez.in.url=1", *flags, "-e", "select 1").stderr
    assert re.findall(r"does not know the setting (\S+),", stderr) == ["tez.in.url", *keys[1:4]]
    assert "Did you mean tez.runtime.io.sort.mb?" in stderr


def test_the_list_of_keys_has_those_in_tez_itself(sandbox):
    listed = set((ROOT / "lib/odbc/client/data/tez-keys.txt").read_text().split())
    for module, name in ("api", "dag/api/Tez"), ("runtime-library", "runtime/library/api/TezRuntime"):
        (jar,) = SANDBOX_JARS.glob(f"*tez-{module}-*.jar")
        with zipfile.ZipFile(jar) as archive:
            constants = archive.read(f"org/apache/tez/{name}Configuration.class").decode("latin-1")
        keys = set(re.findall(r"\x01\x00.(tez\.[\w.-]+\w)(?![\w.-])", constants, re.S | re.A))
        assert len(keys) > 50 and keys - listed <= {key for key in keys if key.startswith("tez.test.")}


def test_a_flag_that_is_given_twice_is_not_dropped_silently():
    with MockHive() as mock:
        flags = ["--hiveconf", "a=1", "--hiveconf", "a=2", "--database", "x", "--database", "y", "-e", "q", "-e", "r"]
        stderr = mr3ctl("sql", "--url", mock.url, *flags).stderr
    assert re.findall(r"warning: (.*) is given twice", stderr) == ["--hiveconf a", "--database"]
    assert mock.statements == ["set a=2", "USE `y`", "q", "r"]


def test_blank_lines_in_a_password_file_are_no_part_of_the_password(tmp_path):
    (tmp_path / "password").write_bytes(b"right \r\n  \t\r\n\r\n")
    with MockHive(password="right ") as mock:
        mr3ctl("sql", "--url", mock.url, "--user", "me", "--password-file", tmp_path / "password", "-e", "q")
    assert mock.logins == [("me", "right ")]
