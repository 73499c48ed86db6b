"""The other examples of conf/ on the real node, with the tests' own servers in place of those that they name."""

import base64
import json
import shutil
import subprocess
from http.client import HTTPConnection

import pytest
from support.harness.certificates import PASSWORD, Authority
from support.harness.node_stack import database_keys, node_stack, s3_keys
from support.harness.runs import write_queries
from support.servers.databases import database_server
from support.servers.kerberos import REALM, Kdc
from support.servers.kubernetes import wait_until
from support.servers.ldap import directory_server
from support.servers.node.daemons import NODE_ADDRESS, OUTSIDE_ADDRESS
from support.servers.node.images import apache_hive
from support.servers.s3 import BUCKET

TIMELINE_PARTS = ("timelineServer", "jetty", "grafana", "prometheus", "apache")
SMALL_TIMELINE = {f"timeline.{part}Resources": {"cpu": 0.01, "memoryInMb": 1024} for part in TIMELINE_PARTS}
PEOPLE = """\
dn: o=test
objectClass: organization

dn: uid=alice,o=test
objectClass: person
objectClass: uidObject
cn: Alice
sn: Alice
userPassword: in-the-directory
"""


@pytest.fixture(scope="module")
def postgres(node):
    with database_server("postgres") as server:
        yield server


def get(address, port, path, password=None):
    """The status and the body. The node's own processes pass every NetworkPolicy."""
    login = {"Authorization": "Basic " + base64.b64encode(f"admin:{password}".encode()).decode()}
    connection = HTTPConnection(address, port, timeout=20)
    connection.request("GET", path, headers=login if password else {})
    response = connection.getresponse()
    return response.status, response.read().decode()


def masters_seen_by_prometheus(stack):
    answer = get(stack.pod("timeline")["status"]["podIP"], 9090, "/api/v1/query?query=placeholder")[1]
    return [series["metric"]["name"] for series in json.loads(answer)["data"]["result"]]


def user_of_a_job(stack):
    """Whom HiveServer2 takes a run's Job for."""
    queries = write_queries(stack.folder / "queries", "SELECT current_user()")
    stack.run("tpcds", "run", "--on=kubernetes", "--query-dir", queries, "--database=default", "--out=job")
    (rows,) = stack.folder.glob("job/rows/*")
    return rows.read_text().splitlines()[-1]


def test_one_node_keeps_derby_on_the_volume(node, tmp_path):
    with node_stack(node, tmp_path, "one-node") as stack:
        stack.apply()
        assert stack.sql("CREATE TABLE t (n int); SHOW TABLES") == ["t"]
        assert (stack.volume / "derby" / "metastore").is_dir() and (stack.volume / "warehouse" / "t").is_dir()


def test_on_premises_serves_its_pages_through_the_gateway(node, node_s3, postgres, tmp_path):
    node.kubectl("label", "node/node", "roles=masters", "--overwrite")
    own = {
        "basics.warehouseDir": f"s3a://{BUCKET}/on-premises",
        "superset.resources": {"cpu": 0.01, "memoryInMb": 1024},
        "driver.resources": {"cpu": 0.01, "memoryInMb": 1024},
    }
    with postgres.database() as database:
        changes = own, SMALL_TIMELINE, s3_keys(node_s3), database_keys(database)
        with node_stack(node, tmp_path, "on-premises", *changes) as stack:
            assert "https://hive-ui.example.com/grafana/" in stack.apply().stdout
            password = json.loads((tmp_path / "mr3ctl.secrets.json").read_text())["gatewayPassword"]
            assert password not in stack.run("stack", "status").stdout
            assert password in stack.run("stack", "status", "--show-secrets", "--no-statement").stdout

            gateway = stack.live("services")["Service/apache"]["spec"]["clusterIP"]
            assert get(gateway, 8080, "/ui/a")[0] == 401
            servers = {"/ui": "MR3-UI", "/timeline": "TimelineServer", "/grafana": "Grafana", "": "Superset"}
            for route, name in servers.items():
                assert get(gateway, 8080, f"{route}/a", password) == (
                    200,
                    f'placeholder{{name="{name}",path="/a"}} 1\n',
                )
            assert wait_until(lambda: masters_seen_by_prometheus(stack)) == ["DAGAppMaster"]

            before = stack.pod("supersetbi")["status"]["podIP"]
            stack.run("stack", "restart", "superset", "--wait", "--no-statement")
            assert stack.pod("supersetbi")["status"]["podIP"] != before
            wait_until(lambda: get(gateway, 8080, "/a")[0] == 200, 30)


