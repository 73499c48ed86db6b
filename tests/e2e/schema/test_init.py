"""`mr3ctl schema init` on real servers."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from support.harness.product import mr3ctl
from support.harness.schema_suite import OWN, UPGRADE, everywhere, mend, objects, on_mysql, on_own, on_postgres
from support.servers.databases import ADMIN, PASSWORD, database_server


@everywhere
@pytest.mark.parametrize("version", ["2.3.0", "3.1.0", "4.0.0"])
def test_catalog_equals_hives(db, version):
    db.schema("init", "--to", version)
    assert "0 errors, 0 warnings, 0 notes" in db.schema("verify").stdout
    assert json.loads(db.schema("info", "--json").stdout)["version"] == version
    if (db.dialect, version) != ("mssql", "2.3.0"):
        assert db.listing() == db.server.reference(version)


@everywhere
def test_printed_sql_gives_the_same_catalog(db):
    sql = mr3ctl("schema", "init", "--dry-run", "--db-type", db.dialect).stdout
    assert db.schema("init", "--dry-run").stdout.count("CREATE TABLE") == sql.count("CREATE TABLE")
    assert db.listing() == []
    db.feed(sql)
    assert db.listing() == db.server.reference("4.0.0") and db.findings(0) == []
    assert db.sql('SELECT "TXN_ID" FROM "TXNS"') == ["0"]


@on_own
@pytest.mark.parametrize("labelled", [True, False])
def test_part_of_a_schema_with_rows_is_left_alone(db, labelled):
    db.schema("init")
    db.sql("""INSERT INTO "DBS" ("DB_ID", "NAME", "DB_LOCATION_URI") VALUES (1, 'mine', 'file:/w')""")
    tables = {line.split("\t")[1] for line in db.listing()} - {"DBS", "TBLS", "SDS", "VERSION"}
    unchecked = "SET foreign_key_checks = 0;" if db.dialect == "mysql" else ""
    db.sql(
        f"""{unchecked} DROP TABLE "{'", "'.join(tables)}" CASCADE;""" + ("" if labelled else 'DELETE FROM "VERSION"')
    )
    before = db.listing(), db.rows()
    assert "schema verify" in db.schema("init", status=1).stderr
    assert (db.listing(), db.rows()) == before
    assert {f"table {table}" for table in tables} <= set(objects(db.findings(1)))


@everywhere
def test_init_refuses_other_tables_and_other_versions(db):
    db.sql("CREATE TABLE accounts (id int)")
    assert "accounts" in db.schema("init", status=1).stderr
    db.sql("DROP TABLE accounts")
    db.schema("init", "--to", "3.1.3")
    assert "schema upgrade --to 4.0.0" in db.schema("init", status=1).stderr
    assert "no way down" in db.schema("init", "--to", "2.3.0", status=1).stderr
    for label, bound in (("4.2.0", "newest"), ("1.2.0", "oldest")):
        db.sql(f"""UPDATE "VERSION" SET "SCHEMA_VERSION" = '{label}'""")
        for command in (["init"], ["verify"], UPGRADE):
            assert f"the {bound} that" in db.schema(*command, status=1).stderr


@on_own
def test_creates_database_and_user_at_once(db_server):
    user, flags = f"o'{secrets.token_hex(3)}", ["--create-database", "--create-user", "--admin-user", ADMIN]
    login = {"MR3CTL_DB_PASSWORD": "new'\\;", "MR3CTL_DB_ADMIN_PASSWORD": PASSWORD}
    with db_server.database(create=False) as db, ThreadPoolExecutor(3) as pool:
        assert "--create-database" in db.schema("init", status=3).stderr
        list(pool.map(lambda _: mr3ctl("schema", "init", "--url", db.url, "--user", user, *flags, env=login), range(3)))
        db.schema("verify", user=user, password="new'\\;")


@on_own
def test_the_url_can_ask_for_the_database(db_server):
    with db_server.database(create=False) as db:
        url = db.url + "&createDatabaseIfNotExist=true"
        db.schema("verify", url=url, status=3)
        assert "CREATE TABLE" in db.schema("init", "--dry-run", url=url).stdout
        db.schema("info", status=3)
        db.schema("init", url=url)
        assert db.findings(0) == [] and "nothing to do" in db.schema("init", "--dry-run", url=url).stdout


@on_own
def test_names_stay_text(db_server):
    mark = secrets.token_hex(3)
    name, user = f"é'\"`\\%_; -- {mark}", f"É'\"`\\%; -- {mark}"
    url = db_server.url(quote(name, safe=""))
    flags = ["--url", url, "--user", user, "--json"]
    login = {"MR3CTL_DB_PASSWORD": "'\"`\\; -- é", "MR3CTL_DB_ADMIN_PASSWORD": PASSWORD, "LC_ALL": "C"}
    mr3ctl("schema", "init", *flags, "--create-database", "--create-user", "--admin-user", ADMIN, env=login)
    shown = json.loads(mr3ctl("schema", "info", *flags, env=login).stdout)
    assert (shown["database"], shown["version"]) == (name, "4.0.0")
    names = "SELECT datname FROM pg_database" if db_server.dialect == "postgres" else "SHOW DATABASES"
    assert name in db_server.feed(db_server.home, names).splitlines()


@on_postgres
@pytest.mark.parametrize("written, name", [('"A,""b\'; --"', "A,\"b'; --"), ('"$user", HÉms', "hÉms")])
def test_a_new_schema_is_the_one_that_the_search_path_means(db, written, name):
    db.schema("init", url=f"{db.url}&currentSchema={quote(written)}")
    assert db.sql("SELECT schemaname FROM pg_tables WHERE tablename = 'DBS'") == [name]
    assert db.sql(f'SET search_path = {written}; SELECT "SCHEMA_VERSION" FROM "VERSION"') == ["4.0.0"]


@on_postgres
@pytest.mark.parametrize("exists", [True, False])
def test_current_schema(db, exists):
    db.sql("CREATE SCHEMA hms" * exists)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: db.schema("init", url=db.url + "&currentSchema=hms"), range(3)))
    assert db.sql("SELECT schemaname, count(*) FROM pg_tables WHERE schemaname IN ('hms', 'public') GROUP BY 1") == [
        "hms\t83"
    ]


@on_postgres
def test_tables_further_along_the_search_path_are_not_hidden(db):
    db.schema("init")
    db.sql(f"CREATE SCHEMA {ADMIN}")
    assert "nothing to do" in db.schema("init").stdout


@on_postgres
@pytest.mark.parametrize("right", ["CREATE", "ALL"])
def test_missing_right_on_public(db, right):
    user = db.name
    db.sql(f"CREATE USER {user} PASSWORD 'p'; GRANT ALL ON DATABASE {db.name} TO {user};")
    db.sql(f"REVOKE {right} ON SCHEMA public FROM PUBLIC")
    message = db.schema("init", user=user, password="p", status=1).stderr
    assert db.listing() == []
    db.sql(message[message.index("GRANT") :])
    db.schema("init", user=user, password="p")


@on_own
def test_an_unreadable_label_is_not_an_empty_database(db):
    db.schema("init")
    if db.dialect == "postgres":
        db.sql(f"CREATE USER {db.name} PASSWORD 'p'; GRANT ALL ON SCHEMA public TO {db.name}")
    else:
        db.sql(f"CREATE USER {db.name} IDENTIFIED BY 'p'; GRANT CREATE, INSERT ON {db.name}.* TO {db.name}")
    assert "denied" in db.schema("init", user=db.name, password="p", status=1).stderr


def set_globally(request, db, variable, value):
    db.sql(f"SET GLOBAL {variable} = {value}")
    request.addfinalizer(lambda: db.sql(f"SET GLOBAL {variable} = DEFAULT"))


@on_mysql
def test_a_demand_for_primary_keys_is_refused_first(db, request):
    variable = "sql_require_primary_key" if "0900" in db.server.collation else "innodb_force_primary_key"
    set_globally(request, db, variable, "ON")
    assert variable in db.schema("init", status=1).stderr
    assert db.listing() == []


@on_mysql
def test_generated_invisible_primary_keys(db, request):
    generates = "0900" in db.server.collation
    if generates:
        set_globally(request, db, "sql_generate_invisible_primary_key", "ON")
        set_globally(request, db, "sql_require_primary_key", "ON")
    db.schema("init", "--to", "3.1.0")
    if not generates:
        db.sql("ALTER TABLE MV_TABLES_USED ADD my_row_id bigint unsigned AUTO_INCREMENT INVISIBLE PRIMARY KEY FIRST")
    assert any("my_row_id" in line for line in db.listing()) and db.findings(0) == []
    db.schema(*UPGRADE)
    assert db.findings(0) == []


@on_mysql
def test_compact_rows_and_odd_modes(db, request):
    set_globally(request, db, "innodb_default_row_format", "compact")
    set_globally(request, db, "sql_mode", "'ANSI,NO_BACKSLASH_ESCAPES'")
    db.schema("init")
    assert db.findings(0) == []


@pytest.mark.parametrize("kind", [kind for kind in OWN if kind != "postgres"])
def test_a_server_that_lowers_names_and_has_no_tls(kind):
    plain = ["--tls-version="] if kind == "mysql" else []
    with database_server(kind, "--lower-case-table-names=1", *plain, tls=False) as server, server.database() as db:
        db.schema("init", "--to", "3.1.0")
        db.schema(*UPGRADE)
        assert "table\ttbls\tInnoDB\tlatin1_swedish_ci" in db.listing() and db.findings(0) == []
        # A wrong password shows that the refusal comes before the login.
        for query in ("useSSL=true", "sslMode=REQUIRED", "sslMode=VERIFY_IDENTITY"):
            assert "support" in db.schema("info", url=server.url(db.name, query), password="x", status=3).stderr
        db.schema("info", url=server.url(db.name, "sslMode=PREFERRED&allowPublicKeyRetrieval=true"))


@on_mysql
def test_lower_case_tables_on_a_case_sensitive_server(db):
    db.schema("init")
    tables = [line.split("\t")[1] for line in db.listing() if line.startswith("table")]
    db.sql("RENAME TABLE " + ", ".join(f'"{table}" TO "{table.lower()}"' for table in tables))
    assert "lower-case" in db.schema("init", status=1).stderr
    findings = db.findings(1)
    assert len(findings) == len(tables) and all("lower-case" in finding["found"] for finding in findings)
    mend(db, findings)
