"""What every command has in common."""

import re

import pytest
from support.harness.product import help_pages, mr3ctl


def test_version():
    assert re.fullmatch(r"mr3ctl \d+\.\d+\.\d+\n", mr3ctl("--version").stdout)


def test_every_command_has_help_and_no_flag_twice():
    for path, text in help_pages():
        flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)
        assert "Usage:" in text and "(null)" not in text, path
        assert len(flags) == len(set(flags)), path


def test_a_misspelt_command_gets_its_near_miss():
    assert "Did you mean tpcds?" in mr3ctl("tcpds", status=2).stderr


def test_help_takes_the_words_of_a_command():
    assert mr3ctl("help", "tpcds", "gen").stdout == mr3ctl("tpcds", "gen", "--help").stdout
    assert mr3ctl("tpcds", "help", "dsdgen").stdout == mr3ctl("tpcds", "dsdgen", "-help").stdout
    assert "Did you mean gen?" in mr3ctl("help", "tpcds", "gne", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tpcds", "Commands:"),
        ("--local sql", "flags go after the command"),
        ("completion", "needs bash|zsh"),
        ("completion fish", "use bash or zsh"),
        ("sql --local --profile a", "give only one of"),
        ("sql --cluster", "./mr3ctl.cluster.yaml"),
    ],
)
def test_bad_usage_says_what_to_do(words, message):
    done = mr3ctl(*words.split(), status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_stray_word_is_not_echoed():
    assert "hunter2" not in mr3ctl("sql", "hunter2", status=2).stderr


def test_the_strongest_configuration_file_is_read(tmp_path):
    def file_read(*flags, **env):
        done = mr3ctl("stack", "validate", *flags, cwd=tmp_path, env={"XDG_CONFIG_HOME": tmp_path, **env}, status=2)
        return re.search(r"marker_(\w+)", done.stderr)[1]

    (tmp_path / "mr3ctl").mkdir()
    names = {"mr3ctl.yaml": "plain", "é b": "named", "mr3ctl.tpcds.yaml": "here", "mr3ctl/tpcds.yaml": "hidden"}
    for name, marker in {**names, "mr3ctl/cluster.yaml": "home"}.items():
        (tmp_path / name).write_text(f"marker_{marker}: 1\n")
    assert file_read() == file_read(MR3CTL_CONFIG="") == "plain"
    assert file_read(MR3CTL_CONFIG="é b") == file_read("--config", "é b", MR3CTL_CONFIG="mr3ctl.yaml") == "named"
    assert file_read("--tpcds", MR3CTL_CONFIG="é b") == "here"
    assert file_read("--profile", "cluster") == "home"


def test_a_file_that_was_meant_is_not_passed_over_for_the_sandbox(tmp_path):
    (tmp_path / "mr3ctl.yml").touch()
    assert "rename mr3ctl.yml" in mr3ctl("sql", "-e", "select 1", cwd=tmp_path, status=2).stderr
    (tmp_path / "mr3ctl.yaml").symlink_to("moved.yaml")
    assert "cannot read mr3ctl.yaml" in mr3ctl("sql", "-e", "select 1", cwd=tmp_path, status=2).stderr


def test_a_message_cannot_steer_the_terminal():
    assert 'no command "a [2J b  c\té"' in mr3ctl("a\033[2J\rb\x9bc\té", status=2).stderr


def test_a_newer_configuration_file_is_refused(tmp_path):
    (tmp_path / "mr3ctl.yaml").write_text("version: 2\n")
    assert "a newer mr3ctl wrote it" in mr3ctl("sql", "-e", "select 1", cwd=tmp_path, status=2).stderr
