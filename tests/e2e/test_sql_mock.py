"""mr3ctl sql against a scripted server: what is sent, what is printed, and what is kept secret."""

import csv
import io
import json
import random

import pytest
from support.harness.locales import in_locale
from support.harness.odbc import connection_string
from support.harness.product import mr3ctl
from support.harness.terminal import Terminal
from support.mocks.hive import Answer, MockHive

PASSWORD = "hunter2 {;=}\t"


def test_values_of_any_length_come_whole():
    chance = random.Random(1)
    longest = [*[5] * 1500, *range(0, 1200), 40000, *[5] * 100]
    rows = [(n, "".join(chance.choices('ab,"\n\\é', k=length))) for n, length in enumerate(longest)]
    names = ["n", "é" * 3000]
    with MockHive(lambda sql: Answer(list(zip(names, ["int", "string"], strict=True)), rows)) as mock:
        printed = mr3ctl("sql", "--url", mock.url, "-e", "q", "--output", "csv").stdout
    assert list(csv.reader(io.StringIO(printed))) == [names, *([str(n), text] for n, text in rows)]


@pytest.mark.parametrize("cap", [7, 1000])
def test_every_kind_of_value_is_printed_whole_among_nulls(cap):
    """Of 38 digits, a decimal is too long for a small buffer, and ODBC does not let it be cut."""
    chance = random.Random(cap)
    kinds = {
        "decimal(38,0)": lambda: str(-(10**37) - chance.randrange(10**37)),
        "smallint": lambda: chance.randrange(-(2**15), 2**15),
        "int": lambda: chance.randrange(10 ** chance.randrange(10)),
        "bigint": lambda: chance.choice([-(2**63), 10**8 - 1, 10**8, chance.getrandbits(chance.randrange(64))]),
        "double": lambda: chance.randrange(-999, 999) / 7,
        "binary": lambda: chance.randbytes(chance.randrange(40)),
        "string": lambda: "x" * chance.randrange(40),
    }
    rows = [[None if chance.random() < n % 400 / 300 else make() for make in kinds.values()] for n in range(1500)]
    with MockHive(lambda sql: Answer([("c", kind) for kind in kinds], rows), cap=cap) as mock:
        printed = mr3ctl("sql", "--url", mock.url, "-e", "q", "--output", "tsv").stdout

    def spelled(value):
        return "\\N" if value is None else value.hex().upper() if isinstance(value, bytes) else str(value)

    assert printed.splitlines()[1:] == ["\t".join(map(spelled, row)) for row in rows]


def test_a_value_ends_where_a_very_long_one_begins():
    """The length of 16 MiB is the first whose leading byte is not zero."""
    rows = [("short",), ("x" * 2**24,), ("last",)]
    with MockHive(lambda sql: Answer([("s", "string")], rows)) as mock:
        printed = mr3ctl("sql", "--url", mock.url, "-e", "q", "--output", "json").stdout
    assert [(row["s"],) for row in json.loads(printed)] == rows


@pytest.mark.parametrize("locale", ["C", "de_DE", "tr_TR"])
def test_the_locale_changes_nothing(locale):
    env = {"LC_ALL": "C"} if locale == "C" else in_locale(locale)
    with MockHive(lambda sql: Answer([("I", "double"), ("s", "string")], [(1234.5, sql)])) as mock:
        url = mock.url + ";LOGINTIMEOUT=30"
        printed = mr3ctl("sql", "--url", url, "-e", "é한; EXIT; no", "--json", env=env).stdout
    assert json.loads(printed) == [{"I": 1234.5, "s": "é한"}]


