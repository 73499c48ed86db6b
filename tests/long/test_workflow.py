"""The GitHub Actions workflow is well formed."""

import subprocess

from support.harness.conda import conda_prefix
from support.harness.product import ROOT


def test_actionlint_finds_nothing():
    subprocess.run([conda_prefix("actionlint", "actionlint") / "bin/actionlint"], cwd=ROOT, check=True)
