"""Kerberos logins to a scripted server, with MIT's KDC and library. `make check-secure` makes them to Hive."""

import base64
import struct

import pytest
from support.harness.product import mr3ctl
from support.harness.secure import refusal, sql
from support.mocks.gssapi import Acceptor
from support.mocks.hive import Answer, MockHive
from support.servers.kerberos import REALM, Kdc

AUTH, INTEGRITY, CONFIDENTIAL = 1, 2, 4
LONGEST_FRAME = 1000


class KerberizedHive(MockHive):
    """Answers each statement with its own text. `offer` has a bit for each protection."""

    def __init__(self, offer=AUTH, transport="plain", encrypts=True):
        super().__init__(lambda sql: Answer([("s", "string")], [(sql,)]), transport)
        self.offer, self.encrypts = offer, encrypts

    def __enter__(self):
        self.url = super().__enter__().url + ";principal=hive/_HOST;kerberosEnableCanonicalHostnameCheck=false"
        return self

    def admit_http(self, headers):
        self.logins.append(Acceptor(base64.b64decode(headers["Authorization"].removeprefix("Negotiate "))).client)
        return 200, []

    def serve_sasl(self, peer):
        assert peer.read_step() == b"GSSAPI"
        kerberos = Acceptor(peer.read_step())
        peer.write_step(2, kerberos.answer)
        peer.read_step()
        peer.write_step(2, kerberos.wrap(struct.pack(">I", self.offer << 24 | LONGEST_FRAME)))
        self.chosen = kerberos.unwrap(peer.read_step())[0][0]
        self.logins.append(kerberos.client)
        peer.write_step(5, b"")
        while True:
            if self.chosen == AUTH:
                reply = self.respond(peer.read_frame())
            else:
                message = self.read_wrapped(peer, kerberos)
                reply = kerberos.wrap(self.respond(message), self.chosen == CONFIDENTIAL and self.encrypts)
            peer.wfile.write(self.frame(reply)[0])

    def read_wrapped(self, peer, kerberos):
        """A statement of many frames ends in a word that marks its last."""
        message = b""
        while not message or (b"begin" in message and b"end" not in message):
            frame = peer.read_frame()
            data, encrypted = kerberos.unwrap(frame)
            assert len(frame) <= LONGEST_FRAME and encrypted == (self.chosen == CONFIDENTIAL)
            message += data
        return message


@pytest.fixture(scope="module")
def kdc(tmp_path_factory):
    with Kdc(tmp_path_factory.mktemp("kdc")) as running, pytest.MonkeyPatch.context() as patch:
        patch.setenv("KRB5_KTNAME", str(running.keytab("hive/127.0.0.1")))
        patch.setenv("KRB5_CONFIG", str(running.configuration))
        patch.setenv("KRB5RCACHETYPE", "none")
        running.alice = running.keytab("alice")
        yield running


@pytest.mark.parametrize("offer, chosen", [(AUTH, AUTH), (AUTH | INTEGRITY, INTEGRITY), (7, CONFIDENTIAL)])
def test_the_strongest_protection_is_used_in_frames_that_the_server_takes(kdc, offer, chosen):
    statement = f"begin {'x' * 5000} end"
    with KerberizedHive(offer) as mock:
        assert sql(f"{mock.url};kerberosKeytab={kdc.alice}", statement, kdc.env) == [statement]
    assert (mock.logins, mock.chosen) == ([f"alice@{REALM}"], chosen)


def test_less_protection_than_was_asked_for_or_agreed_is_refused(kdc):
    keytab = f";kerberosKeytab={kdc.alice}"
    with KerberizedHive(INTEGRITY) as mock:
        assert "no more protection than auth-int" in refusal(mock.url + keytab + ";saslQop=auth-conf", kdc.env)
    with KerberizedHive(CONFIDENTIAL, encrypts=False) as mock:
        assert "not encrypted" in refusal(mock.url + keytab, kdc.env)


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_the_ticket_cache_and_what_to_do_without_a_ticket(kdc, transport):
    with KerberizedHive(transport=transport) as mock:
        kdc.kdestroy()
        assert "run kinit" in refusal(mock.url, kdc.env)
        assert "klist -k" in refusal(f"{mock.url};kerberosKeytab={kdc.alice};kerberosClientPrincipal=bob", kdc.env)
        missing = mr3ctl("sql", "--url", f"{mock.url};kerberosKeytab=missing", "-e", "q", env=kdc.env, status=2)
        assert "cannot read the keytab missing" in missing.stderr
        kdc.kinit("alice", kdc.alice)
        assert sql(mock.url, "q", kdc.env) == ["q"] and set(mock.logins) == {f"alice@{REALM}"}
        assert "no Kerberos ticket for nobody/" in refusal(mock.url.replace("hive/_HOST", "nobody/_HOST"), kdc.env)


def test_a_host_s_address_gives_way_to_its_canonical_name(kdc):
    with KerberizedHive() as mock:
        url = f"jdbc:hive2://127.0.0.1:{mock.port}/;principal=hive/_HOST;kerberosKeytab={kdc.alice}"
        assert "no Kerberos ticket for hive/localhost" in refusal(url, kdc.env)
