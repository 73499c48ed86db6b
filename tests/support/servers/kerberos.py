"""A private Kerberos realm on loopback, from Debian's krb5-kdc."""

import os
import subprocess
from pathlib import Path

from support.harness.product import free_port
from support.servers.server import running_server

REALM = "MR3.TEST"

CONFIGURATION = """\
[libdefaults]
default_realm = {realm}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
udp_preference_limit = 1
clockskew = {skew}
[realms]
{realm} = {{
  kdc = 127.0.0.1:{port}
}}
"""

KDC_CONFIGURATION = """\
[kdcdefaults]
kdc_listen = 127.0.0.1:{port}
kdc_tcp_listen = 127.0.0.1:{port}
[realms]
{realm} = {{
  database_name = {folder}/database
  key_stash_file = {folder}/stash
  max_life = 1d
  max_renewable_life = 7d
}}
[logging]
kdc = FILE:{folder}/kdc.log
"""


class Kdc:
    """A context manager. Clients take `env`; Java servers take -Djava.security.krb5.conf=`configuration`.

    The KDC and clients honour a ticket for `skew` seconds after its end. Servers allow the usual five minutes, since a
    cold JVM can take longer than that `skew` to read a token.
    """

    def __init__(self, folder, skew=5):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.configuration, strict = self.folder / "servers.conf", self.folder / "krb5.conf"
        values = {"realm": REALM, "port": self.port, "folder": self.folder, "skew": skew}
        strict.write_text(CONFIGURATION.format(**values))
        self.configuration.write_text(CONFIGURATION.format(**values | {"skew": 300}))
        (self.folder / "kdc.conf").write_text(KDC_CONFIGURATION.format(**values))
        self.env = {"KRB5_CONFIG": str(strict), "KRB5CCNAME": f"FILE:{self.folder}/tickets"}
        self._tool_env = {**self.env, "KRB5_KDC_PROFILE": str(self.folder / "kdc.conf"), "PATH": "/usr/sbin:/usr/bin"}

    def __enter__(self):
        self._run("kdb5_util", "create", "-s", "-P", os.urandom(12).hex())
        self._server = running_server(["krb5kdc", "-n"], self.port, self.folder / "kdc.log", self._tool_env)
        self._server.__enter__()
        return self

    def __exit__(self, *exception):
        self._server.__exit__(*exception)

    def _run(self, *command):
        done = subprocess.run(command, env=self._tool_env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def keytab(self, *principals, life="1d"):
        """Creates principals, such as "hive/localhost", whose tickets last `life` ("60s"); returns their keytab."""
        path = self.folder / f"{principals[0].replace('/', '_')}.keytab"
        for name in principals:
            self._run("kadmin.local", "addprinc", "-randkey", "-maxlife", life, "-maxrenewlife", "7d", name)
            self._run("kadmin.local", "ktadd", "-k", path, name)
        return path

    def kinit(self, principal, keytab):
        """Puts a renewable ticket in the cache that `env` names."""
        self._run("kinit", "-r", "1d", "-k", "-t", keytab, principal)

    def kdestroy(self):
        (self.folder / "tickets").unlink(missing_ok=True)
