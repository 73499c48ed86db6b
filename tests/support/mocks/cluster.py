"""A folder with a configuration, and the mock of kubectl on PATH."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml

from support.harness.product import mr3ctl
from support.harness.stack import files_of, write_config
from support.mocks import kubectl as mock_kubectl


class MockCluster:
    def __init__(self, folder, *changes):
        self.folder = folder
        write_config(folder, *changes)
        (folder / "cluster.json").write_text("{}")
        libraries = Path(yaml.__file__).parents[1]
        script = f'#!/bin/sh\nPYTHONPATH="{libraries}" exec "{sys.executable}" -S "{mock_kubectl.__file__}" "$@"\n'
        (folder / "kubectl").write_text(script)
        (folder / "kubectl").chmod(0o755)

    def options(self, fault="", **env):
        """For mr3ctl or Background."""
        return {"cwd": self.folder, "env": {"PATH": f"{self.folder}:{os.defpath}", "MOCK_FAULT": fault, **env}}

    def run(self, *arguments, fault="", status=0, **env):
        return mr3ctl("stack", *arguments, status=status, **self.options(fault, **env))

    def live(self):
        """The objects, under kind/name."""
        return json.loads((self.folder / "cluster.json").read_text())

    @contextmanager
    def edit(self):
        live = self.live()
        yield live
        (self.folder / "cluster.json").write_text(json.dumps(live))

    def start_mr3(self, workers=1):
        """Adds what Hive's MR3 would for the settings in the cluster, and returns the names."""
        with self.edit() as live:
            number = files_of(live["secret/client-am-config"])["MR3_APPLICATION_ID_TIMESTAMP"]
            made = [("Deployment", f"mr3master-{number}-0"), ("Service", f"service-master-{number}-0")]
            made += [("Pod", f"mr3worker-{index}") for index in range(workers)]
            objects = mock_kubectl.by_name({"kind": kind, "metadata": {"name": name}} for kind, name in made)
            objects[f"deployment/mr3master-{number}-0"]["spec"] = {"replicas": 1, "template": {}}
            live |= objects
        return set(objects)

    def make_ready(self):
        """Does the part of the controllers and the kubelet."""
        with self.edit() as live:
            for item in live.values():
                replicas = item.get("spec", {}).get("replicas")
                item["status"] = dict.fromkeys(["replicas", "readyReplicas", "updatedReplicas"], replicas)
                item["status"] |= {"phase": "Bound", "conditions": [{"type": "Ready", "status": "True"}]}
