"""A PEM file as the stack hands it to real JDBC drivers and to `schema`, against PostgreSQL, MySQL and MariaDB.

Each server's certificate names localhost, and not 127.0.0.1.
"""

import base64
import re
import subprocess

import pytest
from support.harness.maven import maven_jars
from support.harness.product import environment, mr3ctl
from support.harness.stack import DATA, VARIANTS, files_of, generate, pod_of, read_lines, read_site, write_config
from support.mocks.logins import MySqlHandler, PostgresHandler, mock_login
from support.servers.databases import database_server, self_signed

# Those that MR3's images download or hold come first.
MYSQL_DRIVERS = ["mysql:mysql-connector-java:8.0.28", "com.mysql:mysql-connector-j:8.4.0"]
DRIVERS = {
    "postgres": [
        "org.postgresql:postgresql:42.3.2",
        "org.postgresql:postgresql:42.7.4",
        "org.postgresql:postgresql:9.4.1208",
    ],
    "mysql": MYSQL_DRIVERS,
    "mariadb": MYSQL_DRIVERS[:1],
}
TLS_VERSION = {
    "postgres": "SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
    "mysql": "SHOW SESSION STATUS LIKE 'Ssl_version'",
}


@pytest.fixture(scope="module", params=DRIVERS)
def server(request):
    with database_server(request.param) as running:
        running.drivers = maven_jars(DRIVERS[request.param], "jdbc-drivers")
        yield running


@pytest.fixture
def db(server):
    with server.database() as database:
        yield database


@pytest.fixture
def bundles(server, tmp_path):
    """A file that has the server's certificate after another, and one that lacks it."""
    other = self_signed(tmp_path, "other")
    (tmp_path / "bundle.pem").write_text(other.read_text() + server.certificate.read_text())
    return tmp_path / "bundle.pem", other


def keys_for(db, ca_file, host="localhost", **more):
    login = {"userName": db.server.user, "password": db.server.password, "databaseName": db.name}
    place = {"dbType": db.dialect.upper(), "databaseHost": host, "databasePortRaw": db.server.port}
    return {"metastore": {**login, **place, "databaseCaFile": str(ca_file), **more}}


def mount(config_map, folder, place):
    """Writes the ConfigMap's files into `folder`, which stands for `place` in them."""
    folder.mkdir()
    for name, text in files_of(config_map).items():
        (folder / name).write_text(text.replace(place, str(folder)))
    for name, encoded in config_map.get("binaryData", {}).items():
        (folder / name).write_bytes(base64.b64decode(encoded))
    return folder


def metastore_conf(objects, folder):
    return mount(objects["ConfigMap/hivemr3-conf-configmap-metastore"], folder / "conf", "/opt/mr3-run/conf")


def connect(db, driver, urls, folder, *java_flags):
    (folder / "urls").write_text("\n".join(urls))
    arguments = [DATA / "Connect.java", db.server.user, TLS_VERSION[db.dialect], folder / "urls"]
    env = environment(PASSWORD=db.server.password)
    return subprocess.check_output(["java", *java_flags, "-cp", driver, *arguments], env=env, text=True).splitlines()


def test_the_metastores_driver_checks_the_server(db, bundles, tmp_path):
    trusted, other = bundles
    cases = [
        (keys_for(db, trusted), "^TLSv1"),
        (keys_for(db, other), "^refused.*(CertPath|PKIX|Signature)"),
        (keys_for(db, trusted, "127.0.0.1"), "^refused.*(hostname|identity)"),
        (keys_for(db, trusted, "127.0.0.1", databaseCheckHostName=False), "^TLSv1"),
        (keys_for(db, other, "127.0.0.1", databaseCheckHostName=False), "^refused.*(CertPath|PKIX|Signature)"),
    ]
    urls = []
    for number, (keys, _) in enumerate(cases):
        conf = metastore_conf(generate(tmp_path / str(number), keys), tmp_path / str(number))
        urls.append(read_site((conf / "hive-site.xml").read_text())["javax.jdo.option.ConnectionURL"])
    for driver in db.server.drivers:
        for answer, (_, expected) in zip(connect(db, driver, urls, tmp_path), cases, strict=True):
            assert re.search(expected, answer), f"{driver.name}: {answer}"


