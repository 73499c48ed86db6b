"""The tarball of `make portable`, as an ordinary user in a bare Debian 11."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.harness.certificates import Authority
from support.harness.product import BUILD, make, mr3ctl
from support.harness.roots import USER, bare_root
from support.mocks.hive import MockHive
from support.servers.databases import ADMIN, PASSWORD, database_server
from support.servers.kerberos import REALM, Kdc

PLACE = "some folder/é"


@pytest.fixture(scope="module")
def root():
    make("portable")
    with bare_root("bullseye") as root:
        root.copy(max(BUILD.glob("mr3ctl-*-linux-*.tar.gz")), "mr3ctl.tar.gz")
        root.run(f"mkdir -p '{PLACE}'; tar -xzf mr3ctl.tar.gz -C '{PLACE}' --strip-components=1")
        root.run(f"ln -s '/home/{USER}/{PLACE}/bin/mr3ctl' /usr/bin/", user="root")
        yield root


@pytest.fixture
def binaries(root):
    tree = root.home / PLACE
    return [tree / "bin/mr3ctl", *(tree / "lib").rglob("*.so*")]


@pytest.fixture
def shared(root):
    """A folder that the servers outside and the user inside can both use."""
    with tempfile.TemporaryDirectory(prefix="mr3ctl-") as name:
        Path(name).chmod(0o777)
        root.share(Path(name))
        yield Path(name)
        root.shared.remove(name)


def test_nothing_needs_more_than_glibc_2_28(binaries):
    needs = subprocess.check_output(["objdump", "-p", *binaries], text=True)
    versions = set(re.findall(r"\bGLIBC_(\S+)", needs))
    assert versions and all(re.fullmatch(r"2\.(1?\d|2[0-8])(\.\d+)?", version) for version in versions), versions
    glibc = r"lib(c|m|dl|rt|pthread|resolv|util)\.so\.\d|ld-linux.*"
    outside = set(re.findall(r"NEEDED +(\S+)", needs)) - {path.name for path in binaries}
    assert [name for name in outside if not re.fullmatch(glibc, name)] == []


def test_no_file_points_at_the_machine_that_built_it(binaries):
    assert [path.name for path in binaries if bytes(BUILD / "portable/conda") in path.read_bytes()] == []


def test_each_bundled_package_has_its_licence(root):
    licences = root.home / PLACE / "share/doc/mr3ctl/licenses"
    packages = [line.split("\t")[0] for line in (licences / "packages.tsv").read_text().splitlines()]
    assert {"openssl", "libglib", "krb5", "libstdcxx"} <= set(packages)
    assert all(any((licences / name).iterdir()) for name in [*packages, "zookeeper"])


def test_hadoops_library_path_is_passed_over(root):
    root.run("mkdir native; echo broken | tee native/libzstd.so.1 native/libcrypto.so.3")
    assert root.run("LD_LIBRARY_PATH=$PWD/native mr3ctl --version") == mr3ctl("--version").stdout


def test_it_writes_the_same_text_as_the_usual_build(root):
    words = ["tpcds", "dsdgen", "-scale", "0.1", "-table", "web_sales", "-_filter", "Y"]
    assert root.run(f"mr3ctl {' '.join(words)}") == mr3ctl(*words).stdout


def test_it_loads_data_and_queries_hive(root, shared, sandbox, database):
    data = f"--database {database} --location {shared}/data"
    root.run(f"mr3ctl tpcds gen --scale 0.01 --flat --tables item,store {data}", MR3CTL_URL=sandbox.hiveserver2_url)
    query = f"SELECT count(*), max(i_item_id) FROM {database}.item"
    found = root.run(f"mr3ctl sql --output csv -e '{query}'", MR3CTL_URL=sandbox.hiveserver2_url)
    count, last = sandbox.query(query)[0]
    assert count > 0 and found.splitlines()[-1] == f"{count},{last}"


@pytest.mark.parametrize("place", ["etc/pki/tls/cert.pem", "etc/ssl/certs/{hash}.0"], ids=["Red Hat", "Debian"])
@pytest.mark.parametrize("transport", ["plain", "http"])
def test_it_trusts_the_systems_certificates(root, tmp_path, place, transport):
    authority = Authority(tmp_path)
    digest = subprocess.check_output(["openssl", "x509", "-hash", "-noout", "-in", authority.certificate], text=True)
    trusted = root.folder / place.format(hash=digest.strip())
    with MockHive(transport=transport, tls=authority.server_context("localhost")) as mock:
        command = f"mr3ctl sql --url '{mock.url.replace('127.0.0.1', 'localhost')};ssl=true' -e 'USE a'"
        assert "certificate" in root.run(f"! {command} 2>&1")
        trusted.parent.mkdir(parents=True, exist_ok=True)
        trusted.write_bytes(authority.certificate.read_bytes())
        root.run(command)
        assert "USE a" in mock.statements


def test_it_gets_tickets_from_the_realm_in_etc_krb5_conf(root, tmp_path):
    with Kdc(tmp_path) as kdc, MockHive() as mock:
        kdc.keytab("hive/localhost")
        root.copy(kdc.keytab("alice"), "alice.keytab")
        (root.folder / "etc/krb5.conf").write_bytes(kdc.configuration.read_bytes())
        keys = f"principal=hive/localhost@{REALM};kerberosClientPrincipal=alice;kerberosKeytab=alice.keytab"
        # The mock knows no Kerberos, so the realm's log is the witness.
        root.run(f"! timeout 20 mr3ctl sql --url '{mock.url};{keys}' -e 'USE a'")
        assert re.search(f"ISSUE.* alice@{REALM} for hive/localhost", (tmp_path / "kdc.log").read_text())


def test_it_reads_the_systems_data_sources_and_terminals(root):
    with MockHive() as mock:
        source = f"[hive]\nDriver=/home/{USER}/{PLACE}/lib/libmr3odbc.so\nHost=127.0.0.1\nPort={mock.port}\n"
        (root.folder / "etc/odbc.ini").write_text(source)
        screen = root.run(r"printf 'USE a;\nexit\n' | timeout 60 script -qc 'mr3ctl sql --dsn hive'", TERM="xterm")
        assert "USE a" in mock.statements and "termcap" not in screen and "dumb" not in screen


def test_it_finds_the_plug_in_for_mysql_8s_login(root):
    with database_server("mysql") as server, server.database() as database:
        command = f"mr3ctl schema init --json --url '{database.url}' --user {ADMIN}"
        assert "4.0.0" in json.loads(root.run(command, MR3CTL_DB_PASSWORD=PASSWORD)).values()
