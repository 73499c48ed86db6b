"""Stands in for `mapred streaming` on a mock of WebHDFS: unpacks the archive and runs the mapper for each shard.

$SKIP names a shard to leave out, and $BEFORE is a shell command to run in the unpacked archive. With
$HANG, the job starts and never ends."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote
from urllib.request import ProxyHandler, build_opener

flags = dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
archive, link = flags["-archives"].removeprefix("file://").split("#")
server, path = flags["-input"].removeprefix("webhdfs://").split("/", 1)
url = f"http://{server}/webhdfs/v1/{quote(path)}?op=OPEN&offset=0"
shards = build_opener(ProxyHandler({})).open(url).read().decode().split()
print("INFO mapreduce.Job: Running job: job_17_0001", flush=True)
if "HANG" in os.environ:
    signal.pause()

# A container gets none of the client's environment, but a sanitized build needs its settings.
env = {name: value for name, value in os.environ.items() if name.endswith(("SAN_OPTIONS", "G_SLICE"))}
env["mapreduce_job_user_name"] = "alice"
with tempfile.TemporaryDirectory() as container:
    (Path(container) / link).mkdir()
    subprocess.run(["tar", "-xf", unquote(archive), "-C", link], cwd=container, check=True)
    subprocess.run(os.environ.get("BEFORE", ":"), shell=True, cwd=Path(container) / link, check=True)
    for shard in (shard for shard in shards if shard != os.environ.get("SKIP")):
        task = {"input": f"40\t{shard}\n", "text": True, "env": env, "cwd": container}
        if status := subprocess.run(flags["-mapper"].split(), **task).returncode:
            sys.exit(f"Error: java.lang.RuntimeException: subprocess failed with code {status}")
