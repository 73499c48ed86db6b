"""How the schema commands find their database, and log in."""

import json
import secrets
import socket
from xml.sax.saxutils import escape

import pytest
from support.harness.faults import Background, wait_until
from support.harness.product import free_port, mr3ctl
from support.harness.schema_suite import UPGRADE, on_own, on_postgres, write_site
from support.mocks.cutter import cutting_proxy
from support.servers.databases import ADMIN, PASSWORD, self_signed


@on_own
def test_hive_site(db, tmp_path):
    tls = {"postgres": "sslmode=verify-full", "mysql": "sslMode=VERIFY_IDENTITY"}[db.dialect]
    url = db.server.url("${hive.database.name}", f"connectTimeout=9000&{tls}", host="${hive.database.host}")
    site = write_site(tmp_path / "hive-site.xml", f"\n  {escape(url)}  \n")

    def init(host, *flags, status=0):
        variables = {"HIVE_DATABASE_HOST": host} if host else {}
        return mr3ctl(
            "schema",
            "init",
            "--hive-site",
            site,
            "-D",
            f"hive.database.name={db.name}",
            *flags,
            env=variables,
            status=status,
        )

    trust = ["--ca-file", db.server.certificate]
    assert "${hive.database.host}" in init(None, status=2).stderr
    assert "--ca-file" in init("localhost", status=3).stderr
    init("localhost", "--ca-file", self_signed(tmp_path), status=3)
    init("127.0.0.1", *trust, status=3)
    shown = init("localhost", *trust).stderr
    assert len(shown.splitlines()) == 1 and str(site) in shown and db.name in shown and PASSWORD not in shown
    db.schema("info", url=db.server.url(db.name, {"postgres": "sslmode=require", "mysql": "useSSL=true"}[db.dialect]))

    write_site(site, url)
    assert f"{site}:3: there is a bare &" in init("localhost", status=2).stderr
    write_site(site, escape(db.url), password="_")
    assert "key store" in init(None, status=3).stderr


@on_postgres
def test_tls_never_falls_back(db, request):
    db.sql("ALTER SYSTEM SET ssl = off;\nSELECT pg_reload_conf();")
    request.addfinalizer(lambda: db.sql("ALTER SYSTEM RESET ssl;\nSELECT pg_reload_conf();"))
    wait_until(lambda: db.sql("SHOW ssl") == ["off"])
    for query in ("ssl=true", "ssl", "sslmode=require", "useSSL=true"):
        assert "does not support SSL" in db.schema("info", url=db.server.url(db.name, query), status=3).stderr
    assert "channel binding" in db.schema("info", url=db.server.url(db.name, "channelBinding=require"), status=3).stderr


@on_postgres
def test_libpqs_variables_lead_nowhere_else(db):
    db.schema("init", env={"PGHOSTADDR": "not an address", "PGSERVICE": "absent", "PGOPTIONS": "-c search_path=other"})
    assert db.sql("SELECT schemaname FROM pg_tables WHERE tablename = 'DBS'") == ["public"]


@pytest.mark.parametrize(
    "state, advice", [("3D000", "--create-database"), ("57P03", "--wait waits"), ("28P01", "--password-file")]
)
def test_a_postgres_that_speaks_another_language(state, advice):
    fields = f"SВАЖНО\0VFATAL\0C{state}\0Mотказано\0\0".encode()
    with socket.create_server(("127.0.0.1", 0)) as mock:
        url = f"jdbc:postgresql://127.0.0.1:{mock.getsockname()[1]}/hive?sslmode=disable"
        with Background("schema", "info", "--url", url, "--user", "u") as run, mock.accept()[0] as client:
            client.recv(4096)
            client.sendall(b"E" + (len(fields) + 4).to_bytes(4, "big") + fields)
            shown = run.finish(3).stderr
    assert advice in shown and "отказано" in shown


@on_own
def test_no_output_has_a_password(db_server, tmp_path):
    planted = "planted-7f3a"
    user = f"u{secrets.token_hex(3)}"
    (tmp_path / "password").write_text(planted + "\r\n")
    with db_server.database(create=False) as db:
        site = write_site(tmp_path / "hive-site.xml", escape(db.url), password=planted)
        creation = ["--create-database", "--create-user", "--admin-user", ADMIN]
        calls = [
            db.call("init", *creation, "--to", "3.1.0", "--password-file", tmp_path / "password", user=user),
            db.call(*UPGRADE, url=f"{db.url}&password={planted}", user=user),
            db.call("info", "--json", url=f"{db.url}&password={planted}", user=user),
            ["schema", "verify", "--hive-site", site, "--user", user],
        ]
        results = [mr3ctl(*call, "--verbose", env={"MR3CTL_DB_ADMIN_PASSWORD": PASSWORD}) for call in calls]
        results.append(mr3ctl("schema", "info", "--hive-site", site, "--verbose", status=3))
        results.append(mr3ctl("schema", "info", "--url", f"{db.url}&user={user};password={planted}", status=2))
    shown = "".join(result.stdout + result.stderr for result in results) + (db_server.folder / "log").read_text()
    assert planted not in shown and PASSWORD not in shown


