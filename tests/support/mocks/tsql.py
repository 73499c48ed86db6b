"""A reader of the T-SQL that defines tables, enough to list what a script would create."""

import re
from dataclasses import dataclass, field

TOKEN = re.compile(r"""--[^\n]*|N?'(?:[^']|'')*'|"[^"]*"|\[[^\]]*\]|[\w@#$]+|\S""")
KEY_WORDS = ("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK")


@dataclass
class Column:
    type: str
    required: bool = False
    default: str = "-"


@dataclass
class Key:
    kind: str
    name: str
    columns: list
    parent: str = ""
    parent_columns: list = field(default_factory=list)
    rules: str = "-"
    constraint: bool = True


@dataclass
class Table:
    columns: dict = field(default_factory=dict)
    keys: list = field(default_factory=list)


class Script:
    """Applies statements to `tables`. Those that define nothing are passed over."""

    def __init__(self):
        self.tables = {}
        self.tokens = []

    def apply(self, sql):
        self.tokens = [token for token in reversed(TOKEN.findall(sql)) if not token.startswith("--")]
        while self.tokens:
            if self.accept("CREATE TABLE"):
                self.create_table()
            elif self.accept("CREATE UNIQUE INDEX"):
                self.create_index("unique")
            elif self.accept("CREATE INDEX") or self.accept("CREATE NONCLUSTERED INDEX"):
                self.create_index("index")
            elif self.accept("ALTER TABLE"):
                self.alter_table(self.tables[self.name()])
            elif self.accept("DROP INDEX"):
                name, _ = self.name(), self.expect("ON")
                self.drop_key(self.tables[self.name()], name)
            elif self.accept("DROP TABLE"):
                self.tables.pop(self.name(), None)
            elif self.accept("EXEC SP_RENAME"):
                self.rename()
            else:
                self.tokens.pop()
        return self

    def listing(self):
        """Lines in the form of tests/fixtures/metastore/mssql-*.tsv."""
        rows = []
        for name, table in self.tables.items():
            rows.append(["table", name])
            for position, (label, column) in enumerate(table.columns.items(), 1):
                nulls = "not null" if column.required else "null"
                rows.append(["column", name, label, column.type, nulls, column.default, str(position)])
            for key in table.keys:
                target = [f"{key.parent}({','.join(key.parent_columns)})", key.rules] if key.parent else []
                if key.kind != "check":
                    rows.append([key.kind, name, key.name, ",".join(key.columns), *target])
        return sorted("\t".join(row) for row in rows)

    def accept(self, words):
        words = words.split()
        found = [token.upper() for token in self.tokens[: -len(words) - 1 : -1]] == words
        if found:
            del self.tokens[-len(words) :]
        return found

    def expect(self, words):
        assert self.accept(words), f"expected {words} at {self.tokens[:-9:-1]}"

    def name(self):
        return self.tokens.pop().strip('"[]')

    def group(self):
        """The tokens inside a pair of brackets."""
        self.expect("(")
        inside, depth = [], 1
        while depth := depth + {"(": 1, ")": -1}.get(self.tokens[-1], 0):
            inside.append(self.name())
        self.expect(")")
        return inside

    def names(self):
        return [name for name in self.group() if name not in (",", "ASC")]

    def create_table(self):
        name = self.name()
        if self.accept("."):
            name = self.name()
        assert name not in self.tables, f"{name} exists"
        table = self.tables[name] = Table()
        self.expect("(")
        while not self.accept(")"):
            self.element(table)
            self.accept(",")

    def create_index(self, kind):
        name, _ = self.name(), self.expect("ON")
        self.add_key(self.tables[self.name()], Key(kind, name, self.names(), constraint=False))

    def alter_table(self, table):
        self.accept("WITH CHECK")
        if self.accept("ADD DEFAULT"):
            value, _ = self.tokens.pop(), self.expect("FOR")
            table.columns[self.name()].default = value
        elif self.accept("ADD"):
            self.element(table)
        elif self.accept("ALTER COLUMN"):
            name = self.name()
            default = table.columns[name].default
            self.column(table, name).default = default
        else:
            self.expect("DROP CONSTRAINT")
            self.drop_key(table, self.name())

    def rename(self):
        old, _, new = (self.tokens.pop().lstrip("N").strip("'") for _ in range(3))
        table, _, column = old.partition(".")
        if column:
            columns = self.tables[table].columns
            self.tables[table].columns = {new if name == column else name: value for name, value in columns.items()}
        else:
            self.tables[new] = self.tables.pop(table)

    def element(self, table):
        if self.tokens[-1].upper() in KEY_WORDS:
            self.key(table, None)
        else:
            name = self.name()
            assert name not in table.columns, f"{name} exists"
            self.column(table, name)

    def column(self, table, name):
        spelling = self.name().lower()
        if self.tokens[-1] == "(":
            spelling += f"({''.join(self.group()).lower()})"
        column = table.columns[name] = Column(spelling.replace("integer", "int"))
        while self.tokens:
            if self.accept("NOT NULL"):
                column.required = True
            elif self.accept("IDENTITY"):
                column.default = "identity"
                self.group()
            elif self.accept("DEFAULT"):
                value = self.group()[0] if self.tokens[-1] == "(" else self.tokens.pop()
                column.default = "-" if value.upper() == "NULL" else value
            elif self.tokens[-1].upper() in (*KEY_WORDS, "REFERENCES"):
                self.key(table, name)
            elif not self.accept("NULL") and not self.accept("WITH VALUES"):
                break
        return column

    def key(self, table, column):
        key = Key("foreign", self.name() if self.accept("CONSTRAINT") else "-", [column])
        if self.tokens[-1].upper() == "DEFAULT":
            key.kind = "default"
        elif self.accept("CHECK"):
            key.kind, key.columns = "check", self.group()[:1]
        else:
            key.kind = "primary" if self.accept("PRIMARY KEY") else "unique" if self.accept("UNIQUE") else "foreign"
            for words in ("FOREIGN KEY", "CLUSTERED"):
                self.accept(words)
            if self.tokens[-1] == "(":
                key.columns = self.names()
        if key.kind == "foreign":
            self.expect("REFERENCES")
            key.parent, key.parent_columns = self.name(), self.names()
            key.rules = "delete cascade" if self.accept("ON DELETE CASCADE") else "-"
        self.add_key(table, key)

    def add_key(self, table, key):
        assert key.name == "-" or all(other.name != key.name for other in table.keys), f"{key.name} exists"
        for name in key.columns:
            assert name in table.columns, f"{key.name} names no column: {name}"
            table.columns[name].required |= key.kind == "primary"
        table.keys.append(key)

    def drop_key(self, table, name):
        (key,) = (key for key in table.keys if key.name == name)
        table.keys.remove(key)
        if key.kind == "default":
            table.columns[key.columns[0]].default = "-"