def test_our_own_clients_check_the_server(db, bundles, tmp_path):
    """These are the Pod that makes the schema, and `schema` on this machine."""
    for folder, ca_file, status in (tmp_path / "other", bundles[1], 3), (tmp_path / "trusted", bundles[0], 0):
        objects = generate(folder, keys_for(db, ca_file, initSchema=True), {"docker.mr3ctlImage": "mr3ctl:1"})
        conf = metastore_conf(objects, folder)
        (container,) = pod_of(objects["StatefulSet/metastore"])["spec"]["initContainers"]
        arguments = [word.replace("/opt/mr3-run/conf", str(conf)) for word in container["args"] if word != "--wait"]
        mr3ctl(*arguments, env={"METASTORE_DB_PASSWORD": db.server.password}, cwd=conf, status=status)
        result = mr3ctl("schema", "info", cwd=folder, status=status)
        assert "certificate" in result.stderr if status else "4.0.0" in result.stdout


def test_rangers_store_serves_as_javas_own(db, bundles, tmp_path):
    """Ranger itself does not run. The URL and the flags are those that its setup makes of these settings."""
    queries = {
        "postgres": "ssl=true&sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory",
        "mysql": "useSSL=true&requireSSL=true&verifyServerCertificate=true",
    }
    for folder, ca_file, start in (tmp_path / "other", bundles[1], "refused"), (tmp_path / "ok", bundles[0], "TLSv1"):
        objects = generate(folder, VARIANTS["ranger-alone"], {"ranger.dbCaFile": str(ca_file)})
        conf = mount(objects["ConfigMap/ranger-conf-configmap"], folder / "conf", "/opt/mr3-run/ranger/conf")
        settings = read_lines(files_of(objects["Secret/ranger-keytab-secret"])["install.properties"])
        assert settings["db_ssl_verifyServerCertificate"] == "true" and settings["db_ssl_auth_type"] == "1-way"
        store = settings["javax_net_ssl_trustStore"].replace("/opt/mr3-run/ranger/conf", str(conf))
        flags = [f"-Djavax.net.ssl.trustStore={store}"]
        flags.append(f"-Djavax.net.ssl.trustStorePassword={settings['javax_net_ssl_trustStorePassword']}")
        url = db.server.url(db.name, queries[db.dialect], host="localhost")
        assert connect(db, db.server.drivers[0], [url], folder, *flags)[0].startswith(start)


def test_only_a_driver_that_the_stack_keeps_from_it_gives_its_password_away(db, tmp_path):
    """The server is a mock with no TLS, which asks for the password in clear."""
    is_postgres = db.dialect == "postgres"
    login = (PostgresHandler, 9) if is_postgres else (MySqlHandler, ("mysql_native_password", "mysql_clear_password"))
    for number, driver in enumerate(db.server.drivers):
        with mock_login(*login) as mock:
            objects = generate(tmp_path / str(number), keys_for(db, "", "127.0.0.1", databasePortRaw=mock.port))
            site = read_site((metastore_conf(objects, tmp_path / str(number)) / "hive-site.xml").read_text())
            assert connect(db, driver, [site["javax.jdo.option.ConnectionURL"]], tmp_path)[0].startswith("refused")
        assert mock.plain and (db.server.password.encode() in mock.plain) == is_postgres, driver.name
    write_config(tmp_path, keys_for(db, "", "db.example"), {"basics.allowCleartextPasswords": None})
    assert ("metastore.password" in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr) == is_postgres


def test_without_a_pem_file_the_driver_uses_the_store_that_java_was_started_with(db, tmp_path):
    store = tmp_path / "trusted.jks"
    keytool = ["keytool", "-importcert", "-noprompt", "-storetype", "JKS", "-storepass", "secret", "-keystore", store]
    subprocess.run([*keytool, "-file", db.server.certificate], check=True, capture_output=True)
    keys = keys_for(db, "", enableMetastoreDatabaseSsl=True)
    objects = generate(tmp_path, keys, {"secret.ssl": VARIANTS["existing-volume"]["secret.ssl"]})
    url = read_site((metastore_conf(objects, tmp_path) / "hive-site.xml").read_text())["javax.jdo.option.ConnectionURL"]
    flags = [f"-Djavax.net.ssl.trustStore={store}", "-Djavax.net.ssl.trustStorePassword=secret"]
    assert connect(db, db.server.drivers[0], [url], tmp_path, *flags)[0].startswith("TLSv1")
    assert connect(db, db.server.drivers[0], [url], tmp_path)[0].startswith("refused")
