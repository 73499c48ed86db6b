"""SQL Server: our SQL parsed, and sent through real unixODBC, FreeTDS and Microsoft's driver to a mock."""

import itertools
import json

import pytest
from support.harness.locales import in_locale
from support.harness.product import free_port, mr3ctl
from support.mocks.sql_server import microsoft_driver, mock_sql_server
from support.mocks.tsql import Script
from support.servers.databases import LISTINGS, PASSWORD, self_signed

# Leaks inside Microsoft's driver are not ours to report.
DRIVERS = {
    "FreeTDS": {"MR3CTL_ODBC_DRIVER": "FreeTDS"},
    "Microsoft": {"MR3CTL_ODBC_DRIVER": microsoft_driver(), "LSAN_OPTIONS": "detect_leaks=0"},
}
with_each_driver = pytest.mark.parametrize("driver", DRIVERS.values(), ids=DRIVERS)


def reference(version):
    return sorted((LISTINGS / f"mssql-{version}.tsv").read_text().splitlines())


def schema(server, command, *flags, options="encrypt=false", database="hive", host="127.0.0.1", status=0, **env):
    url = f"jdbc:sqlserver://{host}:{server.port};databaseName={database};{options}"
    target = ["--url", url, "--user", "sa"]
    settings = {"MR3CTL_DB_PASSWORD": PASSWORD, "MR3CTL_DB_ADMIN_PASSWORD": PASSWORD, "MR3CTL_ODBC_DRIVER": "FreeTDS"}
    return mr3ctl("schema", command, *target, *flags, env=settings | env, status=status)


@pytest.fixture
def server():
    with mock_sql_server(PASSWORD) as running:
        yield running


@pytest.mark.parametrize("version", ["3.1.0", "4.0.0"])
def test_printed_sql_parses_to_the_reference(version):
    sql = mr3ctl("schema", "init", "--dry-run", "--db-type", "mssql", "--to", version).stdout
    assert Script().apply(sql).listing() == reference(version)


@with_each_driver
def test_init_is_one_locked_transaction(server, driver):
    schema(server, "init", **driver)
    assert server.state.listing() == reference("4.0.0")
    assert server.logins == [("sa", PASSWORD, "hive")]
    ours = server.batches[next(i for i, sql in enumerate(server.batches) if "BEGIN TRANSACTION" in sql) :]
    assert "XACT_ABORT ON" in ours[0] and "sp_getapplock" in ours[1] and ours.count("COMMIT") == 1
    assert any(sql.startswith("SET IDENTITY_INSERT [TXNS] ON") for sql in ours)
    assert "nothing to do" in schema(server, "init", **driver).stdout
    assert "0 errors, 0 warnings, 0 notes" in schema(server, "verify", **driver).stdout


@with_each_driver
def test_an_error_late_in_a_batch_stops_init(server, driver):
    server.fail_on = "INSERT INTO [TXNS]"
    assert "a late failure" in schema(server, "init", status=1, **driver).stderr
    assert "COMMIT" not in server.batches and not server.state.listing()


def test_a_lock_that_is_not_granted_stops_init(server):
    server.lock_answers = iter([0, 0])
    assert "lock" in schema(server, "init", status=1).stderr
    assert not any("CREATE" in sql for sql in server.batches)


@pytest.mark.parametrize("start", ["2.3.0", "3.1.0"])
def test_upgrade_ends_at_the_reference(server, start):
    schema(server, "init", "--to", start)
    schema(server, "upgrade", "--to", "4.0.0", "--yes")

    def unordered(listing):
        return {line.rsplit("\t", 1)[0] if line.startswith("column") else line for line in listing}

    keeps_unicode = "column\tPARTITION_PARAMS\tPARAM_VALUE\t{}varchar(max)\tnull\t-"
    assert unordered(server.state.listing()) ^ unordered(reference("4.0.0")) == {
        keeps_unicode.format(n) for n in ("", "n")
    }
    assert server.state.label == "4.0.0"


