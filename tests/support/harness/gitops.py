"""kustomize and Helm, from conda-forge."""

from support.harness.conda import conda_prefix


def program(name):
    """The path of "kustomize", "helm 3" or "helm 4"."""
    if name == "helm 3":
        return conda_prefix("helm3", "kubernetes-helm=3.19.0") / "bin" / "helm"
    return conda_prefix("gitops", "kustomize=5.8.1", "kubernetes-helm=4.2.0") / "bin" / name.split()[0]
