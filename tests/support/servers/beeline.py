"""Real Beeline, from Maven Central, and a server that notes what it sends."""

import subprocess
from pathlib import Path

from impala._thrift_gen.TCLIService import ttypes

from support.harness.maven import maven_jars
from support.harness.product import environment
from support.mocks.hive import OK, MockHive
from support.servers.hive3 import SANDBOX_JARS, VERSION

MODULES = "beeline jdbc service service-rpc common serde"
ARTIFACTS = [
    *(f"org.apache.hive:hive-{module}:{VERSION}" for module in MODULES.split()),
    "org.apache.thrift:libthrift:0.9.3",
    "jline:jline:2.12",
    "net.sf.supercsv:super-csv:2.2.0",
]


def run_beeline(url, scripts, folder):
    """Runs `beeline -f` on each script in turn, in `folder`. A sandbox must have been started before, for its jars."""
    jars = [*maven_jars(ARTIFACTS, f"beeline-{VERSION}"), *sorted(SANDBOX_JARS.glob("*.jar"))]
    flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Duser.home={folder}", "-cp", ":".join(map(str, jars))]
    command = ["java", *flags, Path(__file__).with_name("RunBeeline.java"), url, *scripts]
    result = subprocess.run(
        command, cwd=folder, env=environment(LC_ALL="C.UTF-8"), input="", capture_output=True, text=True, timeout=900
    )
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stderr


class ScriptRecorder(MockHive):
    """Accepts any statement, and answers Beeline's other calls. `scripts` has each session's statements."""

    def __init__(self):
        super().__init__(lambda sql: self.scripts[-1].append(sql))
        self.scripts = []

    def OpenSession(self, request, message):
        self.scripts.append([])
        return super().OpenSession(request, message)

    def GetInfo(self, request, message):
        is_product = request.infoType in (ttypes.TGetInfoType.CLI_DBMS_NAME, ttypes.TGetInfoType.CLI_DBMS_VER)
        if is_product:
            return super().GetInfo(request, message)
        return ttypes.TGetInfoResp(OK, ttypes.TGetInfoValue(stringValue=""))

    def FetchResults(self, request, message):
        """Only the statement's log is ever asked for, and that is empty."""
        no_lines = ttypes.TColumn(stringVal=ttypes.TStringColumn([], b""))
        return ttypes.TFetchResultsResp(OK, False, ttypes.TRowSet(0, [], [no_lines]))