def test_what_hives_scripts_leave_from_1_2_can_be_upgraded(server):
    schema(server, "init", "--to", "2.3.0")
    server.state.change("""DROP TABLE SEQUENCE_TABLE; ALTER TABLE COLUMNS_V2 ALTER COLUMN TYPE_NAME nvarchar(4000);
        ALTER TABLE COMPACTION_QUEUE ALTER COLUMN CQ_HADOOP_JOB_ID nvarchar(32);""")
    assert "0 errors, 2 warnings" in schema(server, "verify").stdout
    schema(server, "upgrade", "--to", "4.0.0", "--yes")


@with_each_driver
def test_refusals_are_told_by_number(server, driver):
    shown = schema(server, "info", "--wait-limit", "3s", MR3CTL_DB_PASSWORD="wrong", status=3, **driver).stderr
    assert "--password-file" in shown and len(server.logins) == 1
    assert "--create-database" in schema(server, "info", database="other", status=3, **driver).stderr
    for number, advice in {18401: "--wait waits", 40613: "--wait waits", 18487: "--user", 40615: "firewall"}.items():
        server.refusals = itertools.repeat(number)
        assert advice in schema(server, "info", status=3, **driver).stderr
    server.refusals = iter([18401, 18401])
    schema(server, "init", "--wait", "--create-database", "--admin-user", "sa", database="other", **driver)
    assert "other" in server.databases


def test_the_failover_partner_is_tried(server):
    partner = f"encrypt=false;failoverPartner=127.0.0.1:{server.port}"
    with mock_sql_server(PASSWORD) as mirror:
        mirror.refusals = itertools.repeat(954)
        schema(mirror, "init", options=partner)
        mirror.port = free_port()
        assert "4.0.0" in schema(mirror, "info", options=partner).stdout


def test_creating_a_user_on_azure(server):
    server.is_azure = True
    creation = ["--create-database", "--create-user", "--admin-user", "sa", "--user", "hms"]
    schema(server, "init", *creation, database="new")
    assert server.catalog["sql_logins"] == server.catalog["database_principals"] == {"hms"}
    assert "ALTER ROLE db_owner ADD MEMBER [hms]" in server.batches
    schema(server, "init", *creation, database="another")
    assert sum(sql.startswith("CREATE LOGIN") for sql in server.batches) == 1


def test_tables_in_dbo_are_found_from_another_default_schema(server):
    schema(server, "init", "--to", "3.1.0")
    server.login.default_schema = "hms"
    server.batches.clear()
    assert "nothing to do" in schema(server, "init", "--to", "3.1.0").stdout
    schema(server, "upgrade", "--to", "4.0.0", "--yes")
    creations = [sql for sql in server.batches if sql.startswith("CREATE TABLE")]
    assert creations and all(sql.startswith("CREATE TABLE [dbo].[") for sql in creations)
    server.state.change("DROP TABLE FUNC_RU")
    assert "CREATE TABLE [dbo].[FUNC_RU]" in schema(server, "verify", status=1).stdout


def test_a_login_with_only_data_rights(server):
    schema(server, "init")
    server.login.views_definitions = False
    assert "0 errors, 0 warnings, 0 notes" in schema(server, "verify").stdout
    assert "nothing to do" in schema(server, "init").stdout
    server.state.script.tables["COMPACTION_QUEUE"].columns["CQ_RETRY_RETENTION"].default = "-"
    assert "CQ_RETRY_RETENTION: found no default" in schema(server, "verify", status=1).stdout


def test_upgrade_says_when_it_cannot_see_other_clients(server):
    schema(server, "init", "--to", "3.1.0")
    assert "no other client" in schema(server, "upgrade", "--to", "4.0.0", status=2).stderr
    server.login.views_state = False
    shown = schema(server, "upgrade", "--to", "4.0.0", status=2).stderr
    assert "cannot see" in shown and "VIEW SERVER STATE" in shown and "no other client" not in shown


