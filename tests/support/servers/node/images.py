"""The node's images, built with buildah and kept as archives in the cache folder until their sources change."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.harness.conda import CACHE
from support.harness.maven import maven_jars
from support.harness.product import MR3CTL, ROOT
from support.servers.sandbox import private_sandbox
from support.servers.schematool import metastore_home

FOLDER = CACHE / "images"
STAND_IN = ROOT / "tests" / "support" / "stand_in"
BASE = "docker.io/library/debian:12-slim"
HIVE_SOURCES = [ROOT / "lib" / "sandbox" / "data", STAND_IN / "jars.txt", STAND_IN / "java"]


def _buildah(*arguments):
    """Its store is in the cache folder. What it writes elsewhere goes to mounts that end with it."""
    hide = 'for place in /var/lib /etc/cni; do [ ! -d $place ] || mount -t tmpfs tmpfs $place; done; exec "$@"'
    store = ["--root", FOLDER / "store", "--runroot", FOLDER / "run", "--storage-driver", "overlay"]
    command = ["unshare", "--mount", "sh", "-ec", hide, "sh", "buildah", *store, *arguments]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]


def _build(name, context, *flags):
    # Left to itself buildah raises these limits, which root may not do in a container.
    flags += ("--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096")
    _buildah("build", "--isolation=chroot", "--pull-never", "--layers", "--tag", name, *flags, context)


def _build_from_text(name, text, context):
    (context / "Containerfile").write_text(text)
    _build(name, context)


def _digest(sources):
    """Changes with the name, mode or bytes of any file in these files and folders."""
    digest = hashlib.sha256()
    for path in sorted(path for source in sources for path in (source, *source.rglob("*")) if path.is_file()):
        digest.update(f"{path.relative_to(ROOT)} {path.stat().st_mode} {path.stat().st_size}\n".encode())
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cached(kind, version, build):
    """The archive of the image that build(name) makes. Older archives of its kind are removed."""
    archive = FOLDER / f"{kind}@{version}.tar"
    if not archive.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        _base_image()
        build(f"localhost/{kind}")
        for old in FOLDER.glob(f"{kind}@*"):
            old.unlink()
        _buildah("push", "--disable-compression", f"localhost/{kind}", f"oci-archive:{archive}.new")
        Path(f"{archive}.new").rename(archive)
    return archive


def _base_image():
    """Debian's essential packages stand in for its image, so no registry is needed."""
    if (FOLDER / "base.ready").exists():
        return
    with tempfile.TemporaryDirectory(dir=FOLDER) as context:
        apt = Path(context, "apt.conf")
        apt.write_bytes(subprocess.check_output(["apt-config", "dump", "Acquire"]))
        no_servers = r"""printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$1/usr/sbin/policy-rc.d" """
        options = ["--quiet", "--variant=minbase", f"--aptopt={apt}", f"--customize-hook={no_servers}"]
        subprocess.run(["unshare", "--mount", "mmdebstrap", *options, "bookworm", f"{context}/root.tar"], check=True)
        _build_from_text(BASE, "FROM scratch\nADD root.tar /\n", Path(context))
    (FOLDER / "base.ready").touch()


def pause_image():
    """Holds each Pod's namespaces open."""
    return _cached(
        "pause", _digest([STAND_IN / "Containerfile"]), lambda name: _build(name, STAND_IN, "--target=pause")
    )


def mr3ctl_image():
    """Our own Containerfile, built from the files that .dockerignore lets through."""
    admitted = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M)
    sources = [ROOT / name for name in ("Containerfile", ".dockerignore", *admitted)]
    return _cached("mr3ctl", _digest(sources), lambda name: _build(name, ROOT, "--file", ROOT / "Containerfile"))


def refreshed_mr3ctl_image():
    """The last build of our Containerfile with the build folder's program in it, which takes seconds."""
    if not any(FOLDER.glob("mr3ctl@*.tar")):
        return mr3ctl_image()

    def build(name):
        with tempfile.TemporaryDirectory(dir=FOLDER) as context:
            shutil.copy(MR3CTL, context)
            _build_from_text(name, "FROM localhost/mr3ctl\nCOPY mr3ctl /usr/bin/\n", Path(context))

    return _cached("refreshed", _digest([MR3CTL]), build)


def apache_hive():
    """A folder with the jars, numbered in the order of the class path, and Hive's schema scripts."""
    folder = FOLDER / "apache-hive"
    stamp, version = FOLDER / "apache-hive.ready", _digest(HIVE_SOURCES)
    if stamp.exists() and stamp.read_text() == version:
        return folder
    stamp.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "lib").mkdir(parents=True)
    more = re.findall(r"^[^#\n].*", (STAND_IN / "jars.txt").read_text(), re.M)
    with private_sandbox() as sandbox:
        class_path = re.search(r'-cp "conf:(.*)"', (sandbox.folder / "conf" / "java.args").read_text())[1]
        jars = [*sandbox.folder.glob("conf/*.jar"), *map(Path, class_path.split(":"))]
        jars += [*sorted(metastore_home().glob("lib/*.jar")), *maven_jars(more, "stand-in-jars")]
        for number, jar in enumerate(jars):
            shutil.copyfile(jar, folder / "lib" / f"{number:03}-{jar.name}")
    shutil.copytree(metastore_home() / "scripts", folder / "scripts")
    sources = sorted(STAND_IN.glob("java/*.java"))
    subprocess.run(
        ["javac", "--release=17", "-proc:none", "-cp", "lib/*", "-d", "classes", *sources], cwd=folder, check=True
    )
    stamp.write_text(version)
    return folder


def stand_in_image():
    """Stands in for every image of MR3's. STAND_IN's Containerfile says how."""

    def build(name):
        with tempfile.TemporaryDirectory(dir=FOLDER) as context:
            shutil.copytree(STAND_IN, context, dirs_exist_ok=True)
            shutil.copytree(apache_hive(), Path(context, "apache-hive"), copy_function=os.link)
            _build(name, context)

    return _cached("stand-in", _digest([STAND_IN, *HIVE_SOURCES]), build)


def remove_old_layers():
    _buildah("rmi", "--prune")
