"""What the tests of `mr3ctl schema` share.

$MR3CTL_TEST_DATABASES picks the kinds of server that they start, and $MR3CTL_TEST_MSSQL_URL adds one that runs."""

import os
from xml.sax.saxutils import escape

import pytest

from support.servers.databases import ADMIN, PASSWORD

OWN = os.environ.get("MR3CTL_TEST_DATABASES", "postgres,mariadb").split(",")
ALL = OWN + ["mssql"] * ("MR3CTL_TEST_MSSQL_URL" in os.environ)
UPGRADE = ("upgrade", "--to", "4.0.0", "--yes")


def on(*kinds):
    """Limits a test to some kinds of server."""
    return pytest.mark.parametrize("db_server", [kind for kind in ALL if kind in kinds], indirect=True)


everywhere = on(*ALL)
on_own = on(*OWN)
on_postgres = on("postgres")
on_mysql = on("mariadb", "mysql")


def objects(findings):
    return sorted(finding["object"] for finding in findings)


def mend(db, findings):
    """Runs the SQL that verify offered, which must leave nothing to report."""
    db.feed("\n".join(finding["mend"] for finding in findings) + "\n")
    assert db.findings(0) == []


def write_site(path, url, password=PASSWORD, extra=""):
    values = {"URL": url, "UserName": ADMIN, "Password": escape(password)}
    body = (
        f"<property><name>javax.jdo.option.Connection{k}</name>\n<value>{v}</value></property>\n"
        for k, v in values.items()
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"<configuration>\n{''.join(body)}{extra}</configuration>")
    return path