def test_printed_sql_tells_sqlcmd_to_stop_at_an_error(server):
    assert schema(server, "init", "--dry-run").stdout.startswith(":on error exit\n")
    schema(server, "init")
    server.state.script.tables["TXNS"].columns["TXN_ID"].default = "-"
    (finding,) = json.loads(schema(server, "verify", "--json", status=1).stdout)["findings"]
    assert finding["mend"].startswith(":on error exit\nSET XACT_ABORT ON; BEGIN TRANSACTION;")
    assert "DROP TABLE [TXNS]" in finding["mend"] and finding["mend"].endswith("COMMIT;\nGO")


def test_names_stay_text(server):
    name = "é{a}];b' --"
    creation = ["--create-database", "--create-user", "--admin-user", "sa", "--user", "o'];"]
    schema(server, "init", *creation, database="{" + name.replace("}", "}}") + "}")
    assert server.logins[-1] == ("o'];", PASSWORD, name) and name in server.databases
    assert "CREATE LOGIN [o']];] WITH PASSWORD = N'a&;}'' \\b'" in server.batches
    for password in ("a};Encryption=off;b={", "пароль"):
        assert "cannot send a password" in schema(server, "info", MR3CTL_DB_PASSWORD=password, status=2).stderr


def test_the_url_alone_says_where_and_how(server):
    schema(server, "init", TDSHOST="[", TDSPORT="x", TDSVER="4.2", **in_locale("tr_TR"))
    assert server.named_as == "127.0.0.1" and server.state.label == "4.0.0"


def test_microsofts_driver_is_preferred_and_takes_any_password(server, tmp_path):
    (tmp_path / "odbcinst.ini").write_text(f"[ODBC Driver 18 for SQL Server]\nDriver = {microsoft_driver()}\n")
    server.password = "a};Encrypt=no;b={ пароль"
    server.databases.add("a;b")
    variables = {"ODBCSYSINI": tmp_path, "MR3CTL_DB_PASSWORD": server.password, "LSAN_OPTIONS": "detect_leaks=0"}

    def info(options, *flags, status):
        url = f"jdbc:sqlserver://127.0.0.1:{server.port};databaseName={{a;b}};user=sa;{options}"
        return mr3ctl("schema", "info", "--url", url, *flags, env=variables | {"LC_ALL": "C"}, status=status).stderr

    info("encrypt=false", status=1)
    assert server.logins == [("sa", server.password, "a;b")]
    assert "only the system's certificates" in info("", "--ca-file", self_signed(tmp_path), status=2)
    (tmp_path / "odbcinst.ini").write_text("")
    assert "install tdsodbc" in info("", status=2)


@with_each_driver
@pytest.mark.parametrize("options", ["", "encrypt=true;trustServerCertificate=true"])
def test_no_login_is_sent_without_the_tls_that_was_asked_for(server, options, driver):
    shown = schema(server, "info", "--wait-limit", "3s", options=options, status=3, **driver).stderr
    assert not server.logins and "TLS" in shown and "Waiting" not in shown


@with_each_driver
def test_a_self_signed_certificate_is_named_as_the_cause(tmp_path, driver):
    with mock_sql_server(PASSWORD, self_signed(tmp_path)) as server:
        shown = schema(server, "info", "--wait-limit", "3s", options="", host="localhost", status=3, **driver).stderr
        assert not server.logins and "trustServerCertificate=true" in shown and "Waiting" not in shown
        schema(server, "info", options="trustServerCertificate=true", status=1, **driver)
        assert server.logins


@with_each_driver
def test_a_server_that_goes_away_during_the_handshake_is_waited_for(tmp_path, driver):
    with mock_sql_server(PASSWORD, self_signed(tmp_path)) as server:
        server.ends_handshake = True
        assert "--wait waits" in schema(server, "info", options="", status=3, **driver).stderr


def test_certificates_are_checked_as_jdbc_does(tmp_path):
    certificate, other = self_signed(tmp_path, "a #;b"), self_signed(tmp_path, "other")
    with mock_sql_server(PASSWORD, certificate) as server:
        schema(server, "info", "--ca-file", other, options="encrypt=true", host="localhost", status=3)
        shown = schema(server, "info", "--ca-file", certificate, options="encrypt=true", status=3).stderr
        assert not server.logins and "host name" in shown
        schema(server, "init", "--ca-file", certificate, options="encrypt=true", host="localhost")
