"""The driver against real Hive with TLS, LDAP, Kerberos and ZooKeeper, and over HTTP."""

import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.harness.certificates import Authority
from support.harness.isolation import run_isolated
from support.harness.odbc import query
from support.harness.product import free_port, mr3ctl
from support.harness.secure import (
    HIVE_AS_USERS,
    HIVE_PRINCIPAL,
    NAMED_USERS,
    kerberized_hive,
    kerberos_flags,
    kerberos_settings,
    refusal,
    sql,
    tls_settings,
)
from support.mocks.hive import Answer, MockHive
from support.mocks.relay import idle_cutting_relay
from support.servers.hdfs import hdfs_cluster
from support.servers.java import hiveserver2, java_server, metastore
from support.servers.kerberos import REALM, Kdc
from support.servers.ldap import directory_server

PEOPLE = """\
dn: o=test
objectClass: organization

dn: cn=alice,o=test
objectClass: person
sn: Alice
userPassword: {password}
"""


def test_ldap_over_tls(sandbox, tmp_path):
    ours, theirs = Authority(tmp_path / "ours"), Authority(tmp_path / "theirs")
    with directory_server(tmp_path / "ldap", PEOPLE.format(password="a;b=c#d")) as ldap_url:
        ldap = {
            "hive.server2.authentication": "LDAP",
            "hive.server2.authentication.ldap.url": ldap_url,
            "hive.server2.authentication.ldap.userDNPattern": "cn=%s,o=test",
        }
        with hiveserver2(sandbox, tmp_path, ldap | tls_settings(ours) | NAMED_USERS) as port:
            plain = f"jdbc:hive2://localhost:{port}/;user=alice;password=a%3Bb=c%23d"
            url = f"{plain};ssl=true;sslTrustStore={ours.certificate}"
            assert sql(url) == ["alice"]
            assert sql(url, "select repeat('x', 2000000)") == ["x" * 2_000_000]
            assert "check the user and password" in refusal(url.replace("%23d", ""))
            assert "not for the host name 127.0.0.1" in refusal(url.replace("localhost", "127.0.0.1"))
            assert "not trusted" in refusal(f"{plain};ssl=true;sslTrustStore={theirs.certificate}")
            assert "not trusted" in refusal(f"{plain};ssl=true")
            assert "ssl=true" in refusal(plain)


def test_a_metastore_behind_tls(sandbox, database, tmp_path):
    authority = Authority(tmp_path / "authority")
    settings = {name.replace("hive.server2", "metastore"): value for name, value in tls_settings(authority).items()}
    (tmp_path / "trusting.yaml").write_text(f"hive:\n  login:\n    caFile: {authority.certificate}\n")
    with metastore(sandbox, tmp_path, settings) as port:
        server = ["--metastore", f"thrift://localhost:{port}", "--metastore-tls", "--metastore-user", sandbox.user]
        gen = ["tpcds", "gen", "--tables", "reason", "--database", database, "--location", tmp_path / "data", *server]
        env = {"MR3CTL_METASTORE_PASSWORD": sandbox.status["metastore"]["password"]}
        assert "not trusted" in mr3ctl(*gen, env=env, status=3).stderr
        mr3ctl(*gen, "--config", tmp_path / "trusting.yaml", env=env)
    assert len(sandbox.query(f"SELECT * FROM {database}.reason")) == 75


@pytest.fixture(scope="module")
def kdc(tmp_path_factory):
    with Kdc(tmp_path_factory.mktemp("kdc")) as running:
        running.hive = running.keytab("hive/localhost", "HTTP/localhost")
        running.alice = running.keytab("alice")
        yield running


@pytest.mark.parametrize("level", ["auth", "auth-int", "auth-conf"])
def test_kerberos(sandbox, kdc, tmp_path, level):
    settings = kerberos_settings(kdc.hive) | {"hive.server2.thrift.sasl.qop": level}
    with hiveserver2(sandbox, tmp_path, settings, kerberos_flags(kdc)) as port:
        address = f"jdbc:hive2://localhost:{port}/"
        url = f"{address};principal=hive/_HOST@{REALM}"
        kdc.kdestroy()
        assert "run kinit" in refusal(url, kdc.env)
        assert sql(f"{url};kerberosKeytab={kdc.alice};saslQop={level}", env=kdc.env) == ["alice"]
        kdc.kinit("alice", kdc.alice)
        assert sql(url, f"select repeat('{'x' * 100_000}', 20)", kdc.env) == ["x" * 2_000_000]
        assert sql(f"{url};hive.server2.proxy.user=bob", env=kdc.env) == ["bob"]
        assert "proxy privilege" in refusal(f"{url};hive.server2.proxy.user=carol", kdc.env)
        assert "no Kerberos ticket for nobody/localhost" in refusal(f"{address};principal=nobody/_HOST", kdc.env)
        assert "principal=" in refusal(address, kdc.env)
        if level != "auth-conf":
            assert f"no more protection than {level}" in refusal(f"{url};saslQop=auth-conf", kdc.env)


