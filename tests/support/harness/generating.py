"""Running `tpcds gen` and `verify` without Hive, and looking at the files."""

import functools
import hashlib
import tempfile
from pathlib import Path

from support.harness.product import mr3ctl

TEXT = ("--format", "textfile")
TINY = ("--scale", "0.01", "--tables", "item,reason")
SMALL = ("--scale", "0.01", "--tables", "store_returns,catalog_sales,inventory,item,reason")
ONE_FILE = ("--scale", "0.01", *TEXT, "--tables", "reason")
PARTITIONED = ("--scale", "0.01", *TEXT, "--tables", "web_returns")
SEVERAL_PARTS = ("--scale", "1", *TEXT, "--tables", "customer_demographics")  # on S3 and on HDFS
TWO_PARTS = ("--scale", "1", *TEXT, "--tables", "date_dim")  # on S3
GEN = ("tpcds", "gen", "--no-load")
KEYS = {"AWS_ACCESS_KEY_ID": "access", "AWS_SECRET_ACCESS_KEY": "hush", "no_proxy": "*"}  # MockS3's


def gen(folder, *flags, **options):
    return mr3ctl(*GEN, "--location", folder, *flags, **options)


def verify(folder, *flags, **options):
    return mr3ctl("tpcds", "verify", "--location", folder, *flags, **options)


def gen_remote(*flags, env=KEYS, status=0):
    """Also checks that no secret shows; they all hold "hush"."""
    result = mr3ctl(*GEN, "--verbose", *flags, env={"no_proxy": "*", **env}, status=status)
    assert "hush" not in result.stdout + result.stderr
    return result


def verify_remote(*flags, status=0):
    return mr3ctl("tpcds", "verify", *flags, env=KEYS, status=status)


def data_files(folder):
    """Those that Hive would read."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if not any(part[0] in "_." for part in path.relative_to(folder).parts))


def digests(folder):
    return {str(path.relative_to(folder)): hashlib.sha1(path.read_bytes()).digest() for path in data_files(folder)}


@functools.cache
def expected_files(data_set):
    """What a mock's `data_files` should be."""
    with tempfile.TemporaryDirectory() as name:
        gen(Path(name) / "data", *data_set)
        return {str(path.relative_to(name)): path.read_bytes() for path in data_files(Path(name))}