def test_reals_have_the_fewest_digits_that_read_back():
    chance = random.Random(2)
    reals = [0.0, -0.0, 1e-5, 0.1, 100.0, 999999999999999.9, *(2.0**power for power in range(-16, 50))]
    for _ in range(5000):
        reals.append(float(f"{chance.uniform(1, 9) * 10 ** chance.randrange(-5, 15):.{chance.randrange(18)}e}"))
    with MockHive(lambda sql: Answer([("x", "double")], [(real,) for real in reals])) as mock:
        printed = mr3ctl("sql", "--url", mock.url, "-e", "q", "--output", "tsv", "--no-header").stdout.split()
    for real, text in zip(reals, printed, strict=True):
        assert float(text) == real and (text == repr(real) or "e-05" in repr(real))


def test_text_that_is_not_utf_8_is_not_sent():
    with MockHive() as mock:
        for flags in (["-e", "insert '\udce9'"], ["--hivevar", "v=\udce9", "-e", "q"]):
            assert "not UTF-8" in mr3ctl("sql", "--url", mock.url, *flags, status=2).stderr
    assert not mock.statements


def test_a_server_s_message_cannot_steer_the_terminal():
    with MockHive(lambda sql: Answer(error="bad \x1b[2J\x9bvalue")) as mock:
        assert "bad  [2J  value" in mr3ctl("sql", "--url", mock.url, "-e", "q", status=1).stderr


def test_a_login_in_a_flag_beats_one_in_the_environment():
    env = {"MR3CTL_USER": "stale", "MR3CTL_PASSWORD": PASSWORD}
    with MockHive() as mock:
        odbc = connection_string(mock.url, UID="c")
        for flags in (["--url", mock.url + ";user=a;password=p"], ["--url", mock.url, "--user", "b"], ["--odbc", odbc]):
            mr3ctl("sql", *flags, "-e", "q", env=env)
        assert "give it once" in mr3ctl("sql", "--odbc", odbc, "--user", "d", "-e", "q", status=2).stderr
    assert mock.logins == [("a", "p"), ("b", PASSWORD), ("c", PASSWORD)]


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_a_password_is_never_printed(transport):
    with MockHive(lambda sql: Answer(error=f"cannot run {sql}"), transport, password="right") as mock:
        secret_setting = ["--hiveconf", "fs.s3a.secret.key=hunter2"]
        for status, flags in [
            (3, ["--url", mock.url]),
            (3, ["--url", mock.url + ";password=hunter2"]),
            (2, ["--url", mock.url + ";password=hunter2;x"]),
            (2, ["--url", "jdbc:hive2://me:hunter2@127.0.0.1:1"]),
            (3, ["--odbc", connection_string(mock.url + ";password=hunter2", PWD=PASSWORD)]),
            (2, ["--url", mock.url + ";password=right", *secret_setting]),
        ]:
            result = mr3ctl("sql", "--verbose", *flags, "-e", "q", env={"MR3CTL_PASSWORD": PASSWORD}, status=status)
            assert "hunter2" not in result.stdout + result.stderr


def test_the_prompt_reads_utf_8_in_any_locale_and_misses_no_ctrl_c(tmp_path):
    with MockHive() as mock, Terminal("--url", mock.url, env={"XDG_STATE_HOME": tmp_path, "LC_ALL": "C"}) as terminal:
        for _ in range(50):
            terminal.type("abandoned\n", prompt=" > ")
            terminal.type("\x03", prompt="sql> ")
        terminal.type("é한 \udcff;\n", "Done")
        terminal.leave()
    assert mock.statements[1:] == ["é한 \ufffd"]


def test_a_deployment_s_file_with_blanks_does_not_lead_to_the_sandbox(tmp_path):
    mr3ctl("stack", "init", cwd=tmp_path)
    assert "names no HiveServer2" in mr3ctl("sql", "-e", "q", cwd=tmp_path, status=2).stderr


def test_a_terminal_shows_how_many_tasks_are_done(tmp_path):
    with MockHive({"slow": Answer(seconds=600, tasks=(8, 0, 0))}.get, hold=0.05) as mock:
        with Terminal("--url", mock.url, env={"XDG_STATE_HOME": tmp_path}) as terminal:
            terminal.type("slow;\n", prompt="4 of 8 tasks done")
            terminal.type("\x03", "cancelled")
            terminal.leave()
