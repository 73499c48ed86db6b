"""A bucket that makes demands of uploads, and credential services that fail on demand.

The rules are those of Amazon S3's API reference. botocore, which is AWS's own library, checks each signature."""

import base64
import hashlib
import json
import zlib
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from support.mocks.storage import MockCredentials, MockS3, s3_error

ENCRYPTION = "x-amz-server-side-encryption"
KMS_KEY = f"{ENCRYPTION}-aws-kms-key-id"
CHECKSUMS = {
    "x-amz-checksum-crc32": lambda body: zlib.crc32(body).to_bytes(4, "big"),
    "x-amz-checksum-sha1": lambda body: hashlib.sha1(body).digest(),
    "x-amz-checksum-sha256": lambda body: hashlib.sha256(body).digest(),
    "content-md5": lambda body: hashlib.md5(body).digest(),
}


def is_signed(request, secret_key):
    """Whether botocore gives the same signature, and it covers every header that S3 demands it should."""
    fields = dict(field.split("=") for field in request.headers["Authorization"].split(" ", 1)[1].split(", "))
    access_key, _, region, *_ = fields["Credential"].split("/")
    names = {name.lower() for name in request.headers if name.lower().startswith(("x-amz-", "content-md5"))}
    headers = {name: request.headers[name] for name in names | set(fields["SignedHeaders"].split(";"))}
    copy = AWSRequest(request.method, f"http://{request.headers['Host']}{request.target}", headers)
    copy.context["timestamp"] = request.headers["x-amz-date"]
    signer = S3SigV4Auth(Credentials(access_key, secret_key), "s3", region)
    return fields["Signature"] == signer.signature(signer.string_to_sign(copy, signer.canonical_request(copy)), copy)


class MockStrictS3(MockS3):
    """`policy` has the encryption headers that a new object must bear, and `default` is the bucket's own method and
    key. `checksums` are the headers that the server knows; with `object_lock`, each PUT needs one of them."""

    def __init__(self):
        super().__init__()
        self.policy, self.default = {}, None
        self.policy_covers_parts = False  # as on MinIO
        self.object_lock, self.checksums = False, set(CHECKSUMS)
        self.encryptions, self.algorithms = [], {}  # of each new object; of each multipart upload, by path

    def checksums_seen(self):
        return {name for request in self.requests for name in CHECKSUMS if name in request.headers}

    def answer(self, request):
        if not is_signed(request, "hush"):
            return s3_error(403, "SignatureDoesNotMatch")
        if "encryption" in request.query:
            return self._default_encryption()
        return self._check_encryption(request) or self._check_checksums(request) or super().answer(request)

    def _default_encryption(self):
        if not self.default:
            return s3_error(404, "ServerSideEncryptionConfigurationNotFoundError")
        rule = "<SSEAlgorithm>{}</SSEAlgorithm><KMSMasterKeyID>{}</KMSMasterKeyID>".format(*self.default)
        rule = f"<Rule><ApplyServerSideEncryptionByDefault>{rule}</ApplyServerSideEncryptionByDefault></Rule>"
        return 200, {}, f"<ServerSideEncryptionConfiguration>{rule}</ServerSideEncryptionConfiguration>"

    def _check_encryption(self, request):
        sent = {name.lower(): value for name, value in request.headers.items() if name.lower().startswith(ENCRYPTION)}
        if self.policy_covers_parts and "uploadId" in request.query:
            return None if self.policy.items() <= sent.items() else s3_error(403, "AccessDenied")
        if "uploads" not in request.query and (request.method != "PUT" or request.query):
            return s3_error(400, "InvalidArgument") if sent else None
        if not self.policy.items() <= sent.items():
            return s3_error(403, "AccessDenied")
        self.encryptions.append(sent)
        return None

    def _check_checksums(self, request):
        if "uploads" in request.query:
            self.algorithms[request.path] = request.headers["x-amz-checksum-algorithm"]
        if request.method == "POST" and "uploadId" in request.query:
            return self._check_receipts(request)
        if request.method != "PUT":
            return None
        sent = {name for name in CHECKSUMS if name in request.headers}
        if sent - self.checksums:
            return s3_error(501, "NotImplemented")
        if self.object_lock and not sent:
            return s3_error(400, "InvalidRequest")
        algorithm = self.algorithms.get(request.path)
        announced = {f"x-amz-checksum-{algorithm.lower()}"} if algorithm else set()
        if "partNumber" in request.query and sent - {"content-md5"} != announced:
            return s3_error(400, "InvalidRequest")
        if any(base64.b64decode(request.headers[name]) != CHECKSUMS[name](request.body) for name in sent):
            return s3_error(400, "BadDigest")
        return None

    def _check_receipts(self, request):
        algorithm = self.algorithms[request.path]
        parts = self.uploads[request.query["uploadId"]][0]
        for part in ElementTree.fromstring(request.body) if algorithm else []:
            body = parts[part.findtext("PartNumber"), part.findtext("ETag").strip('"')]
            expected = CHECKSUMS[f"x-amz-checksum-{algorithm.lower()}"](body)
            if base64.b64decode(part.findtext(f"Checksum{algorithm}", "")) != expected:
                return s3_error(400, "InvalidPart")
        return None


class MockExpiringCredentials(MockCredentials):
    """Also the agent of EKS Pod Identity, at /v1/credentials. Keys last for `seconds`."""

    seconds = 3600

    def _keys(self, token_name):
        expiry = datetime.now(UTC) + timedelta(seconds=self.seconds)
        return super()._keys(token_name) | {"Expiration": expiry.strftime("%Y-%m-%dT%H:%M:%SZ")}

    def answer(self, request):
        if request.path != "/v1/credentials":
            return super().answer(request)
        if request.headers["Authorization"] != "hush+identity":
            return 400, {}, "Service account token cannot be empty"
        return 200, {}, json.dumps(self._keys("Token"))
