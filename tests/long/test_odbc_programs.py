"""Other people's ODBC programs, with their default settings, against the driver and real Hive.

The programs are in tests/fixtures/odbc_programs. What they write is read back by impyla, which does not use the driver.
"""

import functools
import shutil
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import pytest
from support.harness.conda import CACHE, conda_prefix
from support.harness.odbc import connection_string
from support.harness.product import FIXTURES, ROOT, environment

PROGRAMS = FIXTURES / "odbc_programs"
PYTHON_PACKAGES = ["arrow-odbc==10.6.2", "polars==2.1.0", "pyarrow==27.0.0"]
NODE_PACKAGE = "odbc@2.6.0"
EVERY_LIBRARY = "pyodbc turbodbc arrow-odbc polars odbc RODBC DBD::ODBC pdo php-odbc node".split()

SHORT_TEXT = "O'Brien \\ é한😀 ${x}; -- ?"
LONG_TEXT = SHORT_TEXT * 220
COLUMNS = (
    "small tinyint, big bigint, price decimal(12,6), ratio float, text string, code varchar(5), flag boolean, "
    "moment timestamp, `day` date, bytes binary"
)


def install_once(name, *commands):
    """The folder in which those commands have been run."""
    folder = CACHE / name
    stamp = folder / "commands.txt"
    if not stamp.exists() or stamp.read_text() != repr(commands):
        folder.mkdir(parents=True, exist_ok=True)
        for command in commands:
            subprocess.run(command, cwd=folder, check=True)
        stamp.write_text(repr(commands))
    return folder


@functools.cache
def interpreter(library):
    """The command that runs a library's program, and the variables that it needs."""
    if library in ("arrow-odbc", "polars"):
        install = ["bin/pip", "install", "--quiet", *PYTHON_PACKAGES]
        folder = install_once("arrow-odbc", ["python3", "-m", "venv", "."], install)
        return [folder / "bin/python", PROGRAMS / "client.py"], {}
    if library == "turbodbc":
        return [conda_prefix("turbodbc", "turbodbc=4.11.0", "setuptools<81") / "bin/python", PROGRAMS / "client.py"], {}
    if library == "odbc":
        return [conda_prefix("r-odbc", "r-odbc=1.6.4.1") / "bin/Rscript", PROGRAMS / "client.R"], {}
    if library == "node":
        assert shutil.which("npm"), "this check needs Node.js and npm; put them on PATH"
        folder = install_once("node-odbc", ["npm", "install", "--prefix", ".", NODE_PACKAGE])
        return ["node", PROGRAMS / "client.js"], {"NODE_PATH": folder / "node_modules"}
    program, script = {
        "RODBC": ("Rscript", "client.R"),
        "DBD::ODBC": ("perl", "client.pl"),
        "pdo": ("php", "client.php"),
        "php-odbc": ("php", "client.php"),
    }.get(library, (sys.executable, "client.py"))
    return [program, PROGRAMS / script], {}


class Programs:
    def __init__(self, url):
        self.url = url

    def start(self, library, action, argument, text=SHORT_TEXT, keys=None, flags=(), **variables):
        (program, script), needed = interpreter(library)
        connection = connection_string(self.url, **(keys or {}))
        env = environment(CONNECTION=connection, TEXT=text, LC_ALL="C.UTF-8", TZ="UTC", **needed, **variables)
        command = [program, *flags, script, library, action, argument]
        return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", timeout=600)

    def run(self, *arguments, **options):
        """The lines that a program prints, each as a list of values."""
        done = self.start(*arguments, **options)
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        return [line.split("\t") for line in done.stdout.splitlines()]

    def failure(self, *arguments, **options):
        """What a program says when it fails, which must not be by a crash."""
        done = self.start(*arguments, **options)
        assert done.returncode > 0, done.stdout[:1000]
        return done.stdout + done.stderr


@pytest.fixture
def programs(sandbox):
    return Programs(sandbox.hiveserver2_url)


