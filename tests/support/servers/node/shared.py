"""A node that has the stack's images. Run as a program, this keeps one for many runs of the tests, until Ctrl-C."""

import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from support.harness.product import mr3ctl
from support.servers.node import images
from support.servers.node.daemons import PAUSE_IMAGE
from support.servers.node.node import Node, private_node

# The stack's default images.
MR3_IMAGES = [
    "hive:4.0.0.mr3.2.1",
    "hive:4.0.0.mr3.2.4",
    "httpd:2.4",
    "mr3ui:1.5",
    "ranger:2.6.0",
    "spark3:3.2.2",
    "superset:1.4.2",
]


def _load_images(node, pause, stand_in, ours):
    version = mr3ctl("--version").stdout.split()[1]
    node.load_image(pause, PAUSE_IMAGE)
    node.load_image(stand_in, *(f"docker.io/mr3project/{name}" for name in MR3_IMAGES))
    node.load_image(ours, f"docker.io/library/mr3ctl:{version}")


@contextmanager
def _new_node(ours):
    archives = images.pause_image(), images.stand_in_image(), ours
    images.remove_old_layers()
    # SIGTERM would otherwise end this process at once, and leave the node's cgroups and folder behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with private_node() as node:
        _load_images(node, *archives)
        yield node


@contextmanager
def shared_node():
    """The running node whose folder is $MR3CTL_TEST_NODE, with this build's program in its image; or else a new one."""
    if folder := os.environ.get("MR3CTL_TEST_NODE"):
        node = Node(Path(folder))
        _load_images(node, images.pause_image(), images.stand_in_image(), images.refreshed_mr3ctl_image())
        yield node
    else:
        with _new_node(images.mr3ctl_image()) as node:
            yield node


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), _new_node(images.refreshed_mr3ctl_image()) as kept:
        print(f"export MR3CTL_TEST_NODE={kept.folder}", flush=True)
        signal.pause()
