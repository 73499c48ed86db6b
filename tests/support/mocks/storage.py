"""S3, WebHDFS and AWS's credential services in memory, for faults that real servers do not make on demand."""

import hashlib
import json
import re
import secrets
import ssl
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote
from xml.sax.saxutils import escape


@dataclass
class Request:
    method: str
    target: str
    path: str
    query: dict
    headers: Message
    body: bytes  # shorter than announced when the connection was cut
    whole: bool


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def serve(self):
        path, _, query = self.path.partition("?")
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        query = dict(parse_qsl(query, keep_blank_values=True))
        request = Request(self.command, self.path, unquote(path), query, self.headers, body, len(body) == length)
        mock = self.server.mock
        with mock.lock:
            mock.requests.append(request)
            status, headers, reply = mock.override(request) or mock.answer(request)
        reply = reply.encode() if isinstance(reply, str) else reply
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(reply)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply)

    do_GET = do_PUT = do_POST = do_DELETE = do_HEAD = serve

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, *_):
        """Cut connections are expected."""


class MockService:
    """`answer` gives (status, headers, body). A test may set `override` to give one first."""

    def __init__(self):
        self.lock = threading.Lock()
        self.requests = []
        self.files = {}
        self.override = lambda request: None

    def data_files(self):
        """Hidden files included, but not the manifest."""
        return {path: content for path, content in self.files.items() if "/_" not in path}


