"""URLs and configuration files that name several database servers."""

import json
from contextlib import contextmanager

import pytest
import yaml
from support.harness.product import free_port, mr3ctl
from support.harness.schema_suite import OWN, on_own, write_site
from support.harness.stack import files_of, generate, write_config
from support.servers.databases import ADMIN, PASSWORD, database_server


def local(*ports):
    return ",".join(f"127.0.0.1:{port}" for port in ports)


def url_of(db, *ports):
    return db.url.replace(local(db.server.port), local(*ports))


@on_own
def test_the_first_server_that_answers_is_used(db):
    down, also_down = free_port(), free_port()
    url = url_of(db, down, db.server.port)
    db.schema("init", "--to", "3.1.0", url=url)
    assert f" {db.server.port} " in db.schema("upgrade", "--to", "4.0.0", url=url, status=2).stderr
    assert "--password-file" in db.schema("info", url=url, password="wrong", status=3).stderr
    shown = db.schema("info", url=url_of(db, down, also_down), status=3).stderr
    assert all(f"\n  127.0.0.1:{port}: " in shown for port in (down, also_down))


@contextmanager
def replica_of(db, kind):
    """A second server with an empty database of the same name, which says that it is read-only."""
    with database_server(kind) as server:
        server.feed(server.home, server.create.format(db.name))
        if db.dialect == "postgres":
            server.feed(server.home, f"ALTER DATABASE {db.name} SET default_transaction_read_only = on")
        else:
            server.feed(server.home, "SET GLOBAL read_only = ON")
        yield server


@pytest.mark.parametrize("db_server, kind", [(kind, kind) for kind in OWN], indirect=["db_server"])
def test_a_replica_is_never_written_to(db, kind):
    with replica_of(db, kind) as replica:
        db.schema("init", url=url_of(db, replica.port, db.server.port))
        assert "4.0.0" in db.schema("info", url=url_of(db, replica.port, db.server.port)).stdout
        without_primary = url_of(db, replica.port, free_port())
        assert "read-only" in db.schema("init", url=without_primary, status=3).stderr
        shown = db.schema("info", url=without_primary, status=1).stderr
        assert "reads from a replica" in shown and "the database is empty" in shown


@on_own
def test_an_imported_list_reaches_the_database(db, tmp_path):
    servers = local(free_port(), db.server.port)
    (tmp_path / "env.sh").write_text("HIVE_DATABASE_NAME=unused\n")
    site = write_site(tmp_path / "hive-site.xml", db.url.split("?")[0].replace(local(db.server.port), servers))
    imported = yaml.safe_load(mr3ctl("config", "import", "env.sh", "--hive-site", site, cwd=tmp_path).stdout)
    assert imported["metastore"]["databaseHost"] == servers
    (tmp_path / "mr3ctl.yaml").write_text(json.dumps(imported))
    mr3ctl("schema", "init", cwd=tmp_path, env=db.login)
    assert db.findings(0) == []


def test_import_keeps_the_list_in_env_sh(tmp_path):
    (tmp_path / "env.sh").write_text("HIVE_DATABASE_HOST=a.example.com,b.example.com:3307\nHIVE_DATABASE_NAME=hive\n")
    imported = json.loads(mr3ctl("config", "import", "env.sh", "--json", cwd=tmp_path).stdout)
    assert imported["metastore"]["databaseHost"] == "a.example.com,b.example.com:3307"


@on_own
def test_the_files_password_goes_only_to_the_files_servers(db, tmp_path):
    metastore = {"databaseHost": "localhost:1,127.0.0.1", "databaseName": "x", "userName": ADMIN, "password": PASSWORD}
    file = tmp_path / "mr3ctl.yaml"
    file.write_text(json.dumps({"metastore": metastore}))
    mr3ctl("schema", "init", "--url", db.url, cwd=tmp_path)
    file.write_text(json.dumps({"metastore": metastore | {"databaseHost": "127.0.0.1"}}))
    with_a_stranger = db.url.replace("//", f"//localhost:{db.server.port},")
    assert "no user is named" in mr3ctl("schema", "info", "--url", with_a_stranger, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "kind, url",
    [
        ("MYSQL", "jdbc:mysql://a,b:7/"),
        ("POSTGRES", "jdbc:postgresql://a,b:7/"),
        ("MSSQL", ";failoverPartner=b:7;"),
    ],
)
def test_the_stacks_metastore_gets_every_server(tmp_path, kind, url):
    objects = generate(tmp_path, {"metastore.dbType": kind, "metastore.databaseHost": "a,b:7"})
    sites = (files_of(item).get("hive-site.xml", "") for item in objects.values())
    assert any(url in site for site in sites)


def test_the_stack_refuses_a_third_sql_server(tmp_path):
    write_config(tmp_path, {"metastore.dbType": "MSSQL", "metastore.databaseHost": "a,b,c"})
    assert "at most two servers" in mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
