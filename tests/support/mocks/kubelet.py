"""A mock of the kubelet, for tests that inject faults: it runs a Pod's container as a local process, with no image."""

import os
import re
import subprocess
from base64 import b64decode

from support.harness.product import MR3CTL
from support.harness.stack import files_of

TERMINATION_LOG = "/dev/termination-log"


class Container:
    """It gets no variable and no file but those of its specification. Mounts become folders under `folder`."""

    def __init__(self, spec, pod, objects, folder):
        self.folder = folder / pod["metadata"]["name"]
        self.folder.mkdir(parents=True, exist_ok=True)
        self.places = {TERMINATION_LOG: self.folder / "termination-log"}
        self.places[TERMINATION_LOG].touch()
        volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
        for mount in spec["volumeMounts"]:
            self.places[mount["mountPath"]] = self._mount(volumes[mount["name"]], objects)
        self.env = {item["name"]: self._value(item, pod, objects) for item in spec["env"]}
        # Without its settings, a sanitized build reports races in GLib's allocator, and into a log that no test reads.
        self.env |= {name: value for name, value in os.environ.items() if name.endswith(("SAN_OPTIONS", "G_SLICE"))}
        assert spec["command"] == ["mr3ctl"]
        self.arguments = [self._place(re.sub(r"\$\$|\$\((\w+)\)", self._expand, word)) for word in spec["args"]]

    def _mount(self, volume, objects):
        if "persistentVolumeClaim" in volume:
            return self.folder.parent / volume["persistentVolumeClaim"]["claimName"]
        if "emptyDir" in volume:
            files = {}
        else:
            data = objects[f"Secret/{volume['secret']['secretName']}"].get("data", {})
            files = {key: b64decode(value) for key, value in data.items()}
        (self.folder / volume["name"]).mkdir(exist_ok=True)
        for key, content in files.items():
            (self.folder / volume["name"] / key).write_bytes(content)
        return self.folder / volume["name"]

    def _value(self, item, pod, objects):
        source = item.get("valueFrom", {})
        if secret := source.get("secretKeyRef"):
            return files_of(objects[f"Secret/{secret['name']}"])[secret["key"]]
        if field := source.get("fieldRef"):
            section, key = re.fullmatch(r"metadata\.(\w+)\['(.*)'\]", field["fieldPath"]).groups()
            return pod["metadata"][section][key]
        return self._place(item["value"])

    def _expand(self, match):
        return self.env.get(match[1], match[0]) if match[1] else "$"

    def _place(self, text):
        for inside, outside in self.places.items():
            text = text.replace(inside, str(outside))
        return text

    def start(self):
        with (self.folder / "log").open("a") as log:
            env = self.env | {"HOME": str(self.folder)}
            return subprocess.Popen([MR3CTL, *self.arguments], env=env, cwd=self.folder, stdout=log, stderr=log)

    def final_status(self, code):
        message = self.places[TERMINATION_LOG].read_text() or (
            (self.folder / "log").read_text()[-2048:] if code else ""
        )
        state = {"terminated": {"exitCode": 128 - code if code < 0 else code, "message": message}}
        return pod_status("Failed" if code else "Succeeded", state)


def pod_status(phase, state):
    container = {"name": "mr3ctl", "image": "", "imageID": "", "ready": False, "restartCount": 0, "state": state}
    return {"phase": phase, "containerStatuses": [container]}
