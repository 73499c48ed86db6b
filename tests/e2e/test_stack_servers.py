"""The gateway's and Prometheus's files, in the real programs."""

import base64
import json
import os
import re
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support.harness.debian import unpacked_package
from support.harness.product import free_port
from support.harness.stack import VARIANTS, files_of, generate
from support.servers.server import running_server


class MockBackEnd(BaseHTTPRequestHandler):
    """Answers with the server that it stands for, the path and the login that reached it."""

    def do_GET(self):
        body = f"{self.server.name} {self.path} {self.headers['Authorization']}".encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def debian_form(conf, root, port, back_ends):
    """The file as Debian's httpd needs it: two modules are built in there, and every address is on loopback."""
    conf = conf.replace("/usr/local/apache2", str(root)).replace("Listen 8080", f"Listen 127.0.0.1:{port}")
    conf = re.sub(r"LoadModule (unixd|log_config)_module .*\n", "", conf)
    for address, server in back_ends.items():
        conf = conf.replace(address, f"localhost:{server.server_port}")
    assert all(target.startswith("localhost:") for target in re.findall(r"^Proxy.* http://(\S+)", conf, re.M))
    return conf


def start_back_end(name, address=("127.0.0.1", 0)):
    server = ThreadingHTTPServer(address, MockBackEnd)
    server.name = name
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


def with_own_hosts(hosts):
    """The start of a command that sees that file as /etc/hosts."""
    privileges = [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]
    return ["unshare", *privileges, "--mount", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', hosts]


@contextmanager
def gateway(objects, back_ends=None, hosts=None):
    """Yields a function that gets a path through httpd, and returns the status with the body or the redirect.
    The mocks behind it are added to `back_ends`."""
    conf = files_of(objects["ConfigMap/apache-configmap"])["httpd.conf"]
    back_ends = {} if back_ends is None else back_ends
    for address in set(re.findall(r"[\w-]+\.hivemr3\.svc\.cluster\.local:\d+", conf)):
        back_ends[address] = start_back_end(address.replace(".hivemr3.svc.cluster.local", ""))
    port = free_port()

    def get(path, password=None, scheme=None):
        headers = {"X-Forwarded-Proto": scheme} if scheme else {}
        if password:
            headers["Authorization"] = "Basic " + base64.b64encode(f"admin:{password}".encode()).decode()
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.getheader("Location") or response.read().decode()

    # httpd's children are www-data, who cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        (root / "modules").symlink_to("/usr/lib/apache2/modules")
        (root / "logs").mkdir()
        (root / "key").mkdir()
        if "Secret/apache-secret" in objects:
            (root / "key" / "htpasswd").write_text(files_of(objects["Secret/apache-secret"])["htpasswd"])
        (root / "httpd.conf").write_text(debian_form(conf, root, port, back_ends))
        command = ["/usr/sbin/apache2", "-DNO_DETACH", "-f", root / "httpd.conf"]
        with running_server([*with_own_hosts(hosts), *command] if hosts else command, port, root / "log"):
            yield get
    for server in back_ends.values():
        server.shutdown()
        server.server_close()


def test_the_gateway_routes_and_guards_the_pages_that_have_no_login(tmp_path):
    objects = generate(tmp_path, VARIANTS["ranger-kerberos-ssl"], {"spark.driverNameStr": "spark1,spark10"})
    password = json.loads((tmp_path / "mr3ctl.secrets.json").read_text())["gatewayPassword"]
    guarded = {"ui": "timeline:8080", "timeline": "timeline:9188", "spark1": "spark1:4040", "spark10": "spark10:4040"}
    with gateway(objects) as get:
        assert get("/healthz")[0] == 204
        assert get("/ranger/login.jsp") == (200, "ranger:6080 /login.jsp None")
        assert get("/grafana/login") == (200, "timeline:3000 /login None")
        assert get("/superset/welcome") == (200, "supersetbi:8088 /superset/welcome None")
        for route, server in guarded.items():
            assert get(f"/{route}")[0] == get(f"/{route}/a")[0] == get(f"/{route}/a", "admin")[0] == 401
            assert get(f"/{route}/a?b=c", password) == (200, f"{server} /a?b=c None")


def test_the_gateway_has_no_route_to_what_is_off(tmp_path):
    with gateway(generate(tmp_path, VARIANTS["no-superset"], {"timeline.gatewayLogin": False})) as get:
        assert get("/") == (302, "http://orange1:8080/ui/")
        assert get("/ui/") == (200, "timeline:8080 / None")
        assert get("/ranger/")[0] == 403


def test_the_gateway_follows_a_pod_to_its_new_address(tmp_path):
    hosts, back_ends = tmp_path / "hosts", {}
    hosts.write_text("127.0.0.1 localhost\n")
    with gateway(generate(tmp_path), back_ends, hosts) as get:
        # There are enough requests to reach each of httpd's processes.
        assert all(get(path)[0] == 200 for path in ["/grafana/", "/"] * 20)
        for address, old in list(back_ends.items()):
            back_ends[f"new {address}"] = start_back_end("new", ("127.0.0.2", old.server_port))
        hosts.write_text("127.0.0.2 localhost\n")
        assert {get(path) for path in ["/grafana/", "/"] * 20} == {(200, "new / None")}


def test_behind_an_ingress_with_tls_no_page_asks_for_a_password_over_plain_http(tmp_path):
    with gateway(generate(tmp_path, VARIANTS["ingress-ldap"])) as get:
        for path in "/ui/a?b=c", "/grafana/login", "/":
            assert get(path, scheme="http") == (302, f"https://orange1{path}")
        assert get("/ui/", scheme="https")[0] == 401 and get("/healthz")[0] == 204


@pytest.fixture(scope="module")
def promtool():
    # Later releases have it in a package of its own.
    separate = subprocess.run(["apt-cache", "show", "promtool"], capture_output=True).stdout
    return unpacked_package("promtool" if separate else "prometheus") / "usr" / "bin" / "promtool"


@pytest.mark.parametrize(("variant", "masters"), [("example", 2), ("mr3-24-hive-3", 1)])
def test_prometheus_accepts_its_file_and_scrapes_the_masters(tmp_path, promtool, variant, masters):
    objects = generate(tmp_path, VARIANTS[variant])
    text = files_of(objects["ConfigMap/timeline-conf-configmap"])["prometheus.yml"]
    (tmp_path / "prometheus.yml").write_text(text)
    subprocess.run([promtool, "check", "config", tmp_path / "prometheus.yml"], check=True)
    keys = [files_of(item) for name, item in objects.items() if name.startswith("Secret/client-am-config")]
    assert len(keys) == masters
    assert re.findall(r"service-master-(\d{4})-0", text) == [key["MR3_APPLICATION_ID_TIMESTAMP"] for key in keys]
