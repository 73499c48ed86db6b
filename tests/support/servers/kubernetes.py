"""A real Kubernetes control plane on loopback, from conda-forge. It has no nodes, so Pods stay pending."""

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


class Cluster:
    """`env` points kubectl, and so mr3ctl, at this cluster alone. Its context is named loopback."""

    def __init__(self, folder, programs, port, token):
        self.config = {
            "current-context": "loopback",
            "contexts": [{"name": "loopback", "context": {"cluster": "loopback", "user": "admin"}}],
            "clusters": [
                {
                    "name": "loopback",
                    "cluster": {
                        "server": f"https://127.0.0.1:{port}",
                        "certificate-authority": str(folder / "certs" / "apiserver.crt"),
                    },
                }
            ],
            "users": [{"name": "admin", "user": {"token": token}}],
        }
        (folder / "kubeconfig").touch(0o600)
        (folder / "kubeconfig").write_text(json.dumps(self.config))
        self.env = {
            "KUBECONFIG": folder / "kubeconfig",
            "KUBECACHEDIR": folder / "cache",
            "PATH": f"{programs}:{environment()['PATH']}",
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

    def set_pod_status(self, namespace, name, status):
        """Does what a kubelet would."""
        patch = json.dumps({"status": status})
        self.kubectl("patch", "-n", namespace, "pod", name, "--subresource=status", "--type=merge", "-p", patch)

    def mr3ctl(self, *arguments, env=None, **options):
        return mr3ctl(*arguments, env={**self.env, **(env or {})}, **options)


@contextmanager
def kubernetes(folder):
    """Yields a Cluster whose files are in `folder`."""
    packages = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd=3.4.16"]
    programs = conda_prefix("kubernetes", *packages) / "bin"
    store, peer, port, controllers = (free_port() for _ in range(4))
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "sa.key", "2048"], check=True, capture_output=True)
    cluster = Cluster(folder, programs, port, token)

    with ExitStack() as servers:

        def start(program, listens, **flags):
            command = [programs / program, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())]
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
            etcd_servers=f"http://127.0.0.1:{store}",
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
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
            kubeconfig="kubeconfig",
            bind_address="127.0.0.1",
            secure_port=controllers,
            leader_elect="false",
            flex_volume_plugin_dir="flex",
            pvclaimbinder_sync_period="1s",
            controllers=CONTROLLERS,
        )
        yield cluster
