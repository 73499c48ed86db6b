"""What a stack opens to the outside, and how our commands reach a HiveServer2 that it does not open."""

import json
import re

import pytest
from support.harness.faults import Background
from support.harness.product import mr3ctl
from support.harness.runs import column, mock_bench, row_of
from support.harness.stack import VARIANTS, generate, write_config
from support.mocks.cluster import MockCluster
from support.servers.databases import self_signed

NO_ADDRESS = {"basics.hiveserver2Ip": None, "basics.hiveserver2IpHostname": None}
LDAP = {"hive.authentication": "LDAP", "hive.ldap": {"url": "ldaps://ldap.example", "baseDN": "dc=example"}}
BALANCED, ADDRESS_ALONE = ("LoadBalancer", ["192.168.10.1"]), ("ClusterIP", ["192.168.10.1"])


@pytest.mark.parametrize(
    ("changes", "opened"),
    [
        ({}, {"apache": BALANCED}),
        (NO_ADDRESS, {"apache": BALANCED}),
        ({"hive.authentication": ""}, {"apache": BALANCED}),
        (NO_ADDRESS | {"hive.authentication": "NONE"}, {"apache": BALANCED}),
        ({"hive.authentication": "NONE"}, {"apache": BALANCED, "hiveserver2": ADDRESS_ALONE}),
        (LDAP, {"apache": BALANCED, "hiveserver2": BALANCED}),
        ({"timeline.gatewayLogin": False}, {"apache": ADDRESS_ALONE}),
        ({"basics.externalIp": None}, {}),
        (LDAP | {"basics.loadBalancerSourceRanges": None}, {"apache": ADDRESS_ALONE, "hiveserver2": ADDRESS_ALONE}),
        ({"basics.externalIp": None, "timeline.gatewayLogin": False}, {}),
        (VARIANTS["mr3-24-hive-3"], {"grafana": BALANCED, "ranger-admin": BALANCED}),
    ],
)
def test_a_server_with_no_login_is_opened_only_where_the_file_says(tmp_path, changes, opened):
    objects = generate(tmp_path, changes)
    services = {item["metadata"]["name"]: item["spec"] for item in objects.values() if item["kind"] == "Service"}
    reach = {name: (spec["type"], spec.get("externalIPs", [])) for name, spec in services.items()}
    assert {name: how for name, how in reach.items() if how != ("ClusterIP", [])} == opened
    for spec in services.values():
        assert spec.get("loadBalancerSourceRanges") == (["192.168.10.0/24"] if spec["type"] == "LoadBalancer" else None)
    fences = [
        item["spec"]["podSelector"]["matchLabels"] for item in objects.values() if item["kind"] == "NetworkPolicy"
    ]
    unfenced = {name for name, spec in services.items() if spec["selector"] not in fences}
    assert unfenced <= {"apache", *opened}


def test_an_address_that_stays_closed_is_pointed_out(tmp_path):
    write_config(tmp_path)
    assert "stays inside the cluster" in mr3ctl("stack", "validate", cwd=tmp_path).stderr
    assert "only once hive.authentication" in mr3ctl("stack", "client-config", "--for=beeline", cwd=tmp_path).stderr
    write_config(tmp_path, NO_ADDRESS)
    result = mr3ctl("stack", "client-config", "--for=beeline", cwd=tmp_path)
    assert "//127.0.0.1:9852/" in result.stdout and "port-forward -n hivemr3 service/hiveserver2 9852" in result.stderr
    write_config(tmp_path, NO_ADDRESS, {"hive.enableSsl": True})
    assert "hiveserver2Ip: a value is required" in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr


DEFAULTS = {"basics.allowCleartextPasswords": None, "basics.loadBalancerSourceRanges": None}
CLOSED_PAGES = {"basics.externalIp": None, "basics.externalIpHostname": None}
INGRESS = {"basics.externalIp": None, "basics.ingressTlsSecret": "tls"}
LOOPBACK = {"basics.externalIp": "127.0.0.1", "basics.hiveserver2Ip": "127.0.0.1"}
TLS = {"hive.enableSsl": True, "secret.ssl": VARIANTS["ranger-kerberos-ssl"]["secret.ssl"]}
POSTGRES = {"metastore.dbType": "POSTGRES", "metastore.databaseHost": "db.example"}
MR3_24 = VARIANTS["mr3-24-hive-3"] | {"ranger.dbHost": "mysql.data.svc:3306"}