# The column, its expression, and the ways in which the languages print its value.
VALUES = [
    ("text", "'O\\u0027Brien é한😀'", ["O'Brien é한😀"]),
    ("v1.2", "cast(-128 as tinyint)", ["-128"]),
    ("v2.2", "9007199254740993", ["9007199254740993"]),
    ("price", "cast(-345.67 as decimal(7,2))", ["-345.67"]),
    ("ratio", "cast(-0.0009765625 as float)", ["-0.0009765625", "-9.765625e-04", "-9.765625e-4"]),
    ("code", "cast('é한😀😀😀' as varchar(5))", ["é한😀😀😀"]),
    ("flag", "true", ["1", "True", "TRUE"]),
    ("moment", "timestamp '2001-02-03 03:04:05.678901'", ["2001-02-03 03:04:05.678901"]),
    ("day", "{d '2000-02-29'}", ["2000-02-29"]),
    ("tags", "array(1, 2)", ["[1,2]"]),
    ("empty", "''", [""]),
    ("nothing", "cast(null as string)", ["NULL"]),
    ("bytes", "unhex('00FF41')", ["00ff41", b"00FF41".hex()]),  # PDO reads every column as text.
]


@pytest.mark.parametrize("library", EVERY_LIBRARY)
def test_every_type_is_read(programs, library):
    values = VALUES[:-1] if library == "turbodbc" else VALUES  # It refuses binary columns.
    sql = "select " + ", ".join(f"{expression} as `{name}`" for name, expression, _ in values) + ";"
    names, row = programs.run(library, "read", sql)
    assert names == [name for name, _, _ in values]
    assert [(name, got) for (name, _, right), got in zip(values, row, strict=True) if got not in right] == []


@pytest.mark.parametrize("library", EVERY_LIBRARY)
def test_a_long_string_after_many_short_ones_is_whole(programs, library):
    sql = (
        "select n, if(n = 2500, repeat('é', 5000), 'a') s from (select posexplode(split(space(2500), ' ')) as (n, x)) t"
    )
    variables = {}
    if library == "DBD::ODBC":
        assert "LongReadLen" in programs.failure(library, "read", sql)
        variables = {"LONG_READ_LEN": 10000}
    rows = programs.run(library, "read", sql, **variables)[1:]
    assert rows == [[str(n), "a"] for n in range(2500)] + [["2500", "é" * 5000]]


@pytest.mark.parametrize("library", [name for name in EVERY_LIBRARY if name != "RODBC"])  # which has no parameters
def test_parameters_of_a_query(programs, library):
    assert programs.run(library, "echo", "select ? as text limit ?") == [["text"], [SHORT_TEXT]]
    sql = "select code from (select '007' code, cast(1 as bigint) id) t where code = ? and id = ?"
    assert programs.run(library, "echo", sql, text="007") == [["code"], ["007"]]


@pytest.mark.parametrize("library", [*EVERY_LIBRARY, "pyodbc-fast"])
def test_every_type_is_written(programs, sandbox, database, library):
    sandbox.query(f"create external table {database}.t ({COLUMNS}) stored as orc")
    code = "abcde" if library == "RODBC" else "aé한😀x"
    programs.run(library, "write", "t", text=LONG_TEXT, keys={"Schema": database}, CODE=code)
    # R keeps a time in a double, which cannot hold every microsecond.
    moment = datetime(2001, 2, 3, 3, 4, 5, 500000 if library in ("odbc", "RODBC") else 678901)
    data = None if library in ("turbodbc", "RODBC") else "00FF41"
    row = (-5, 2**40 + 1, Decimal("-12345.678901"), 0.25, LONG_TEXT, code, True, moment, date(2000, 2, 29), data)
    columns = "small, big, price, ratio, text, code, flag, moment, `day`, hex(bytes)"
    assert sandbox.query(f"select {columns} from {database}.t") == [row]


@pytest.mark.parametrize("library", ["arrow-odbc", "polars"])
@pytest.mark.parametrize("count", [10, 400000])
def test_strings_are_read_into_arrow_in_modest_memory(programs, library, count):
    """The larger result is more than the driver reads ahead."""
    strings = ", ".join(f"concat('customer {i} ', n) s{i}" for i in range(5))
    sql = f"select {strings} from (select posexplode(split(space({count - 1}), ' ')) as (n, x)) t sort by s0"
    ((rows, megabytes),) = programs.run(library, "memory", sql)
    print(f"{library}: {count} rows in {megabytes} MB")
    assert int(rows) == count and int(megabytes) < (300 if count == 10 else 600)