@pytest.mark.parametrize(
    "encoding, declared, line_end",
    [
        ("utf-8-sig", "UTF-8", "\r\n"),
        ("utf-16", "UTF-16", "\r\n"),
        ("utf-16", "UTF-8", "\n"),
        ("cp1252", "cp1252", "\r"),
    ],
)
def test_hive_site_as_people_save_it(tmp_path, encoding, declared, line_end):
    port = free_port()
    site = write_site(
        tmp_path / "a é" / "hive-site.xml", f"\n JDBC:PostgreSQL://127.0.0.1:{port}/é?\n sslmode=Disable\n"
    )
    site.write_text(f'<?xml version="1.0" encoding="{declared}"?>\n{site.read_text()}', encoding, newline=line_end)
    shown = mr3ctl("schema", "info", "--hive-site", site, env={"LC_ALL": "C"}, status=3).stderr
    assert f"PostgreSQL at 127.0.0.1:{port}, database é, as user {ADMIN} (from {site})" in shown


def test_hive_site_takes_javas_properties(tmp_path):
    port = free_port()
    site = write_site(tmp_path / "hive-site.xml", "jdbc:mysql://127.0.0.1:${port}/${env.NAME:-unset}${more}")
    variables = {"HADOOP_OPTS": f"-Xmx1g -Dport={port} -Dmore=a", "SERVICE_OPTS": "-Dmore=b", "NAME": "hive_"}
    shown = mr3ctl("schema", "info", "--hive-site", site, env=variables, status=3).stderr
    assert f"MySQL at 127.0.0.1:{port}, database hive_b," in shown


def test_what_is_wrong_with_the_flags_is_named(tmp_path):
    url = f"jdbc:postgresql://127.0.0.1:{free_port()}/hive"
    store = tmp_path / "store.jks"
    store.write_bytes(b"\xfe\xed\xfe\xed")
    (tmp_path / "empty.xml").write_text("<configuration/>")
    cases = {
        "no user is named": ["--url", url, "--user", ""],
        "would go unused": ["--url", url, "--user", "u", "--ca-file", store],
        "keytool": ["--url", f"{url}?ssl=true", "--user", "u", "--ca-file", store],
        "cannot go with --url": ["--url", url, "--local"],
        "--db-type is MySQL": ["--url", url, "--user", "u", "--db-type", "MySQL"],
        "which means Derby": ["--hive-site", tmp_path / "empty.xml"],
        "the versions are 2.3.0": ["--to", "9"],
    }
    for cause, flags in cases.items():
        assert cause in mr3ctl("schema", "init", *flags, status=2).stderr


@on_own
def test_configuration_file(db, tmp_path):
    metastore = {"dbType": db.dialect, "databaseHost": "127.0.0.1", "databasePortRaw": db.server.port}
    metastore |= {"databaseName": db.name, "userName": ADMIN, "password": PASSWORD}
    file = tmp_path / "mr3ctl.yaml"
    file.write_text(json.dumps({"basics": {"hiveVersion": 3}, "metastore": metastore}))
    assert "3.1.0" in mr3ctl("schema", "init", cwd=tmp_path).stdout
    mr3ctl("schema", "info", cwd=tmp_path, env={"MR3CTL_DB_PASSWORD": "wrong"}, status=3)
    elsewhere = db.server.url(db.name, host="localhost")
    mr3ctl("schema", "info", "--url", elsewhere, "--user", ADMIN, cwd=tmp_path, status=3)
    file.write_text(json.dumps({"metastore": metastore}))
    assert "Hive needs 4.0.0" in mr3ctl("schema", "info", cwd=tmp_path, status=1).stderr
    mr3ctl("schema", "upgrade", "--yes", cwd=tmp_path)
    mr3ctl("schema", "verify", cwd=tmp_path)


@on_own
def test_wait(db):
    port = free_port()
    url = db.server.url(db.name, port=port)
    assert "--wait" in db.schema("init", url=url, status=3).stderr
    db.schema("init", "--wait-limit", "300ms", url=url, status=3)
    db.schema("init", "--wait", password="wrong", status=3, timeout=30)
    with Background(*db.call("init", "--wait", url=url), env=db.login) as run:
        run.wait_for("Waiting")
        with cutting_proxy(db.server.port, -1, port):
            run.finish()


def test_the_sandbox_is_the_default(sandbox):
    assert "4.0.0" in sandbox.mr3ctl("schema", "info").stdout
    assert "local up" in mr3ctl("schema", "info", status=3).stderr


@pytest.mark.parametrize("url", ["jdbc:derby:;databaseName=metastore_db", "jdbc:oracle:thin:u/secret@//127.0.0.1/x"])
def test_derby_and_oracle_are_refused(url):
    message = mr3ctl("schema", "init", "--url", url, status=2).stderr
    assert "Hive's own schematool" in message and "secret" not in message