def test_zookeeper(sandbox, tmp_path):
    keeper, port = tmp_path / "zookeeper", free_port()
    keeper.mkdir()
    (keeper / "zoo.cfg").write_text(f"dataDir={keeper}\nclientPort={port}\nclientPortAddress=127.0.0.1\n")
    main = ["-Dzookeeper.admin.enableServer=false", "org.apache.zookeeper.server.ZooKeeperServerMain", "zoo.cfg"]
    authority = Authority(tmp_path / "authority")
    settings = tls_settings(authority) | {
        "hive.server2.support.dynamic.service.discovery": "true",
        "hive.zookeeper.quorum": f"127.0.0.1:{port}",
        "hive.server2.thrift.bind.host": "localhost",
    }
    login = f"user={sandbox.user};password={sandbox.password};sslTrustStore={authority.certificate}"
    url = f"jdbc:hive2://127.0.0.1:{free_port()},127.0.0.1:{port}/;serviceDiscoveryMode=zooKeeper;{login}"
    assert "no ZooKeeper server answers" in refusal(url)
    with java_server(sandbox, keeper, {}, *main, port=port):
        assert "check zooKeeperNamespace" in refusal(url)
        with hiveserver2(sandbox, tmp_path, settings):
            assert sql(f"{url};retries=30", "select 7") == ["7"]
            assert "check the user and password" in refusal(url.replace(sandbox.password, "wrong"))


def test_a_long_statement_behind_a_proxy_that_cuts_after_eight_seconds():
    with MockHive(lambda _: Answer([("n", "int")], [(1,)], seconds=20), hold=5) as mock:
        with idle_cutting_relay(mock.port, 8) as port:
            assert query(f"jdbc:hive2://127.0.0.1:{port}/", "q") == [(1,)]


def test_http_in_a_network_of_its_own(sandbox):
    """In HTTP mode Hive listens on every interface, so it gets none but loopback. `sandbox` has fetched the jars."""
    run_isolated(Path(__file__).with_name("isolated_http.py"))


def test_generating_and_running_outlive_their_tickets(sandbox, database, tmp_path):
    """HDFS, the Metastore and HiveServer2 all demand Kerberos, and the users' tickets last one minute."""
    with ExitStack() as stack:
        kdc = stack.enter_context(Kdc(tmp_path / "kdc"))
        hdfs = stack.enter_context(hdfs_cluster(sandbox, tmp_path / "hdfs", kdc, changes=HIVE_AS_USERS))
        uri, url = stack.enter_context(kerberized_hive(sandbox, tmp_path, hdfs))

        alice = kdc.keytab("alice", life="60s")
        (tmp_path / "keytab.yaml").write_text(f"hive:\n  login:\n    principal: alice@{REALM}\n    keytab: {alice}\n")
        with_cache = ["--url", url, "--database", database]
        with_keytab = [
            "--url",
            f"{url};kerberosKeytab={alice}",
            "--database",
            database,
            "--config",
            tmp_path / "keytab.yaml",
        ]
        stack.callback(sql, f"{url};kerberosKeytab={alice}", f"drop database {database} cascade", kdc.env)

        def generate(*flags):
            load = ["--location", f"{hdfs.uri}/data/tpcds", "--metastore", uri, "--metastore-principal", HIVE_PRINCIPAL]
            mr3ctl("tpcds", "gen", "--scale", "0.01", "--flat", *load, *flags, env=hdfs.env)

        def run(name, *flags):
            """Each pass opens new sessions, so the second logs in after the first ticket has ended."""
            pause = f"if [ -e {tmp_path}/{name}.begun ]; then sleep 75; fi; touch {tmp_path}/{name}.begun"
            passes = ["-q", 96, "-n", 2, "--before", pause, "--out", tmp_path / name]
            mr3ctl("tpcds", "run", *passes, *flags, env=hdfs.env)
            return [row["status"] for row in csv.DictReader((tmp_path / name / "run-times.csv").open())]

        generate("--tables", "store,store_sales", *with_keytab)
        kdc.kinit("alice", alice)
        generate("--tables", "store,store_sales,time_dim,household_demographics", *with_cache)
        kdc.kinit("alice", alice)
        with ThreadPoolExecutor() as pool:
            runs = [pool.submit(run, "cache", *with_cache), pool.submit(run, "keytab", *with_keytab)]
            assert [future.result() for future in runs] == [["success", "success"]] * 2
        assert "ticket" in refusal(url, kdc.env), "the ticket in the cache has not ended"
