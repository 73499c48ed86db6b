"""A certificate authority of a test's own, made with the openssl program."""

import ssl
import subprocess

PASSWORD = "store-secret"


def openssl(*arguments, input=None):
    return subprocess.run(["openssl", *map(str, arguments)], input=input, check=True, capture_output=True).stdout


class Authority:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.certificate = self._make("authority")[0]

    def _make(self, name, *extra):
        certificate, key = self.folder / f"{name}.pem", self.folder / f"{name}.key"
        curve = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        subject = f"/O={self.folder.name}/CN={name}"
        openssl("req", "-x509", *curve, "-subj", subject, "-days", 2, "-out", certificate, "-keyout", key, *extra)
        return certificate, key

    def issue(self, name):
        """A certificate for the host or user `name`, and its key, in PEM."""
        signer = ["-CA", self.certificate, "-CAkey", self.folder / "authority.key"]
        kind = "IP" if name[0].isdigit() else "DNS"
        extensions = ["-addext", f"subjectAltName={kind}:{name}", "-addext", "basicConstraints=CA:FALSE"]
        return self._make(name, *signer, *extensions)

    def issue_pkcs12(self, name):
        """The same in one file, under PASSWORD."""
        certificate, key = self.issue(name)
        store = self.folder / f"{name}.p12"
        openssl("pkcs12", "-export", "-in", certificate, "-inkey", key, "-out", store, "-passout", f"pass:{PASSWORD}")
        return store

    def server_context(self, name, needs_client=False):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.issue(name))
        context.load_verify_locations(self.certificate)
        context.verify_mode = ssl.CERT_REQUIRED if needs_client else ssl.CERT_NONE
        return context
