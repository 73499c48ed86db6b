"""What the checks of secure servers share."""

import getpass
from contextlib import contextmanager

from support.harness.certificates import PASSWORD
from support.harness.product import mr3ctl
from support.servers.java import hiveserver2, metastore
from support.servers.kerberos import REALM

HIVE_PRINCIPAL = f"hive/localhost@{REALM}"
HIVE_AS_USERS = {"hadoop.proxyuser.hive.users": "*", "hadoop.proxyuser.hive.hosts": "*"}

# Makes current_user() the user who logged in.
NAMED_USERS = {
    "hive.security.authenticator.manager": "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator"
}


def sql(url, statement="select current_user()", env=None):
    """The rows of a statement, as lines. Each call is a new process, since Kerberos reads its settings only once."""
    return mr3ctl(
        "sql", "--output", "tsv", env={"MR3CTL_URL": url, **(env or {})}, input=statement
    ).stdout.splitlines()[1:]


def refusal(url, env=None):
    return mr3ctl("sql", "-e", "select 1", env={"MR3CTL_URL": url, **(env or {})}, status=3).stderr


def tls_settings(authority):
    return {
        "hive.server2.use.SSL": "true",
        "hive.server2.keystore.path": authority.issue_pkcs12("localhost"),
        "hive.server2.keystore.type": "PKCS12",
        "hive.server2.keystore.password": PASSWORD,
    }


def kerberos_settings(keytab):
    """For a keytab of hive/localhost and HTTP/localhost. Alice may act as Bob."""
    return NAMED_USERS | {
        "hadoop.security.authentication": "kerberos",
        "hive.server2.authentication": "KERBEROS",
        "hive.server2.authentication.kerberos.principal": f"hive/localhost@{REALM}",
        "hive.server2.authentication.kerberos.keytab": keytab,
        "hive.server2.authentication.spnego.principal": f"HTTP/localhost@{REALM}",
        "hive.server2.authentication.spnego.keytab": keytab,
        "hadoop.proxyuser.alice.users": "bob",
        "hadoop.proxyuser.alice.hosts": "*",
    }


def kerberos_flags(kdc):
    return [f"-Djava.security.krb5.conf={kdc.configuration}"]


@contextmanager
def kerberized_hive(sandbox, folder, hdfs):
    """Yields the URLs of a Metastore and a HiveServer2 in the realm of `hdfs`, which was started with HIVE_AS_USERS."""
    keytab = hdfs.kdc.keytab("hive/localhost")
    own = {
        "fs.defaultFS": "file:///",
        "yarn.resourcemanager.principal": HIVE_PRINCIPAL,
        "metastore.authentication": "KERBEROS",
        "metastore.client.auth.mode": None,
        "metastore.sasl.enabled": "true",
        "metastore.kerberos.principal": HIVE_PRINCIPAL,
        "metastore.kerberos.keytab.file": keytab,
        "hive.server2.thrift.sasl.qop": "auth-conf",
    }
    settings = hdfs.settings | kerberos_settings(keytab) | own
    with metastore(sandbox, folder / "metastore", settings, hdfs.jvm_flags) as metastore_port:
        uri = settings["hive.metastore.uris"] = f"thrift://localhost:{metastore_port}"
        # Tez wants its local folders to belong to the server's own principal.
        settings["hadoop.security.auth_to_local"] = f"RULE:[2:$1](hive)s/.*/{getpass.getuser()}/ DEFAULT"
        with hiveserver2(sandbox, folder / "hive", settings, hdfs.jvm_flags) as port:
            yield uri, f"jdbc:hive2://localhost:{port}/;principal={HIVE_PRINCIPAL}"
