"""JSON Web Tokens, signed with an RSA key in PEM."""

import base64
import json
import time

from support.harness.certificates import openssl


def encode(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().rstrip("=")


def signed_token(key, user, seconds):
    claims = encode({"alg": "RS256", "kid": "k"}) + "." + encode({"sub": user, "exp": int(time.time()) + seconds})
    return claims + "." + encode(openssl("dgst", "-sha256", "-sign", key, input=claims.encode()))
