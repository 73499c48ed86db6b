"""A real Kubernetes control plane, from conda-forge. Its Pods stay pending, unless support.servers.node adds a node."""

import json
import secrets
import subprocess
import time
from contextlib import ExitStack, contextmanager

from support.harness.conda import conda_prefix
from support.harness.product import environment, free_port, mr3ctl
from support.servers.server import running_server

VERSION = "1.34.3"
CONTROLLERS = (
    "deployment,replicaset,statefulset,job,serviceaccount,namespace,garbagecollector,"
    "persistentvolume-binder,pvc-protection,pv-protection"
)


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the cluster did not get there in time"
        time.sleep(0.5)
    return result


def write_kubeconfig(folder, server, token):
    cluster = {"server": server, "certificate-authority": str(folder / "certs" / "apiserver.crt")}
    config = {
        "current-context": "loopback",
        "contexts": [{"name": "loopback", "context": {"cluster": "loopback", "user": "admin"}}],
        "clusters": [{"name": "loopback", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
    }
    (folder / "kubeconfig").touch(0o600)
    (folder / "kubeconfig").write_text(json.dumps(config))


def kubernetes_programs():
    packages = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd=3.4.16"]
    return conda_prefix("kubernetes", *packages) / "bin"


def command_line(program, flags):
    return [program, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())]


class Cluster:
    """`env` points kubectl, and so mr3ctl, at the cluster whose files are in `folder`. Its context is loopback."""

    def __init__(self, folder):
        self.config = json.loads((folder / "kubeconfig").read_text())
        self.env = {
            "KUBECONFIG": folder / "kubeconfig",
            "KUBECACHEDIR": folder / "cache",
            "PATH": f"{kubernetes_programs()}:{environment()['PATH']}",
        }

    def kubectl(self, *arguments, check=True, **options):
        command = ["kubectl", *map(str, arguments)]
        result = subprocess.run(command, env=environment(**self.env), capture_output=True, text=True, **options)
        assert not check or result.returncode == 0, result.stderr
        return result

    def get(self, namespace, kinds):
        """The objects of those kinds, under Kind/name."""
        items = json.loads(self.kubectl("get", "-n", namespace, kinds, "-o=json").stdout)["items"]
        return {f"{item['kind']}/{item['metadata']['name']}": item for item in items}

    def mr3ctl(self, *arguments, env=None, **options):
        return mr3ctl(*arguments, env={**self.env, **(env or {})}, **options)


@contextmanager
def kubernetes(folder, address="127.0.0.1", api_flags=None, controller_flags=None):
    """Yields a Cluster whose files are in `folder`. The flags given beat those here."""
    store, peer, port, controllers = (free_port() for _ in range(4))
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "sa.key", "2048"], check=True, capture_output=True)
    write_kubeconfig(folder, f"https://{address}:{port}", token)
    cluster = Cluster(folder)

    with ExitStack() as servers:

        def start(program, listens, changes=None, **flags):
            command = command_line(kubernetes_programs() / program, flags | (changes or {}))
            servers.enter_context(running_server(command, listens, folder / f"{program}.log"))

        start(
            "etcd",
            store,
            data_dir="etcd",
            listen_client_urls=f"http://127.0.0.1:{store}",
            advertise_client_urls=f"http://127.0.0.1:{store}",
            listen_peer_urls=f"http://127.0.0.1:{peer}",
        )
        start(
            "kube-apiserver",
            port,
            api_flags,
            etcd_servers=f"http://127.0.0.1:{store}",
            bind_address="127.0.0.1",
            advertise_address=address,
            secure_port=port,
            cert_dir="certs",
            token_auth_file="tokens.csv",
            authorization_mode="RBAC",
            service_account_key_file="sa.key",
            service_account_signing_key_file="sa.key",
            service_account_issuer=f"https://127.0.0.1:{port}",
            endpoint_reconciler_type="none",
            shutdown_watch_termination_grace_period="1s",
        )
        wait_until(lambda: cluster.kubectl("get", "--raw", "/readyz", check=False).returncode == 0)
        start(
            "kube-controller-manager",
            controllers,
            controller_flags,
            kubeconfig="kubeconfig",
            bind_address="127.0.0.1",
            secure_port=controllers,
            leader_elect="false",
            flex_volume_plugin_dir="flex",
            pvclaimbinder_sync_period="1s",
            controllers=CONTROLLERS,
        )
        yield cluster