@contextmanager
def serving(mock, certificate=None):
    """Sets the mock's `port` and `url`. `certificate` is a PEM file with its key, for TLS."""
    with Server(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.mock, mock.port = mock, server.server_port
        mock.url = f"{'https' if certificate else 'http'}://127.0.0.1:{mock.port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield mock
        finally:
            server.shutdown()


def s3_error(status, code, extra=""):
    return status, {}, f"<Error><Code>{code}</Code><Message>mock says no</Message>{extra}</Error>"


class MockS3(MockService):
    """One bucket, named "bucket". It checks the key's name, the region and the payload's hash, but no signature."""

    PAGE = 50
    FULL = s3_error(507, "XMinioStorageFull")

    def __init__(self, region="us-east-1"):
        super().__init__()
        self.region = region
        self.logins = {("access", None)}  # of access key and session token
        self.uploads, self.tags = {}, {}

    def flags(self, port=None):
        """Those that lead mr3ctl to the folder "data", perhaps by way of another port."""
        return ["--location", "s3a://bucket/data", "--s3-endpoint", f"http://127.0.0.1:{port or self.port}"]

    def answer(self, request):
        key, region = re.search(r"Credential=([^/]+)/\d+/([^/]+)/", request.headers["Authorization"]).groups()
        if (key, request.headers["x-amz-security-token"]) not in self.logins:
            return s3_error(403, "InvalidAccessKeyId")
        if region != self.region:
            return s3_error(400, "AuthorizationHeaderMalformed", f"<Region>{self.region}</Region>")
        digests = ("UNSIGNED-PAYLOAD", hashlib.sha256(request.body).hexdigest())
        if not request.whole or request.headers["x-amz-content-sha256"] not in digests:
            return s3_error(400, "IncompleteBody")
        bucket, _, path = request.path[1:].partition("/")
        if bucket != "bucket":
            return s3_error(404, "NoSuchBucket")
        if "list-type" in request.query:
            return self._list(request.query)
        if request.query:
            return self._multipart(request, path)
        return self._object(request, path)

    def _list(self, query):
        after = query.get("continuation-token", "")
        paths = sorted(path for path in self.files if path.startswith(query["prefix"]) and path > after)
        if "delimiter" in query:
            inside = {path.removeprefix(query["prefix"]).partition("/")[:2] for path in paths}
            folders = sorted(escape(query["prefix"] + name) for name, slash in inside if slash)
            body = "".join(f"<CommonPrefixes><Prefix>{folder}/</Prefix></CommonPrefixes>" for folder in folders)
            return 200, {}, f"<ListBucketResult><Prefix>{escape(query['prefix'])}</Prefix>{body}</ListBucketResult>"
        page = paths[: self.PAGE]
        body = "".join(f"<Contents><Key>{escape(p)}</Key><Size>{len(self.files[p])}</Size></Contents>" for p in page)
        if paths != page:
            body += f"<IsTruncated>true</IsTruncated><NextContinuationToken>{escape(page[-1])}</NextContinuationToken>"
        return 200, {}, f"<ListBucketResult>{body}</ListBucketResult>"

    def _object(self, request, path):
        if request.method == "PUT":
            self.files[path] = request.body
            return 200, {"ETag": '"whole"'}, ""
        if request.method == "DELETE":
            self.files.pop(path, None)
            return 204, {}, ""
        if path not in self.files:
            return s3_error(404, "NoSuchKey")
        start = int(re.search(r"\d+", request.headers.get("Range", "0"))[0])
        return 206 if start else 200, self.tags.get(path, {}), self.files[path][start:]

    def _multipart(self, request, path):
        if "uploads" in request.query:
            name = secrets.token_hex(4) + "+/="
            tags = {header: value for header, value in request.headers.items() if header.startswith("x-amz-meta-")}
            self.uploads[name] = {}, tags
            return (
                200,
                {},
                f"<InitiateMultipartUploadResult><UploadId>{name}</UploadId></InitiateMultipartUploadResult>",
            )
        if request.query["uploadId"] not in self.uploads:
            return s3_error(404, "NoSuchUpload")
        if request.method == "PUT":
            tag = secrets.token_hex(4)
            self.uploads[request.query["uploadId"]][0][request.query["partNumber"], tag] = request.body
            return 200, {"ETag": f'"{tag}"'}, ""
        parts, tags = self.uploads.pop(request.query["uploadId"])
        if request.method == "DELETE":
            return 204, {}, ""
        chosen = re.findall(r"<PartNumber>(\d+)</PartNumber><ETag>&quot;(\w+)", request.body.decode())
        self.files[path], self.tags[path] = b"".join(parts[part] for part in chosen), tags
        return 200, {}, "<CompleteMultipartUploadResult/>"


class MockCredentials(MockService):
    """EC2's metadata service and STS. Each set of keys that it issues is new, and `s3` accepts it."""

    def __init__(self, s3):
        super().__init__()
        self.s3, self.issued = s3, 0

    def _keys(self, token_name):
        self.issued += 1
        key, token = f"temporary{self.issued}", f"hush-token{self.issued}"
        self.s3.logins.add((key, token))
        return {"AccessKeyId": key, "SecretAccessKey": "hush", token_name: token, "Expiration": "2999-01-01T00:00:00Z"}

    def answer(self, request):
        if request.method == "POST":
            form = dict(parse_qsl(request.body.decode()))
            if form["WebIdentityToken"] != "hush+identity" or form["Action"] != "AssumeRoleWithWebIdentity":
                return s3_error(400, "InvalidIdentityToken")
            fields = "".join(f"<{name}>{value}</{name}>" for name, value in self._keys("SessionToken").items())
            return 200, {}, f"<Response><Result><Credentials>{fields}</Credentials></Result></Response>"
        if (request.method, request.path) == ("PUT", "/latest/api/token"):
            return 200, {}, "session"
        if request.headers["X-aws-ec2-metadata-token"] != "session":
            return 401, {}, ""
        if request.path == "/latest/meta-data/iam/security-credentials/role":
            return 200, {}, json.dumps(self._keys("Token"))
        return 200, {}, "role\n"


def hdfs_error(status, exception, message="mock says no"):
    return status, {}, json.dumps({"RemoteException": {"exception": exception, "message": message}})


class MockWebHdfs(MockService):
    """A NameNode and DataNode in one. As in HDFS, what came of a cut upload stays."""

    FULL = hdfs_error(403, "DSQuotaExceededException")
    striped = False  # whether files are erasure-coded

    def flags(self, port=None):
        return ["--location", f"webhdfs://127.0.0.1:{port or self.port}/data"]

    def answer(self, request):
        path, operation = request.path.removeprefix("/webhdfs/v1/"), request.query["op"]
        if operation == "LISTSTATUS":
            return self._list(path)
        if operation == "DELETE":
            if self._list(path)[0] == 200:
                return hdfs_error(403, "PathIsNotEmptyDirectoryException")
            return 200, {}, json.dumps({"boolean": self.files.pop(path, None) is not None})
        if operation == "MKDIRS":
            return 200, {}, json.dumps({"boolean": True})
        if operation != "CREATE" and path not in self.files:
            return hdfs_error(404, "FileNotFoundException")
        if operation == "GETFILESTATUS":
            return 200, {}, json.dumps({"FileStatus": {"length": len(self.files[path]), "ecBit": self.striped}})
        if operation == "CONCAT":
            if (source := request.query["sources"][1:]) not in self.files:
                return hdfs_error(404, "FileNotFoundException")
            self.files[path] += self.files.pop(source)
            return 200, {}, ""
        if operation == "RENAME":
            self.files[request.query["destination"][1:]] = self.files.pop(path)
            return 200, {}, ""
        if "namenoderpcaddress" not in request.query:
            return 307, {"Location": f"{self.url}{request.target}&namenoderpcaddress=mock"}, ""
        if operation == "OPEN":
            return 200, {}, self.files[path][int(request.query["offset"]) :]
        if operation == "APPEND" and self.striped:
            return hdfs_error(400, "UnsupportedOperationException")
        if operation == "CREATE" and path in self.files:
            return hdfs_error(403, "FileAlreadyExistsException")
        self.files[path] = self.files.get(path, b"") + request.body
        return 201 if operation == "CREATE" else 200, {}, ""

    def _list(self, folder):
        statuses = {}
        for path, content in self.files.items():
            if path.startswith(folder + "/"):
                name, slash, _ = path[len(folder) + 1 :].partition("/")
                statuses[name] = {"pathSuffix": name, "type": "DIRECTORY" if slash else "FILE", "length": len(content)}
        if not statuses:
            return hdfs_error(404, "FileNotFoundException")
        return 200, {}, json.dumps({"FileStatuses": {"FileStatus": list(statuses.values())}})
