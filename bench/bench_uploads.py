"""The client's CPU for each gigabyte that `tpcds gen` uploads to MinIO, by kind of checksum and encryption.

Without TLS each request is also hashed with SHA-256 for its signature, so that cost is in every row but the first."""

import json
import tempfile
from pathlib import Path

from measure import QUICK, measure, median, print_table
from support.harness.product import MR3CTL, environment, mr3ctl
from support.servers.minio import KMS_KEY, minio_server

DATA = ["tpcds", "gen", "--no-load", "--scale", "0.1" if QUICK else "1", "--flat", "--tables", "store_sales"]
DATA += ["--format", "textfile", "--threads", "2"]
ROUNDS = 1 if QUICK else 3
SETTINGS = ["", f"--s3-kms-key {KMS_KEY}", *(f"--s3-checksum {name}" for name in ("CRC32", "CRC32C", "SHA256", "MD5"))]


def main() -> None:
    gigabytes = json.loads(mr3ctl(*DATA, "--location", "null://", "--json").stdout)["bytes"] / 1e9
    runs = {"null://": [measure([MR3CTL, *DATA, "--location", "null://"], environment()) for _ in range(ROUNDS)]}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder, minio_server(Path(folder)) as minio:
            minio.client().create_bucket(Bucket="bench")
            for number, flags in enumerate(SETTINGS):
                command = [MR3CTL, *DATA, "--location", f"s3a://bench/{number}", *flags.split()]
                runs.setdefault(flags or "Defaults", []).append(
                    measure(command, environment(no_proxy="*", **minio.env))
                )
    rows = [[name, f"{median(usages).cpu / gigabytes:.2f}"] for name, usages in runs.items()]
    print_table(f"Writing {gigabytes:.2f} GB of text, median of {ROUNDS}", ["Settings", "CPU s for each GB"], rows)


if __name__ == "__main__":
    main()
