"""OpenLDAP on loopback."""

import subprocess
from contextlib import contextmanager

from support.harness.product import free_port
from support.servers.server import running_server

SLAPD = """\
include /etc/ldap/schema/core.schema
moduleload back_mdb
database mdb
suffix o=test
directory {folder}
"""


@contextmanager
def directory_server(folder, entries, access=""):
    """Yields the URL of a server that holds `entries`, which are LDIF under o=test. `access` is rules for slapd."""
    folder.mkdir()
    configuration, port = folder / "slapd.conf", free_port()
    configuration.write_text(SLAPD.format(folder=folder) + access)
    subprocess.run(["/usr/sbin/slapadd", "-f", configuration], input=entries, text=True, check=True)
    url = f"ldap://127.0.0.1:{port}"
    with running_server(["/usr/sbin/slapd", "-d", "0", "-f", configuration, "-h", url], port, folder / "slapd.log"):
        yield url