@pytest.mark.parametrize(
    ("changes", "refused"),
    [
        ({}, ["basics.externalIp"]),
        ({"timeline.gatewayLogin": False}, ["basics.externalIp"]),
        ({"basics.useHttpsService": True}, []),
        (MR3_24 | {"basics.useHttpsService": True}, ["basics.externalIp"]),
        ({"basics.externalIp": None}, ["basics.externalIpHostname"]),
        (MR3_24 | {"basics.externalIp": None}, ["basics.externalIpHostname"]),
        (INGRESS, []),
        (INGRESS | MR3_24 | {"ranger.dbHost": "db.example"}, ["ranger.dbHost"]),
        (INGRESS | MR3_24 | TLS | {"ranger.dbHost": "db.example", "ranger.enableRangerDatabaseSsl": True}, []),
        (CLOSED_PAGES, []),
        (CLOSED_PAGES | POSTGRES, ["metastore.databaseHost"]),
        (CLOSED_PAGES | POSTGRES | {"metastore.dbType": "MSSQL"}, ["metastore.databaseHost"]),
        (CLOSED_PAGES | POSTGRES | TLS | {"metastore.enableMetastoreDatabaseSsl": True}, []),
        (CLOSED_PAGES | POSTGRES | {"metastore.databaseHost": "a.data.svc,b.data.svc:5433"}, []),
        (CLOSED_PAGES | POSTGRES | {"metastore.databaseHost": "a.data.svc,b.example"}, ["metastore.databaseHost"]),
        (LOOPBACK | LDAP, []),
        (LOOPBACK | {"basics.loadBalancerSourceRanges": "10.0.0.0/8"}, ["basics.externalIp"]),
        (INGRESS | LDAP, ["basics.hiveserver2Ip"]),
        (INGRESS | LDAP | TLS, []),
        (INGRESS | LDAP | NO_ADDRESS, []),
        (INGRESS | LDAP | TLS | {"hive.ldap.url": "ldap://ldap.auth.svc:389 ldap://b.c.svc.cluster.local"}, []),
        (INGRESS | LDAP | TLS | {"hive.ldap.url": "ldaps://a.example ldap://a.svc.example"}, ["hive.ldap.url"]),
    ],
)
def test_a_password_leaves_the_cluster_in_clear_only_where_the_file_allows_it(tmp_path, changes, refused):
    write_config(tmp_path, DEFAULTS, changes)
    errors = mr3ctl("stack", "validate", cwd=tmp_path, status=2 if refused else 0).stderr
    assert re.findall(r"yaml:\d+: ([\w.]+): .*allowCleartextPasswords", errors) == refused
    write_config(tmp_path, DEFAULTS, changes, {"basics.allowCleartextPasswords": True})
    mr3ctl("stack", "validate", cwd=tmp_path)


@pytest.mark.parametrize("release", [{}, MR3_24])
def test_pages_with_no_host_name_stay_inside(tmp_path, release):
    cluster = MockCluster(tmp_path, release, DEFAULTS, CLOSED_PAGES)
    shown = cluster.run("apply").stdout
    assert ("port-forward -n hivemr3 service/apache 8080" in shown) == (not release)
    assert ("networkpolicy/apache" in cluster.live()) == (not release)
    for item in cluster.live().values():
        assert item["kind"] != "Ingress"
        if item["kind"] == "Service":
            assert item["spec"]["type"] == "ClusterIP" and not item["spec"].get("externalIPs")
        if item["kind"] == "NetworkPolicy":
            assert all("from" in rule for rule in item["spec"]["ingress"])


def test_without_a_gateway_the_ingress_leads_to_each_page_that_has_a_login(tmp_path):
    objects = generate(tmp_path, MR3_24, DEFAULTS, INGRESS, {"basics.ingressClassName": "alb"})
    spec = objects["Ingress/pages-ingress"]["spec"]
    assert spec["ingressClassName"] == "alb" and spec["tls"] == [{"hosts": ["orange1"], "secretName": "tls"}]
    routes = {path["path"]: path["backend"]["service"] for path in spec["rules"][0]["http"]["paths"]}
    assert {path: service["name"] for path, service in routes.items()} == {"/grafana": "grafana", "/": "ranger-admin"}
    for service in routes.values():
        assert objects[f"Service/{service['name']}"]["spec"]["ports"][0]["port"] == service["port"]["number"]
    assert "root_url = https://orange1/grafana/" in objects["ConfigMap/timeline-conf-configmap"]["data"]["defaults.ini"]
    write_config(tmp_path, MR3_24, {"basics.ingressClassName": "alb"})
    assert '"alb" would go unused' in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr


@pytest.fixture
def closed(tmp_path):
    """A mock HiveServer2 behind the mock of kubectl: the bench, and options for mr3ctl."""
    cluster = MockCluster(tmp_path, NO_ADDRESS)
    with cluster.edit() as live:
        live["service/hiveserver2"] = {"kind": "Service"}
    with mock_bench(tmp_path) as bench:
        yield bench, cluster.options(MOCK_SERVICE_PORT=bench.mock.port)


