"""The same random scripts go through real Beeline and through mr3ctl sql, and the same statements must arrive.

Each script is made from statements that are known, so a difference shows which of the two is wrong. A script has at
most one of BEELINE_FAULTS, and Beeline must then be shown to get it wrong. MR3CTL_TEST_SEED picks other scripts.
"""

import os
import random
import re
from dataclasses import dataclass, field

import pytest
from support.harness.product import mr3ctl
from support.servers.beeline import ScriptRecorder, run_beeline

SEED = int(os.environ.get("MR3CTL_TEST_SEED", 1))
SCRIPTS = 60

# What Beeline 3.1.3 loses or corrupts: the lines of a script, and the statements that they hold.
BEELINE_FAULTS = {
    "splits at a semicolon in a block comment": ("/* off: /* note */ drop table t; */ select 1;", ["select 1"]),
    "cuts a block comment at two dashes": ("select /* a -- b */ 1;", ["select 1"]),
    "takes an apostrophe in a block comment for a quote": ("select /* it's */ 1; select 2;", ["select 1", "select 2"]),
    "drops a line of a block comment that starts with #": ("select /* a\n# b */ 1;", ["select 1"]),
    "sends a block comment that stands alone": ("/* nothing */;", []),
    "sends a block comment before a command, which Hive then takes for SQL": ("/* why */ set a=1;", ["set a=1"]),
    "splits at a semicolon in backquotes": ("select 1 `a;b`;", ["select 1 `a;b`"]),
    "cuts a name in backquotes at two dashes": ("select 1 `a--b`\n;", ["select 1 `a--b`"]),
    "misses the end of a string after an escaped backslash": (r"select 'a\\', '--b';", [r"select 'a\\', '--b'"]),
    "ends a string at a line that ends in a semicolon": ("select 'a;\nb';", ["select 'a;\nb'"]),
    "drops the empty lines of a string": ("select 'a\n\nb';", ["select 'a\n\nb'"]),
    "trims each line of a string": ("select 'a \n b';", ["select 'a \n b'"]),
    "trims each line of a command": ("set a=b,\n  c;", ["set a=b,\n  c"]),
    "loses the statement after a # that follows a semicolon": ("select 1; # a\nselect 2;", ["select 1", "select 2"]),
    "loses a statement with an escaped semicolon at the end of a line": ("set a=b\\;\nc;", ["set a=b;\nc"]),
    "splits a file that `source` names at every semicolon": ("source quoted.hql;", ["select 'a;b'"]),
}
QUOTED_FILE = "select 'a;b';"

# Text that means nothing in a string or a line comment, and might outside.
TRICKY = [";", "--", "/*", "*/", "#", "!quit", "`", "é한", "${x}", " ", "source f", "a"]


@dataclass
class Script:
    text: str = ""
    statements: list = field(default_factory=list)
    fault: str | None = None

    def add(self, text, statements):
        self.text += text
        self.statements += statements


