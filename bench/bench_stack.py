"""`stack generate` beside MR3's TypeScript generator, each on the cluster of MR3's quick start; each layout beside the
program that reads it; then how each `stack` and `config` command grows with its input.

The generator is in no registry. To measure it too, install Node.js and set MR3_TYPESCRIPT to the typescript/ folder of
https://github.com/mr3project/mr3 at commit 8867577.
"""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

from measure import QUICK, Usage, measure, median, print_table, ratio
from support.harness.gitops import program
from support.harness.product import FIXTURES, MR3CTL, environment
from support.harness.stack import generate
from support.mocks.kubectl import VIEW

# The versions that its instructions install today no longer work together.
PEER_PACKAGES = [
    "typescript@4.7",
    "ts-node@10.7.0",
    "js-yaml@4",
    "uuid@8",
    "es6-template-strings@2",
    "@tsconfig/node12@1",
    "@types/node@16.11.7",
    "@types/js-yaml@4",
    "@types/uuid@8",
]


def run_ours(folder: Path, rounds: int, fresh: bool) -> list[Usage]:
    """The first run, which also makes the secrets file, is not counted."""
    config = shutil.copy(FIXTURES / "stack" / "cluster.yaml", folder)
    outs = [folder / f"out{index if fresh else ''}" for index in range(rounds + 1)]
    return [measure([MR3CTL, "stack", "generate", "--config", config, "--out", out], environment()) for out in outs][1:]


def run_peer(source: str, folder: Path, rounds: int) -> list[Usage]:
    shutil.copytree(source, folder)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PEER_PACKAGES], check=True)
    with chdir(folder / "src" / "general" / "run"):
        Path("server").symlink_to("../../server")
        runs = [measure([folder / "node_modules" / ".bin" / "ts-node", "run.ts"]) for _ in range(rounds)]
        # It exits 0 whatever happens.
        if "kind: Deployment" not in Path("run.yaml").read_text():
            raise RuntimeError("MR3's generator wrote no stack")
    return runs


def compare_with_peer() -> None:
    rounds = 10 if QUICK else 100
    source = os.environ.get("MR3_TYPESCRIPT")
    with tempfile.TemporaryDirectory() as name:
        peer = run_peer(source, Path(name) / "peer", 1 if QUICK else 5) if source else []
        results = {
            "stack generate, into a new folder": run_ours(Path(name), rounds, fresh=True),
            "stack generate, over earlier files": run_ours(Path(name), rounds, fresh=False),
            "mr3ctl --version": [measure([MR3CTL, "--version"]) for _ in range(rounds)],
        }
    if peer:
        results["MR3's generator"] = peer
    rows = []
    for title, runs in results.items():
        usage = median(runs)
        compared = peer and title.startswith("stack")
        faster = ratio([run.wall for run in peer], [run.wall for run in runs]) if compared else ""
        rows.append([title, f"{usage.wall * 1000:.1f}", f"{usage.cpu * 1000:.1f}", faster])
    print_table("Generating the stack", ["Command", "Wall (ms)", "CPU (ms)", "Faster by"], rows)
    if not peer:
        print("\nMR3's generator was not measured; see MR3_TYPESCRIPT in bench/bench_stack.py.")


def compare_layouts() -> None:
    """The readers do another job than we do: they show what a pipeline already spends on the same objects."""
    rounds = 3 if QUICK else 30
    rows = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        env = environment(HOME=folder)
        ours = [MR3CTL, "stack", "generate", "--config", FIXTURES / "stack" / "cluster.yaml", "--external-secrets"]
        commands = {
            f"stack generate --layout {layout}": [*ours, "--layout", layout, "--out", layout]
            for layout in ("single", "kustomize", "helm")
        }
        commands["kustomize build"] = [program("kustomize"), "build", "kustomize"]
        commands["helm template"] = [program("helm 4"), "template", "helm"]
        for title, command in commands.items():
            usage = median([measure(command, env) for _ in range(rounds + 1)][1:])
            rows.append([title, f"{usage.wall * 1000:.1f}", f"{usage.cpu * 1000:.1f}", f"{usage.megabytes:.0f}"])
    print_table("Writing and reading each layout", ["Command", "Wall (ms)", "CPU (ms)", "Memory (MB)"], rows)


# It does next to no work, so that the time is ours. The cluster holds live.json until something is deleted.
KUBECTL = f"""#!/bin/sh
case "$*" in
config*) echo '{json.dumps(VIEW)}';;
get*namespace/*) ;;
get*) [ -e deleted ] || cat live.json;;
delete*) : >deleted;;
esac
"""
COMMANDS = [
    "stack init --config new.yaml",
    "stack json-schema",
    "stack validate",
    "stack generate",
    "stack client-config --for spark",
    "stack apply",
    "stack diff",
    "stack status --no-statement",
    "stack delete",
    "config import env.sh",
]


def write_inputs(size: int) -> None:
    """`size` each of site keys, hosts, mounts, secret variables, workers and lines of env.sh and hive-site.xml."""
    numbers = range(size)
    changes = {
        "config.hive": {f"key.{n}": n for n in numbers},
        "basics.hostAliases": [{"ip": f"10.0.{n // 256}.{n % 256}", "hostnames": f"host{n}"} for n in numbers],
        "basics.hostPaths": [f"/data{n}" for n in numbers],
        "basics.s3aCredentialProvider": "InstanceProfile",
        "secret.secretEnvVars": [{"name": f"V{n}", "value": n} for n in numbers],
    }
    live = list(generate(Path.cwd(), changes).values())
    for item in live:
        counts = dict.fromkeys(["replicas", "readyReplicas", "updatedReplicas"], 1)
        item["status"] = {"phase": "Bound", "conditions": [{"type": "Ready", "status": "True"}], **counts}
    live += [{"kind": "Pod", "metadata": {"name": f"mr3worker-{n}"}} for n in numbers]
    Path("live.json").write_text(json.dumps({"items": live}))
    Path("kubectl").write_text(KUBECTL)
    Path("kubectl").chmod(0o755)
    Path("env.sh").write_text("".join(f"V{n}=${{V{n}:-{n}}}\n" for n in numbers) + "HIVE_DATABASE_NAME=d\n")
    properties = "".join(f"<property><name>key.{n}</name><value>{n}</value></property>\n" for n in numbers)
    Path("hive-site.xml").write_text(f"<configuration>{properties}</configuration>")


def run_afresh(command: str) -> Usage:
    for name in ("deleted", "new.yaml"):
        Path(name).unlink(missing_ok=True)
    return measure([MR3CTL, *command.split()], environment(PATH=f"{Path.cwd()}:{os.defpath}"))


def show_growth() -> None:
    sizes, rounds = ([1, 700], 1) if QUICK else ([1, 700, 7000], 3)
    rows = [[command.split(" --")[0].removesuffix(" env.sh")] for command in COMMANDS]
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_inputs(size)
            for row, command in zip(rows, COMMANDS, strict=True):
                usage = median([run_afresh(command) for _ in range(rounds)])
                row.append(f"{usage.cpu * 1000:.0f} ms, {usage.megabytes:.0f} MB")
    title = "CPU and memory with N each of site keys, hosts, mounts, secret variables and workers"
    print_table(title, ["Command", *(f"N = {size}" for size in sizes)], rows)


def main() -> None:
    compare_with_peer()
    compare_layouts()
    show_growth()


if __name__ == "__main__":
    main()
