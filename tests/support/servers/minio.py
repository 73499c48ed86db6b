"""MinIO on loopback, from conda-forge. It has server-side encryption, policies, checksums and Object Lock."""

import base64
import json
import secrets
from contextlib import contextmanager

import botocore.config
import botocore.session

from support.harness.conda import conda_prefix
from support.harness.product import environment, free_port
from support.servers.s3 import S3
from support.servers.server import running_server

KMS_KEY = "warehouse-key"


class Minio(S3):
    def client(self, service="s3"):
        """botocore's, as the administrator."""
        config = botocore.config.Config(proxies={}, retries={"max_attempts": 10})
        keys = {"aws_access_key_id": self.access_key, "aws_secret_access_key": self.secret_key}
        session = botocore.session.get_session()
        return session.create_client(service, "us-east-1", endpoint_url=self.endpoint, config=config, **keys)

    def env_denying(self, condition):
        """Like `env`, with temporary keys that may write no object for which the policy's condition holds."""
        everything = {"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::*"}
        denial = everything | {"Effect": "Deny", "Action": "s3:PutObject", "Condition": condition}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [everything, denial]})
        role = {"RoleArn": "arn:minio:iam:::role/unused", "RoleSessionName": "test"}
        keys = self.client("sts").assume_role(**role, Policy=policy)["Credentials"]
        return self.env | {
            "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
            "AWS_SESSION_TOKEN": keys["SessionToken"],
        }


@contextmanager
def minio_server(folder):
    server = Minio(free_port(), "tester", secrets.token_hex(16))
    env = environment(
        MINIO_ROOT_USER=server.access_key,
        MINIO_ROOT_PASSWORD=server.secret_key,
        MINIO_KMS_SECRET_KEY=f"{KMS_KEY}:{base64.b64encode(secrets.token_bytes(32)).decode()}",
        MINIO_BROWSER="off",
        MINIO_UPDATE="off",
        HOME=folder,
    )
    minio = conda_prefix("minio", "minio-server") / "bin" / "minio"
    command = [minio, "server", "--quiet", "--address", f"127.0.0.1:{server.port}", folder / "data"]
    with running_server(command, server.port, folder / "server.log", env):
        yield server
