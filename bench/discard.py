"""`tpcds gen` to null://, where neither the disk's size nor its speed plays a part."""

import json
import subprocess

from support.harness.product import MR3CTL, environment


def command(scale: float, *flags: object) -> list[str]:
    return [str(word) for word in [MR3CTL, "tpcds", "gen", "--scale", scale, "--location", "null://", *flags]]


def plan(scale: float, *flags: object) -> dict[str, dict[str, int]]:
    """The expected files, rows and bytes of each table."""
    output = subprocess.check_output(command(scale, "--dry-run", "--json", "--quiet", *flags), env=environment())
    tables: dict[str, dict[str, int]] = json.loads(output)["tables"]
    return tables