def test_queries_go_through_kubectl(closed, tmp_path):
    bench, options = closed
    bench.answers["select v"] = row_of(7)
    with Background("sql", "-e", "select v", "--json", "--context=other", **options) as run:
        result = run.finish()
    assert "7" in result.stdout and "Using hiveserver2.hivemr3:9852 in context mock" in result.stderr
    assert "any user of this machine can reach it" in result.stderr
    calls = (tmp_path / "calls").read_text()
    assert "--context=other" in calls and "port-forward --address=127.0.0.1 service/hiveserver2 :9852" in calls


def test_a_run_outlasts_the_replacement_of_the_pod(closed, tmp_path):
    bench, options = closed
    flags = [*bench.queries("select q"), "--out=out", "--database=d", "--before", "touch pod-replaced"]
    with Background("tpcds", "run", *flags, **options) as run:
        run.finish()
    assert column(tmp_path / "out", "status") == ["success"]
    assert (tmp_path / "calls").read_text().count("port-forward") == 2
    assert json.loads((tmp_path / "out" / "run.json").read_text())["address"].startswith("hiveserver2.hivemr3")


@pytest.mark.parametrize("stop", [Background.kill, Background.interrupt])
def test_the_tunnel_ends_with_the_command(closed, stop):
    bench, options = closed
    bench.answers["select slow"] = row_of(1, seconds=60)
    with Background("sql", "-e", "select slow", **options) as run:
        run.wait_for(lambda: bench.received("select slow"))
        stop(run)


def test_a_tunnel_that_cannot_be_made_exits_3(closed, tmp_path):
    options = closed[1]
    options["env"]["MOCK_FAULT"] = "port-forward echo pod is not running >&2; exit 1"
    assert "pod is not running" in mr3ctl("sql", "-e", "select 1", status=3, **options).stderr
    options["env"]["MOCK_FAULT"] = "port-forward sleep 600"
    with Background("sql", "-e", "select 1", "--kubectl-timeout=2", **options) as run:
        run.finish(3)
    options["env"]["MOCK_FAULT"] = ""
    del options["env"]["MOCK_SERVICE_PORT"]
    errors = mr3ctl("sql", "-e", "select 1", status=3, **options).stderr
    assert "9852: connection refused" in errors and "noSasl" not in errors
    (tmp_path / "cluster.json").write_text("{}")
    assert "stack apply" in mr3ctl("sql", "-e", "select 1", status=3, **options).stderr


# ---- PEM files. tests/long/test_database-tls.py gives them to real drivers.


def test_only_the_certificates_of_a_pem_file_are_passed_on(tmp_path):
    first, second = (self_signed(tmp_path, name).read_text() for name in ("first", "second"))
    text = f"\ufeff{first}# A comment\n{(tmp_path / 'first.key').read_text()}{second}"
    (tmp_path / "ca.pem").write_bytes(text.replace("\n", "\r\n").encode())
    objects = generate(tmp_path, {"metastore.databaseCaFile": "ca.pem"})
    conf = objects["ConfigMap/hivemr3-conf-configmap-metastore"]
    assert conf["data"]["database-ca.pem"] == first + second
    assert "sslMode=VERIFY_IDENTITY" in conf["data"]["hive-site.xml"] and "database-ca.jks" in conf["binaryData"]
    assert generate(tmp_path, {"metastore.databaseCaFile": "ca.pem"}) == objects

    (tmp_path / "ca.pem").write_text(second)
    renewed = generate(tmp_path, {"metastore.databaseCaFile": "ca.pem"})
    changed = {name for name in objects if objects[name] != renewed[name]}
    assert changed == {"ConfigMap/hivemr3-conf-configmap-metastore", "StatefulSet/metastore"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"metastore.databaseCaFile": "absent.pem"}, "absent.pem"),
        ({"metastore.databaseCaFile": "server.key"}, "has no certificate"),
        ({"metastore.databaseCaFile": "cut.pem"}, "certificate 2 in"),
        ({"metastore.databaseCaFile": "server.crt", "metastore.dbType": "ORACLE"}, "takes no PEM file"),
        ({"metastore.databaseCaFile": "server.crt", "metastore.enableMetastoreDatabaseSsl": False}, "turns TLS on"),
        ({"metastore.databaseCheckHostName": False}, "needs databaseCaFile"),
        (MR3_24 | {"ranger.dbCaFile": "server.key"}, "ranger.dbCaFile: "),
    ],
)
def test_a_pem_file_that_cannot_work_is_refused(tmp_path, changes, words):
    text = self_signed(tmp_path).read_text()
    (tmp_path / "cut.pem").write_text(text + text[:200])
    write_config(tmp_path, changes)
    assert words in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr
