"""`-` in the place of an output is standard output, or else an error. It is never the name of a file."""

import json
import re

import pytest
import yaml
from support.harness.product import help_pages, mr3ctl
from support.harness.stack import generate, write_config


def test_a_stack_goes_to_standard_output_with_its_drivers(tmp_path):
    write_config(tmp_path)
    text = mr3ctl("stack", "generate", "--out", "-", cwd=tmp_path).stdout
    listed = json.loads(mr3ctl("stack", "generate", "--out=-", "--json", cwd=tmp_path).stdout)
    assert {path.name for path in tmp_path.iterdir()} == {"mr3ctl.yaml", "mr3ctl.secrets.json"}
    assert list(yaml.load_all(text, yaml.CSafeLoader)) == listed["items"] == list(generate(tmp_path).values())
    mr3ctl("stack", "generate", "--out", "./-", cwd=tmp_path)
    assert (tmp_path / "-" / "run.yaml").exists()


def test_a_clients_settings_are_printed_as_without_the_flag(tmp_path):
    write_config(tmp_path)
    command = ["stack", "client-config", "--for", "trino"]
    assert mr3ctl(*command, "--out", "-", cwd=tmp_path).stdout == mr3ctl(*command, cwd=tmp_path).stdout
    assert not (tmp_path / "-").exists()


def test_every_other_out_flag_refuses_it(tmp_path):
    commands = [
        path for path, text in help_pages() if re.search(r"^  --out\b(?!p)", text, re.M) and "stack" not in path
    ]
    assert len(commands) >= 2
    for command in commands:
        arguments = ["a", "b"] if "compare" in command else []
        assert "write ./-" in mr3ctl(*command, *arguments, "--out", "-", cwd=tmp_path, status=2).stderr, command
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command",
    [
        "stack init --config -",
        "tpcds gen --scale 0.01 --tables reason --no-load --location -",
        "tpcds gen --scale 0.01 --tables reason --no-load --location null:// --shards 2 --prepare -",
    ],
)
def test_other_outputs_refuse_it(tmp_path, command):
    assert "write ./-" in mr3ctl(*command.split(), cwd=tmp_path, status=2).stderr
    assert not any(tmp_path.iterdir())