def test_a_string_beyond_the_estimate_stops_arrow_odbc_until_its_length_is_given(programs):
    text = "if(n = 399999, repeat('a', 1000), repeat('b', 100))"
    sql = f"select n, {text} s from (select posexplode(split(space(399999), ' ')) as (n, x)) t order by n"
    assert "stringColumnLength" in programs.failure("arrow-odbc", "memory", sql)
    assert programs.run("arrow-odbc", "memory", sql, keys={"stringColumnLength": 250})[0][0] == "400000"


def test_a_string_beyond_turbodbc_s_buffer_is_an_error_until_its_length_is_given(programs):
    sql = "select repeat('a', 70000) s"
    assert "stringColumnLength" in programs.failure("turbodbc", "read", sql)
    assert programs.run("turbodbc", "read", sql, keys={"stringColumnLength": 70000})[1] == ["a" * 70000]


def test_a_decimal_that_node_would_cut_is_an_error_until_it_is_widened(programs):
    assert "CAST" in programs.failure("node", "read", "select cast(-12345.67 as decimal(7,2)) d")
    assert programs.run("node", "read", "select cast(-12345.67 as decimal(9,2)) d")[1] == ["-12345.67"]


def test_rodbc_reads_more_than_65534_bytes_only_in_parts(programs):
    text = "repeat('a', 70000)"
    assert programs.run("RODBC", "read", f"select {text} s")[1] == ["a" * 65534]
    parts = programs.run("RODBC", "read", f"select substr({text}, 1, 60000) a, substr({text}, 60001) b")[1]
    assert "".join(parts) == "a" * 70000


def test_rodbc_fails_or_warns_when_it_cannot_write(programs, sandbox, database):
    sandbox.query(f"create external table {database}.t ({COLUMNS}) stored as orc")
    keys = {"Schema": database}
    assert "unable to append" in programs.failure("RODBC", "write-with-defaults", "t", keys=keys, CODE="a")
    assert "truncated to 5 bytes" in programs.failure("RODBC", "write", "t", keys=keys)


def test_php_s_prepared_statements_read_long_strings_once_its_limit_is_raised(programs):
    sql = "select ? as text limit ?"
    assert programs.run("php-odbc", "echo", sql, text="a" * 5000)[1] == ["a" * 4096]
    assert programs.run("php-odbc", "echo", sql, text="a" * 5000, flags=["-d", "odbc.defaultlrl=1M"])[1] == ["a" * 5000]


@pytest.mark.parametrize("library", ["pdo", "php-odbc"])
def test_php_scrolls(programs, library):
    assert programs.run(library, "backwards", "select explode(array('a', 'b', 'c')) s") == [["s"], ["c"], ["b"], ["a"]]


def test_r_quotes_for_hive(programs):
    assert programs.run("odbc", "quote", "O'Brien")[1] == ["O'Brien"]


def test_the_manual_has_the_callback_that_perl_s_program_uses():
    callback = (ROOT / "docs/driver.md").read_text().split("```perl")[1].split("```")[0]
    assert " ".join(callback.split()) in " ".join((PROGRAMS / "client.pl").read_text().split())


def test_perl_s_quote_draws_a_warning_and_a_callback_corrects_it(programs):
    done = programs.start("DBD::ODBC", "quote", "O'Brien")
    assert done.stdout == "name\nOBrien\n" and "doubled quote" in done.stderr
    assert programs.run("DBD::ODBC", "quote-for-hive", "O'Brien \\n")[1] == ["O'Brien \\n"]


def test_r_sees_and_creates_the_current_database_s_table(programs, sandbox, database):
    keys = {"Schema": database}
    with sandbox.database() as other:
        sandbox.query(f"create external table {other}.people (elsewhere int)")
        programs.run("odbc", "create", "people", keys=keys)
        assert programs.run("odbc", "fields", "people", keys=keys) == [["TRUE"], ["name"], ["n"]]
    assert sandbox.query(f"select * from {database}.people") == [("O'Brien", 1)]


def test_r_cannot_overflow_an_int_column(programs, sandbox, database):
    sandbox.query(f"create external table {database}.t (n int)")
    assert "parameter 1" in programs.failure("odbc", "overflow", "t", keys={"Schema": database})