class Author:
    """Writes random scripts that Beeline reads rightly. Included files go into `folder`."""

    def __init__(self, folder):
        self.chance, self.folder, self.count = random.Random(SEED), folder, 0

    def pick(self, *choices):
        return self.chance.choice(choices)

    def noise(self, *more):
        return "".join(self.chance.choices([*TRICKY, *more], k=self.chance.randrange(5)))

    def string(self):
        quote, other = self.pick("'\"", "\"'")
        return quote + self.noise(other, "\\" + quote, "\\\\n", "\\;") + self.pick("", "", "x\n# y -- z") + quote

    def line_comment(self):
        return "--" + self.noise("'", '"', "\\") + "\n"

    def comment_line(self):
        return self.pick("", "  ") + self.pick("#", "--") + self.line_comment()[2:]

    def gap(self):
        """What may stand between two tokens of SQL."""
        comments = [" /* a */ ", " /* a /* b */\nc */ ", " " + self.line_comment(), "\n" + self.comment_line()]
        return self.pick(" ", " ", "  ", "\n", "\n\n  ", "\r\n", *comments)

    def query(self):
        self.count += 1
        tokens = [self.pick("select", "SELECT", "select /*+ mapjoin(a) */", "delete from t where"), str(self.count)]
        for _ in range(self.chance.randrange(4)):
            tokens += [self.pick(",", "!=", "-", "*", "/"), self.pick(self.string(), self.string(), "`a b`", "${x}")]
        return "".join(token + self.gap() for token in tokens), " ".join(tokens)

    def command(self):
        self.count += 1
        start = self.pick("set a{}=", "SET hivevar:a{} = ", "dfs -ls /{}", "ADD JAR /{}", "delete file /{}")
        parts = ["/d/*", "/*/e", "x", "-y", "a\\;b", "#", "!", ",\nz", " " + self.string().replace("\n", "")]
        text = start.format(self.count) + "v" + "".join(self.chance.choices(parts, k=self.chance.randrange(4)))
        return text + self.pick("", "", " ", " -- it's so\n"), text.replace("a\\;b", "a;b")

    def included_file(self, depth):
        """Beeline reads an included file by rules of its own, which agree with the others only on plain lines."""
        self.count += 1
        name, script = f"{self.count}.hql", Script()
        for text in self.chance.choices([f"select {self.count},\n'--'", f"dfs -ls /{self.count}/*"], k=2):
            script.add(self.pick("", "\n", self.comment_line()) + text + ";\n", [text])
        if depth < 2 and self.pick(True, False):
            inner, statements = self.included_file(depth + 1)
            script.add(f"source {inner};\n", statements)
        (self.folder / name).write_text(script.text)
        return name, script.statements

    def add_line(self, script):
        kind = self.pick("statements", "statements", "statements", "comment", "option", "include")
        if kind == "comment":
            script.add(self.comment_line(), [])
        elif kind == "option":
            script.add(self.pick("!set showHeader false\n", " !set outputformat csv2\n", "!set maxwidth 90\n"), [])
        elif kind == "include":
            name, statements = self.included_file(0)
            script.add(self.pick("source {};\n", "SOURCE  {} ;\n", "!run {}\n").format(name), statements)
        else:
            for _ in range(self.pick(1, 1, 2, 3)):
                text, statement = self.pick(self.query, self.command)()
                script.add(self.pick("", " ") + text + self.pick(";", ";", ";;"), [statement])
            script.add(self.pick("\n", "\r\n", " \n\n", " " + self.line_comment()), [])

    def script(self, fault=None):
        script = Script(fault=fault)
        for _ in range(self.chance.randrange(8)):
            self.add_line(script)
        if fault:
            text, statements = BEELINE_FAULTS[fault]
            script.add(text + "\n", statements)
        self.add_line(script)
        script.add(*self.pick(("", []), ("select 0", ["select 0"]), ("!quit\nselect 'never';", []), ("!q\n", [])))
        return script


QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`"""
COMMENT = r"--[^\n]*|/\*(?!\+)(?:/\*.*?\*/|.)*?\*/"


def as_hive_reads(statement):
    """Without the differences that mean nothing to the server: comments in SQL, and the blanks between its tokens."""
    if re.match(r"(set|dfs|add|delete file) ", statement, re.I):
        return statement.strip()
    tokens = re.findall(rf"{QUOTED}|{COMMENT}|\w+|\S", statement, re.S)
    return [token for token in tokens if not re.fullmatch(COMMENT, token, re.S)]


@pytest.fixture(scope="module")
def outcomes(sandbox, tmp_path_factory):
    """For each script: itself, what it holds, what Beeline sent, and what we sent."""
    folder = tmp_path_factory.mktemp("scripts")
    (folder / "quoted.hql").write_text(QUOTED_FILE)
    author = Author(folder)
    scripts = [author.script(fault) for fault in [None] * SCRIPTS + list(BEELINE_FAULTS)]
    names = [f"script{number}.sql" for number in range(len(scripts))]
    for name, script in zip(names, scripts, strict=True):
        (folder / name).write_bytes(script.text.encode())
    with ScriptRecorder() as theirs, ScriptRecorder() as ours:
        run_beeline(theirs.url, names, folder)
        for name in names:
            mr3ctl("sql", "--url", ours.url, "-f", name, cwd=folder)
    # Before each `source`, Beeline asks for the settings with a bare `set`.
    sent_by_beeline = [[text for text in texts if text != "set"] for texts in theirs.scripts]
    return [
        (script, *([as_hive_reads(text) for text in texts] for texts in (script.statements, *sent)))
        for script, *sent in zip(scripts, sent_by_beeline, ours.scripts, strict=True)
    ]


def test_the_same_statements_arrive(outcomes):
    assert sum(len(held) for _, held, _, _ in outcomes) > 5 * SCRIPTS
    for script, held, theirs, ours in outcomes[:SCRIPTS]:
        assert ours == theirs == held, script.text


@pytest.mark.parametrize("fault", BEELINE_FAULTS)
def test_statements_arrive_whole_although_beeline(outcomes, fault):
    ((script, held, theirs, ours),) = (outcome for outcome in outcomes if outcome[0].fault == fault)
    assert ours == held, script.text
    assert theirs != held, script.text
