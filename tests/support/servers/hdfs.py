"""Real HDFS on loopback, from a sandbox's jars."""

import subprocess
import time
from contextlib import ExitStack, contextmanager
from shutil import copytree

from support.harness.product import environment, free_port
from support.servers.java import java_command, java_server, write_site
from support.servers.kerberos import REALM

NAMENODE = "org.apache.hadoop.hdfs.server.namenode.NameNode"
DATANODE = "org.apache.hadoop.hdfs.server.datanode.DataNode"
DFS_ADMIN = "org.apache.hadoop.hdfs.tools.DFSAdmin"
HA_ADMIN = "org.apache.hadoop.hdfs.tools.DFSHAAdmin"
NAME_SERVICE = "pair"
STORE_PASSWORD = "changeit"
START_SECONDS = 120


class Hdfs:
    """`uri` is the file system, and `settings` what any Hadoop client needs. `env` lets mr3ctl find it.

    With a Kdc the servers run as hdfs/localhost, and a client needs a ticket. Anyone may write under /data."""

    def __init__(self, sandbox, folder, kdc, tls, ha, changes):
        self.sandbox, self.folder, self.kdc = sandbox, folder, kdc
        self.scheme = "https" if tls else "http"
        self.web_ports = {name: free_port() for name in (["a", "b"] if ha else ["a"])}
        self.datanode_port = free_port()
        self.settings = {
            "dfs.replication": 1,
            "dfs.heartbeat.interval": 1,
            "dfs.namenode.safemode.extension": 0,
            "dfs.namenode.edits.noeditlogchannelflush": "true",
            # Closing a file often waits once, and 400 ms on each of a DataNode's few threads is 10 files a second.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 5,
            "dfs.client.block.write.locateFollowingBlock.retries": 14,
            "dfs.datanode.hostname": "localhost",
            "dfs.datanode.address": f"localhost:{free_port()}",
            "dfs.datanode.ipc.address": f"localhost:{free_port()}",
            f"dfs.datanode.{self.scheme}.address": f"localhost:{self.datanode_port}",
            "dfs.datanode.data.dir": folder / "blocks",
            "hadoop.tmp.dir": folder / "tmp",
        }
        self.settings |= self._name_service() if ha else self._single_namenode()
        self.settings |= (self._kerberos(tls) if kdc else {}) | (self._tls() if tls else {}) | changes
        self.uri = self.settings["fs.defaultFS"]
        self.jvm_flags = [f"-Djava.security.krb5.conf={kdc.configuration}"] if kdc else []
        self.env = {"HADOOP_CONF_DIR": folder / "client", **(kdc.env if kdc else {})}
        self.write_client_conf(folder / "client")

    def _single_namenode(self):
        return {
            "fs.defaultFS": f"hdfs://localhost:{free_port()}",
            f"dfs.namenode.{self.scheme}-address": f"localhost:{self.web_ports['a']}",
        }

    def _name_service(self):
        settings = {
            "fs.defaultFS": f"hdfs://{NAME_SERVICE}",
            "dfs.nameservices": NAME_SERVICE,
            f"dfs.ha.namenodes.{NAME_SERVICE}": "a,b",
            "dfs.namenode.shared.edits.dir": (self.folder / "edits").as_uri(),
            f"dfs.client.failover.proxy.provider.{NAME_SERVICE}": (
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
            ),
        }
        for name, port in self.web_ports.items():
            settings[f"dfs.namenode.rpc-address.{NAME_SERVICE}.{name}"] = f"localhost:{free_port()}"
            settings[f"dfs.namenode.{self.scheme}-address.{NAME_SERVICE}.{name}"] = f"localhost:{port}"
        return settings

    def _kerberos(self, tls):
        self.keytab = self.kdc.keytab("hdfs/localhost", "HTTP/localhost")
        return {
            "hadoop.security.authentication": "kerberos",
            "dfs.block.access.token.enable": "true",
            "dfs.namenode.kerberos.principal": f"hdfs/localhost@{REALM}",
            "dfs.datanode.kerberos.principal": f"hdfs/localhost@{REALM}",
            "dfs.namenode.keytab.file": self.keytab,
            "dfs.datanode.keytab.file": self.keytab,
            "dfs.web.authentication.kerberos.principal": f"HTTP/_HOST@{REALM}",
            "dfs.web.authentication.kerberos.keytab": self.keytab,
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
            "hadoop.http.authentication.kerberos.keytab": self.keytab,
            # A secure DataNode wants either SASL and TLS, or ports below 1024.
            **({"dfs.data.transfer.protection": "integrity"} if tls else {"ignore.secure.ports.for.testing": "true"}),
        }

    def _tls(self):
        store = self.folder / "localhost.p12"
        self.certificate = self.folder / "localhost.pem"
        keytool = ["keytool", "-keystore", store, "-storepass", STORE_PASSWORD, "-alias", "localhost"]
        name = ["-dname", "CN=localhost", "-ext", "san=dns:localhost"]
        subprocess.run([*keytool, "-genkeypair", "-keyalg", "RSA", *name], check=True, capture_output=True)
        subprocess.run([*keytool, "-exportcert", "-rfc", "-file", self.certificate], check=True, capture_output=True)
        settings = {"dfs.http.policy": "HTTPS_ONLY", "ssl.server.keystore.keypassword": STORE_PASSWORD}
        for role in ("server.keystore", "client.truststore"):
            settings |= {f"ssl.{role}.location": store, f"ssl.{role}.password": STORE_PASSWORD}
        return settings

    def write_client_conf(self, folder, changes=None):
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("core-site.xml", "hdfs-site.xml", "ssl-client.xml", "ssl-server.xml"):
            write_site(folder / name, self.settings | (changes or {}))
        return folder

    def _prepare(self, name):
        own = {"dfs.namenode.name.dir": self.folder / name / "names"}
        if name in self.web_ports and len(self.web_ports) > 1:
            own["dfs.ha.namenode.id"] = name
        self.write_client_conf(self.folder / name / "conf")
        for pages in ("hdfs", "datanode", "static"):  # Maven's jars lack the web pages, and empty folders will do
            (self.folder / name / "conf" / "webapps" / pages).mkdir(parents=True, exist_ok=True)
        return self.sandbox, self.folder / name, self.settings | own, *self.jvm_flags

    def tool(self, *arguments, name="tool"):
        """Runs one of Hadoop's main classes as the superuser, and returns its output."""
        env = {}
        if self.kdc:
            env = self.kdc.env | {"KRB5CCNAME": f"FILE:{self.folder}/superuser"}
            subprocess.run(["kinit", "-k", "-t", self.keytab, "hdfs/localhost"], env=environment(**env), check=True)
        command = java_command(*self._prepare(name), *arguments)
        done = subprocess.run(command, cwd=self.folder / name, env=environment(**env), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    def shell(self, *arguments):
        """`hdfs dfs`."""
        return self.tool("org.apache.hadoop.fs.FsShell", *arguments)

    def make_active(self, name):
        for other in self.web_ports.keys() - {name}:
            self.tool(HA_ADMIN, "-transitionToStandby", other)
        self.tool(HA_ADMIN, "-transitionToActive", name)

    def _start_extra_datanode(self, stack, name):
        port = free_port()
        own = {f"dfs.datanode.{kind}": f"localhost:{free_port()}" for kind in ("address", "ipc.address")}
        own[f"dfs.datanode.{self.scheme}.address"] = f"localhost:{port}"
        own["dfs.datanode.data.dir"] = self.folder / name / "blocks"
        sandbox, folder, settings, *flags = self._prepare(name)
        stack.enter_context(java_server(sandbox, folder, settings | own, *flags, DATANODE, port=port))

    def start(self, stack, datanodes):
        self.tool(NAMENODE, "-format", "-force", name="a")
        if "b" in self.web_ports:
            copytree(self.folder / "a" / "names", self.folder / "b" / "names")
        for name, port in self.web_ports.items():
            stack.enter_context(java_server(*self._prepare(name), NAMENODE, port=port))
        stack.enter_context(java_server(*self._prepare("datanode"), DATANODE, port=self.datanode_port))
        for number in range(1, datanodes):
            self._start_extra_datanode(stack, f"datanode{number}")
        if "b" in self.web_ports:
            self.tool(HA_ADMIN, "-transitionToActive", "a")
        self.shell("-Dfs.permissions.umask-mode=000", "-mkdir", "/data")
        deadline = time.monotonic() + START_SECONDS
        while f"Live datanodes ({datanodes})" not in self.tool(DFS_ADMIN, "-report", "-live"):
            assert time.monotonic() < deadline, "the DataNode did not register"


@contextmanager
def hdfs_cluster(sandbox, folder, kdc=None, tls=False, ha=False, changes=None, datanodes=1):
    """Yields an Hdfs. With `ha` it has NameNodes a and b, and a is active."""
    folder.mkdir(parents=True, exist_ok=True)
    cluster = Hdfs(sandbox, folder, kdc, tls, ha, changes or {})
    with ExitStack() as stack:
        cluster.start(stack, datanodes)
        yield cluster
