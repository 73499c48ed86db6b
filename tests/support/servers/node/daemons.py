"""Runs inside the node's namespaces, in its folder: starts every daemon, and ends when one of them does."""

import json
import os
import resource
import subprocess
from pathlib import Path

from support.servers.kubernetes import command_line, kubernetes, wait_until
from support.servers.node.programs import cni_plugins

NODE_ADDRESS = "10.88.0.1"
POD_RANGE = "10.88.0.0/24"
SERVICE_RANGE = "10.89.0.0/16"
# Plays a machine beside the cluster: what listens on the node's loopback answers at this address, to Pods too.
OUTSIDE_ADDRESS = "10.90.0.1"
PAUSE_IMAGE = "localhost/pause:1"

CONTAINERD = """\
version = 2
root = "{folder}/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{pause}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {{bin_dir = "{plugins}", conf_dir = "{folder}/cni"}}
"""
COREFILE = """\
cluster.local in-addr.arpa {{
    bind {address}
    kubernetes cluster.local in-addr.arpa {{
        kubeconfig {folder}/kubeconfig loopback
    }}
}}
. {{
    bind {address}
    template ANY ANY {{
        rcode NXDOMAIN
    }}
}}
"""
POD_NETWORK = {
    "cniVersion": "1.0.0",
    "name": "pods",
    "type": "bridge",
    "bridge": "pods",
    "hairpinMode": True,
    "ipam": {
        "type": "host-local",
        "subnet": POD_RANGE,
        "gateway": NODE_ADDRESS,
        "routes": [{"dst": SERVICE_RANGE, "gw": NODE_ADDRESS}, {"dst": f"{OUTSIDE_ADDRESS}/32", "gw": NODE_ADDRESS}],
    },
}
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupDriver": "cgroupfs",
    "clusterDNS": [NODE_ADDRESS],
    "clusterDomain": "cluster.local",
    "resolvConf": "",
    # The tests shrink each Pod's CPU to fit the node, and a JVM that was held to so little would take minutes to start.
    "cpuCFSQuota": False,
    "evictionHard": {"memory.available": "100Mi", "nodefs.available": "100Mi", "imagefs.available": "100Mi"},
    "failSwapOn": False,
    "imageGCHighThresholdPercent": 100,
    "maxOpenFiles": resource.getrlimit(resource.RLIMIT_NOFILE)[1],
    "oomScoreAdj": 0,
    "protectKernelDefaults": True,
    "volumePluginDir": "/var/lib/kubelet-plugins",
}


def write_settings(folder):
    (folder / "containerd.toml").write_text(CONTAINERD.format(folder=folder, pause=PAUSE_IMAGE, plugins=cni_plugins()))
    (folder / "Corefile").write_text(COREFILE.format(folder=folder, address=NODE_ADDRESS))
    (folder / "kubelet.json").write_text(json.dumps(KUBELET))
    (folder / "cni").mkdir()
    (folder / "cni" / "pods.conf").write_text(json.dumps(POD_NETWORK))


def start(program, **flags):
    with open(f"{program}.log", "w") as log:
        return subprocess.Popen(command_line(program, flags), stdout=log, stderr=log)


def start_node(folder, cluster):
    login = {"kubeconfig": folder / "kubeconfig"}
    daemons = [start("containerd", config="containerd.toml")]
    wait_until(Path("/run/containerd/containerd.sock").exists)
    daemons += [
        start("kubelet", **login, config="kubelet.json", root_dir=folder / "kubelet", node_ip=NODE_ADDRESS),
        start("kube-scheduler", **login, secure_port=0, leader_elect="false"),
        start("coredns", conf="Corefile"),
    ]
    wait_until(lambda: cluster.get("default", "nodes"))
    only_firewall = {"run_router": "false", "run_service_proxy": "false", "enable_cni": "false"}
    daemons += [
        start("kube-proxy", **login, proxy_mode="nftables", conntrack_max_per_core=0, oom_score_adj=0),
        start("kube-router", **login, **only_firewall, service_cluster_ip_range=SERVICE_RANGE),
    ]
    cluster.kubectl("wait", "node/node", "--for=condition=Ready", "--timeout=3m")
    return daemons


def main():
    folder = Path.cwd()
    write_settings(folder)
    api_flags = {
        "bind_address": "0.0.0.0",
        "endpoint_reconciler_type": "lease",
        "service_cluster_ip_range": SERVICE_RANGE,
        "kubelet_preferred_address_types": "InternalIP",
        "feature_gates": "MutatingAdmissionPolicy=true",
        "runtime_config": "admissionregistration.k8s.io/v1beta1=true",
    }
    controller_flags = {
        "controllers": "*",
        "service_account_private_key_file": "sa.key",
        "root_ca_file": "certs/apiserver.crt",
    }
    with kubernetes(folder, NODE_ADDRESS, api_flags, controller_flags) as cluster:
        daemons = start_node(folder, cluster)
        cluster.kubectl("apply", "-f", Path(__file__).with_name("host_network.yaml"))
        (folder / "ready").touch()
        ended, _ = os.wait()
        raise SystemExit(f"{[daemon.args[0] for daemon in daemons if daemon.pid == ended] or 'A server'} has ended")


if __name__ == "__main__":
    main()
