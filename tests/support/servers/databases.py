"""Private database servers for a Metastore's schema, reached with their own command-line clients."""

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from support.harness.conda import conda_prefix
from support.harness.product import FIXTURES, environment, free_port, mr3ctl
from support.servers.server import running_server

LISTINGS = FIXTURES / "metastore"
MODEL = "org.apache.hadoop.hive.metastore.model."
ADMIN, PASSWORD = "admin", "a&;}' \\b"


def run(command, text=None, **variables):
    result = subprocess.run(command, input=text, capture_output=True, text=True, env=environment(**variables))
    assert result.returncode == 0, result.stderr
    return result.stdout


def self_signed(folder, name="server"):
    """Writes NAME.crt and NAME.key for the host name localhost, and returns the first."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / f"{name}.key"]
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    run(["openssl", "req", "-x509", *key, *subject, "-out", folder / f"{name}.crt"])
    return folder / f"{name}.crt"


class Database:
    """SQL given to it quotes names with double quotes."""

    def __init__(self, server, name):
        self.server, self.name, self.dialect = server, name, server.dialect
        self.url, self.login = server.url(name), {"MR3CTL_DB_PASSWORD": server.password}

    def call(self, command, *flags, url=None, user=None):
        """The arguments of a schema command, which needs `login` in its environment."""
        return ["schema", command, "--url", url or self.url, "--user", user or self.server.user, *flags]

    def schema(self, *words, url=None, user=None, password=None, env=None, **options):
        login = {"MR3CTL_DB_PASSWORD": password or self.server.password, **(env or {})}
        return mr3ctl(*self.call(*words, url=url, user=user), env=login, **options)

    def findings(self, status, *flags):
        """What verify finds that is more than a note."""
        report = json.loads(self.schema("verify", "--json", *flags, status=status).stdout)
        return [finding for finding in report["findings"] if finding["grade"] != "note"]

    def feed(self, script):
        return self.server.feed(self.name, script)

    def sql(self, text):
        return self.feed(text.replace('"', "`") if self.dialect == "mysql" else text).splitlines()

    def listing(self):
        return sorted(self.feed((LISTINGS / f"list-{self.dialect}.sql").read_text()).splitlines())

    def rows(self):
        """Every row as (table, {column: text}), but for a timestamp that an upgrade sets to its own time."""
        tables = {}
        for kind, table, *rest in (line.split("\t") for line in self.listing()):
            if kind == "column" and rest[0].upper() != "CTC_TIMESTAMP":
                tables.setdefault(table, []).append(rest[0])
        quote = '"{}"'.format
        queries = (
            f"SELECT '{name}', {', '.join(map(quote, names))} FROM {quote(name)};" for name, names in tables.items()
        )
        found = sorted(line.split("\t") for line in self.sql("\n".join(queries)))
        return [(table, dict(zip(tables[table], values, strict=True))) for table, *values in found]

    def fill_version_2(self):
        self.schema("init", "--to", "2.3.0")
        false = "false" if self.dialect == "postgres" else "0"
        self.sql((LISTINGS / "rows.sql").read_text().format(false=false, model=MODEL))


class Server:
    user, password = ADMIN, PASSWORD
    create, drop = "CREATE DATABASE {}", "DROP DATABASE IF EXISTS {}"

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.certificate = self_signed(folder)

    @contextmanager
    def database(self, create=True):
        name = f"hive_{secrets.token_hex(4)}"
        if create:
            self.feed(self.home, self.create.format(name))
        try:
            yield Database(self, name)
        finally:
            self.feed(self.home, self.drop.format(name))

    def reference(self, version):
        return sorted((LISTINGS / f"{self.dialect}-{version}.tsv").read_text().splitlines())


def postgres_programs():
    return max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent


class Postgres(Server):
    dialect, home = "postgres", "postgres"
    drop = "DROP DATABASE IF EXISTS {} (FORCE)"

    def url(self, name, query="sslmode=disable", host="127.0.0.1", port=None):
        return f"jdbc:postgresql://{host}:{port or self.port}/{name}?{query}"

    def client(self, name):
        address = f"host=127.0.0.1 port={self.port} user={ADMIN} dbname={name} sslmode=disable"
        return [postgres_programs() / "psql", "-XqAt", "-F\t", "-Pnull=NULL", "-vON_ERROR_STOP=1", address]

    def feed(self, name, script):
        return run(self.client(name), script, PGPASSWORD=PASSWORD)

    @contextmanager
    def running(self, *flags):
        programs = postgres_programs()
        (self.folder / "password").write_text(PASSWORD)
        owner = []
        if os.geteuid() == 0:
            owner = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]
            run(["chown", "-R", "postgres", self.folder])
        data = ["-D", self.folder / "data"]
        login = ["-U", ADMIN, "-A", "md5", "--pwfile", self.folder / "password"]
        run([*owner, programs / "initdb", "-N", "-E", "UTF8", "--no-locale", *data, *login])
        with open(self.folder / "data" / "postgresql.conf", "a") as settings:
            settings.write(f"ssl = on\nssl_cert_file = '{self.certificate}'\nssl_key_file = '../server.key'\n")
        command = [*owner, programs / "postgres", *data, "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *flags]
        with running_server(command, self.port, self.folder / "log"):
            while subprocess.run([programs / "pg_isready", "-qh127.0.0.1", f"-p{self.port}"]).returncode:
                time.sleep(0.05)
            yield self


class MariaDB(Server):
    dialect, home = "mysql", "mysql"
    create = "CREATE DATABASE {} CHARACTER SET utf8mb4"
    collation = "utf8mb4_general_ci"

    def url(self, name, query="useSSL=false", host="127.0.0.1", port=None):
        return f"jdbc:mysql://{host}:{port or self.port}/{name}?{query}"

    def programs(self):
        return "/usr/sbin/mariadbd", "mariadb"

    def install(self, settings):
        settings += ["--debug-no-sync"]
        run(["mariadb-install-db", *settings, "--skip-test-db", "--skip-name-resolve"])

    def client(self, name):
        address = ["-h127.0.0.1", f"-P{self.port}", f"-u{ADMIN}", "--default-character-set=utf8mb4"]
        return [self.programs()[1], "--no-defaults", *address, "-NBr", name]

    def feed(self, name, script):
        return run(self.client(name), script, MYSQL_PWD=PASSWORD)

    def reference(self, version):
        text = (LISTINGS / f"mariadb-{version}.tsv").read_text()
        return sorted(text.replace("utf8mb4_general_ci", self.collation).splitlines())

    @contextmanager
    def running(self, *flags, tls=True):
        settings = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-flush-log-at-trx-commit=0", *flags]
        settings += ["--user=root"] if os.geteuid() == 0 else []
        self.install(settings)
        secret = PASSWORD.replace("\\", "\\\\").replace("'", "''")
        grant = f"CREATE USER {ADMIN} IDENTIFIED BY '{secret}';\nGRANT ALL ON *.* TO {ADMIN} WITH GRANT OPTION;\n"
        (self.folder / "init.sql").write_text(grant)
        settings += [f"--ssl-cert={self.certificate}", f"--ssl-key={self.folder}/server.key"] if tls else []
        address = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder}/socket"]
        command = [self.programs()[0], *settings, *address, f"--init-file={self.folder}/init.sql"]
        with running_server(command, self.port, self.folder / "log"):
            yield self


class MySQL(MariaDB):
    collation = "utf8mb4_0900_ai_ci"

    def url(self, name, query="useSSL=false&allowPublicKeyRetrieval=true", **place):
        return super().url(name, query, **place)

    def programs(self):
        prefix = mysql_prefix()
        return prefix / "bin" / "mysqld", prefix / "bin" / "mysql"

    def client(self, name):
        return [*super().client(name), "--get-server-public-key"]

    def install(self, settings):
        settings += ["--mysqlx=0", "--skip-log-bin", "--performance-schema=0"]
        run([self.programs()[0], *settings, "--initialize-insecure"])


def mysql_prefix():
    return conda_prefix("mysql", "mysql-server=8.4", "mysql-client=8.4", "mysql-devel=8.4")


class SqlServer(Server):
    """A server that is already running, as in jdbc:sqlserver://HOST:PORT;user=sa;password=SECRET."""

    dialect, home = "mssql", "master"

    def __init__(self, url):
        self.base = url
        self.host, self.port = re.match(r"jdbc:sqlserver://([^:;]+):(\d+)", url).groups()
        self.user, self.password = (re.search(f";{key}=([^;]*)", url)[1] for key in ("user", "password"))

    def url(self, name):
        return f"{self.base};databaseName={name}"

    def feed(self, name, script):
        import pyodbc

        pyodbc.pooling = False
        address = {"driver": "FreeTDS", "server": self.host, "port": self.port, "database": name}
        lines = []
        with closing(pyodbc.connect(**address, uid=self.user, pwd=self.password, autocommit=True)) as connection:
            for batch in script.replace(":on error exit\n", "").split("\nGO\n"):
                cursor = connection.execute(batch or " ")
                while True:
                    rows = cursor.fetchall() if cursor.description else []
                    lines += ("\t".join("NULL" if value is None else str(value) for value in row) for row in rows)
                    if not cursor.nextset():
                        break
        return "\n".join(lines)


@contextmanager
def database_server(kind, *flags, **options):
    """`kind` is postgres, mariadb, mysql, or mssql for the server in $MR3CTL_TEST_MSSQL_URL."""
    if kind == "mssql":
        yield SqlServer(os.environ["MR3CTL_TEST_MSSQL_URL"])
        return
    folder = Path(tempfile.mkdtemp(prefix=f"mr3ctl-{kind}-"))
    try:
        with {"postgres": Postgres, "mariadb": MariaDB, "mysql": MySQL}[kind](folder).running(
            *flags, **options
        ) as server:
            yield server
    finally:
        shutil.rmtree(folder)
