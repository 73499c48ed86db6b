"""The live suite on MySQL 8.4, with the client library that the build found and with Oracle's."""

import os
import subprocess
import sys

from support.harness.product import BUILD, ROOT
from support.servers.databases import ADMIN, PASSWORD, database_server, mysql_prefix


def run_suite(build, *selection):
    variables = {**os.environ, "MR3CTL_TEST_DATABASES": "mysql", "MR3CTL_BUILD": str(build)}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        ROOT / "tests/e2e/schema",
        ROOT / "tests/e2e/faults/test_schema_faults.py",
        "-k",
        " and ".join(["mysql", *selection]),
    ]
    subprocess.run(command, env=variables, check=True)


def test_live_suite():
    run_suite(BUILD)


def test_create_user_under_partial_revokes():
    creation = ["--create-database", "--create-user", "--admin-user", ADMIN]
    with database_server("mysql", "--partial-revokes=ON") as server, server.database(create=False) as db:
        assert "_" in db.name
        db.schema("init", *creation, user="hms", password="p", env={"MR3CTL_DB_ADMIN_PASSWORD": PASSWORD})
        assert f"GRANT ALL PRIVILEGES ON `{db.name}`.* TO `hms`@`%`" in db.sql("SHOW GRANTS FOR hms")


def test_with_oracles_client_library(tmp_path):
    """Ubuntu's default-libmysqlclient-dev is this one."""
    prefix, build = mysql_prefix(), BUILD / "oracle-client"
    build.mkdir(exist_ok=True)
    headers = next(prefix.glob("include/**/mysql.h")).parent
    # Only the client itself, or the environment's other libraries would stand in for the system's.
    for name, target in {
        "include": headers,
        **{path.name: path for path in prefix.glob("lib/libmysqlclient.so*")},
    }.items():
        (build / name).unlink(missing_ok=True)
        (build / name).symlink_to(target)
    flags = f"Cflags: -idirafter {build}/include\nLibs: -L{build} -lmysqlclient -Wl,-rpath,{build}"
    (tmp_path / "mysqlclient.pc").write_text(f"Name: mysqlclient\nDescription: Oracle's\nVersion: 8.4\n{flags}\n")
    make = ["make", "-s", f"-j{os.cpu_count()}", f"BUILD={build}", "CFLAGS=-O0", "WERROR=1", build / "mr3ctl"]
    subprocess.run(make, cwd=ROOT, env={**os.environ, "PKG_CONFIG_PATH": str(tmp_path)}, check=True)
    assert "libmysqlclient" in subprocess.check_output(["ldd", build / "mr3ctl"], text=True)
    topics = "catalog_equals hive_site no_tls creates_database cut_run hang wait cleartext failover"
    run_suite(build, f"({' or '.join(topics.split())})")
