"""A real S3 server on loopback, which checks signatures: SeaweedFS, from conda-forge."""

import json
import secrets
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

from support.harness.conda import conda_prefix
from support.harness.product import environment, free_port
from support.servers.server import running_server

BUCKET = "warehouse"


@dataclass
class S3:
    """BUCKET exists, and also answers at BUCKET.localhost. `env` lets mr3ctl find the server and log in."""

    port: int
    access_key: str
    secret_key: str

    @property
    def endpoint(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self):
        keys = {"AWS_ACCESS_KEY_ID": self.access_key, "AWS_SECRET_ACCESS_KEY": self.secret_key}
        return {"AWS_ENDPOINT_URL": self.endpoint, **keys}

    def curl(self, target, *arguments):
        """The body of a request that another client than ours makes and signs."""
        login = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", f"{self.access_key}:{self.secret_key}"]
        command = ["curl", "-sSf", "--noproxy", "*", "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD", *login, *arguments]
        return subprocess.run([*command, f"{self.endpoint}/{target}"], check=True, stdout=subprocess.PIPE).stdout


def seaweedfs_program():
    return conda_prefix("s3", "seaweedfs") / "bin" / "weed"


@contextmanager
def s3_server(folder):
    folder.mkdir(parents=True, exist_ok=True)
    server = S3(free_port(), "tester", secrets.token_hex(16))
    keys = [{"accessKey": server.access_key, "secretKey": server.secret_key}]
    identity = {"name": "tester", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    flags = {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 1024,
        "volume.max": 100,
        "volume.preStopSeconds": 0,
        "filer": "true",
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.domainName": "localhost",
        "s3.port": server.port,
        "s3.port.grpc": free_port(),
        "s3.port.iceberg": 0,
        **{f"{part}.{port}": free_port() for part in ("master", "volume", "filer") for port in ("port", "port.grpc")},
    }
    command = [seaweedfs_program(), "server", *(f"-{name}={value}" for name, value in flags.items())]
    with running_server(command, server.port, folder / "server.log", environment()) as process:
        try:
            server.curl(BUCKET, "-X", "PUT", "--retry", "10", "--retry-all-errors")
            yield server
        finally:
            process.kill()  # a clean stop takes half a minute, and the data is of no more use
