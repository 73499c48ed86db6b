"""A real Kubernetes node, in namespaces of its own that have no route out. It needs root and cgroup v1."""
