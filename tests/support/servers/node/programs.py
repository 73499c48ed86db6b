"""The node's programs, fetched into the cache folder on first use."""

import os
import subprocess

from support.harness.conda import CACHE, conda_prefix
from support.harness.debian import unpacked_package
from support.servers.kubernetes import kubernetes_programs

KUBE_ROUTER = "github.com/cloudnativelabs/kube-router/v2/cmd/kube-router@v2.1.0"


def _network_prefix():
    return conda_prefix("node-network", "cni-plugins=1.3.0", "coredns=1.8.4")


def cni_plugins():
    return _network_prefix() / "lib" / "cni"


def _kube_router_folder():
    """kube-router enforces NetworkPolicies. Neither Debian nor conda-forge has it, so it is compiled."""
    folder = CACHE / "kube-router"
    if not (folder / "kube-router").exists():
        go = conda_prefix("go", "go-nocgo") / "bin" / "go"
        env = {**os.environ, "CGO_ENABLED": "0", "GOBIN": str(folder), "GOPATH": str(CACHE / "go-modules")}
        subprocess.run([go, "install", "-modcacherw", KUBE_ROUTER], env=env, check=True)
    return folder


def search_path():
    """A value for PATH that finds every program of the node."""
    containerd = unpacked_package("containerd") / "usr" / "bin"
    folders = [kubernetes_programs(), containerd, _network_prefix() / "bin", _kube_router_folder()]
    return ":".join([*map(str, folders), "/usr/sbin", "/usr/bin"])
