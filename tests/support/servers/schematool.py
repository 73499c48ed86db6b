"""Apache Hive's own schematool and schema scripts, fetched through Maven, and run from a sandbox's jars."""

import re
import tarfile
from functools import cache
from itertools import dropwhile

from support.harness.conda import CACHE
from support.harness.maven import maven_file

FOLDER = CACHE / "schematool"
MAIN = "org.apache.hadoop.hive.metastore.tools.schematool.MetastoreSchemaTool"
DRIVERS = {"postgres": "org.postgresql.Driver", "mysql": "com.mysql.cj.jdbc.Driver"}


def fetch(artifact, name):
    return maven_file(artifact, FOLDER / name)


@cache
def metastore_home():
    with tarfile.open(
        fetch("org.apache.hive:hive-standalone-metastore-server:4.0.1:tar.gz:bin", "metastore.tar.gz")
    ) as archive:
        archive.extractall(
            FOLDER, (member for member in archive if re.search(r"/scripts/|/lib/(sqlline|jline-[a-z])", member.name))
        )
    return FOLDER / "apache-hive-metastore-4.0.1-bin"


def script(dialect, name):
    """Such as hive-schema-3.1.0 or upgrade-3.1.0-to-3.2.0."""
    return (metastore_home() / "scripts/metastore/upgrade" / dialect / f"{name}.{dialect}.sql").read_text()


def upgrade_steps(start):
    """The pairs of versions from `start` to 4.0.0."""
    order = (metastore_home() / "scripts/metastore/upgrade/mysql/upgrade.order.mysql").read_text()
    return list(dropwhile(lambda step: step[0] != start, (line.split("-to-") for line in order.split())))


def class_path(sandbox):
    """JVM flags for the sandbox's jars, with SQLLine and MySQL's driver."""
    own = re.search(r'-cp "(.*)"', (sandbox.folder / "conf" / "java.args").read_text())[1]
    return ["-cp", f"{own}:{metastore_home()}/lib/*:{fetch('com.mysql:mysql-connector-j:8.0.33', 'mysql.jar')}"]


def schematool_command(sandbox, db, *flags):
    """It needs METASTORE_HOME set to metastore_home()."""
    target = ["-dbType", db.dialect, "-driver", DRIVERS[db.dialect], "-url", db.url]
    login = ["-userName", db.server.user, "-passWord", db.server.password]
    return [sandbox.status["java"], *class_path(sandbox), MAIN, *target, *login, *flags]
