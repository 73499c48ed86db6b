"""The server's side of a Kerberos login, through MIT's library. It reads KRB5_CONFIG and KRB5_KTNAME."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p

_library = ctypes.CDLL("libgssapi_krb5.so.2")


class _Buffer(ctypes.Structure):
    _fields_ = [("length", c_size_t), ("value", c_void_p)]

    def read(self):
        return ctypes.string_at(self.value, self.length)


def _given(data):
    return byref(_Buffer(len(data), ctypes.cast(c_char_p(data), c_void_p)))


def _call(name, *arguments):
    assert getattr(_library, name)(byref(c_uint32()), *arguments) == 0, f"{name} failed"


class Acceptor:
    """Takes a client's first token. `answer` is the token to send back, and `client` is who logged in."""

    def __init__(self, token):
        self._context, client, answer, name = c_void_p(), c_void_p(), _Buffer(), _Buffer()
        arguments = [byref(self._context), None, _given(token), None, byref(client), None, byref(answer)]
        _call("gss_accept_sec_context", *arguments, None, None, None)
        _call("gss_display_name", client, byref(name), None)
        self.answer, self.client = answer.read(), name.read().decode()

    def wrap(self, data, encrypt=False):
        wrapped = _Buffer()
        _call("gss_wrap", self._context, int(encrypt), 0, _given(data), None, byref(wrapped))
        return wrapped.read()

    def unwrap(self, wrapped):
        """The data, and whether it was encrypted."""
        data, encrypted = _Buffer(), c_int()
        _call("gss_unwrap", self._context, _given(wrapped), byref(data), byref(encrypted), None)
        return data.read(), bool(encrypted)