def test_eks_takes_logins_from_ldap(node, node_s3, postgres, tmp_path):
    with postgres.database() as database, directory_server(tmp_path / "ldap", PEOPLE) as ldap:
        own = {
            "basics.warehouseDir": f"s3a://{BUCKET}/eks",
            "basics.allowCleartextPasswords": True,
            "metastore.databaseCaFile": str(postgres.certificate),
            "metastore.databaseCheckHostName": False,
            "hive.ldap": {"url": ldap.replace("127.0.0.1", OUTSIDE_ADDRESS), "baseDN": "o=test"},
            "hive.login": {"userName": "alice", "password": "in-the-directory"},
        }
        changes = own, SMALL_TIMELINE, s3_keys(node_s3), database_keys(database)
        with node_stack(node, tmp_path, "eks", *changes) as stack:
            stack.run("schema", "init")
            stack.apply()
            assert stack.sql("CREATE TABLE t (s string); INSERT INTO t SELECT current_user(); SELECT * FROM t") == [
                "alice"
            ]
            assert b"<Key>eks/t/" in node_s3.curl(f"{BUCKET}?list-type=2&prefix=eks")
            refused = stack.run("sql", "-e", "SELECT 1", env={"MR3CTL_PASSWORD": "another"}, status=3)
            assert "refused the login" in refused.stderr
            assert user_of_a_job(stack) == "alice"
            assert wait_until(lambda: masters_seen_by_prometheus(stack)) == ["DAGAppMaster"]


def write_key_stores(folder, authority):
    """HiveServer2's key, and Hadoop's store that holds the password of that key."""
    jks, jceks = folder / "hive.jks", folder / "hive.jceks"
    jks.unlink()
    jceks.unlink()
    source = ["-srckeystore", authority.issue_pkcs12(NODE_ADDRESS), "-srcstorepass", PASSWORD]
    target = ["-destkeystore", jks, "-deststoretype", "JKS", "-deststorepass", PASSWORD]
    subprocess.run(["keytool", "-importkeystore", *source, *target], check=True)
    shell = ["java", "-cp", f"{apache_hive()}/lib/*", "org.apache.hadoop.security.alias.CredentialShell"]
    entry = ["hive.server2.keystore.password", "-value", PASSWORD, "-provider", f"localjceks://file{jceks}"]
    env = {"PATH": "/usr/bin", "HADOOP_CREDSTORE_PASSWORD": PASSWORD}
    subprocess.run([*shell, "create", *entry], env=env, check=True)


def test_secure_is_reached_at_its_address_with_kerberos_and_tls(node, postgres, tmp_path):
    authority = Authority(tmp_path / "authority")
    with postgres.database() as database, Kdc(tmp_path / "kdc") as kdc:
        address = f"{OUTSIDE_ADDRESS}:{kdc.port}"
        own = {
            "basics.warehouseDir": "/opt/mr3-run/work-dir/warehouse",
            "basics.hiveserver2Ip": NODE_ADDRESS,
            "basics.hiveserver2IpHostname": NODE_ADDRESS,
            "basics.loadBalancerSourceRanges": [f"{NODE_ADDRESS}/32"],
            "basics.kerberos": {"realm": REALM, "adminServer": address, "kdc": address},
            "hive.login": {
                "principal": f"alice@{REALM}",
                "keytab": str(kdc.keytab("alice")),
                "caFile": str(authority.certificate),
            },
            "ranger.resources": {"cpu": 0.02, "memoryInMb": 2560},
            "ranger.dbHost": OUTSIDE_ADDRESS,
            **{f"ranger.{name}Password": "Unused123" for name in ("admin", "dbRoot", "db")},
            "secret.kerberosSecret.user.principal": f"hive@{REALM}",
            "secret.ssl.password": PASSWORD,
            # Tez wants this under Kerberos, even with no YARN.
            "config.core": {"yarn.resourcemanager.principal": f"hive@{REALM}"},
            # The stand-in has no plugin for Ranger.
            "config.hive": {
                "hive.security.authorization.manager": "org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd."
                "SQLStdConfOnlyAuthorizerFactory"
            },
        }
        with node_stack(node, tmp_path, "secure", own, SMALL_TIMELINE, database_keys(database)) as stack:
            internal = f"hive/hiveserver2-internal.{stack.namespace}.svc.cluster.local"
            for name, principal in {"hive-server": f"hive/{NODE_ADDRESS}", "hive-internal": internal}.items():
                shutil.copy(kdc.keytab(principal), tmp_path / "keys" / f"{name}.keytab")
            write_key_stores(tmp_path / "keys", authority)
            stack.run("schema", "init")
            assert f"jdbc:hive2://{NODE_ADDRESS}:9852/" in stack.apply(env=kdc.env).stdout
            assert stack.sql("CREATE TABLE t (n int); SELECT current_user()", env=kdc.env) == ["alice"]
            assert user_of_a_job(stack) == "alice"
