"""Our driver as other people's programs reach it: through unixODBC, from pyodbc and isql."""

import subprocess
from contextlib import closing

import pyodbc

from support.harness.product import DRIVER, DRIVER_HOST, environment

pyodbc.pooling = False


def connection_string(url=None, **keys):
    keys = {"Driver": DRIVER, **({"URL": url} if url else {}), **keys}
    return ";".join(f"{key}={{{str(value).replace('}', '}}')}}}" for key, value in keys.items())


def connect(url=None, **keys):
    """A pyodbc connection for a `with` block."""
    return closing(pyodbc.connect(connection_string(url, **keys), autocommit=True))


def rows(connection, sql, *parameters):
    return [tuple(row) for row in connection.execute(sql, *parameters).fetchall()]


def query(url, sql, **keys):
    with connect(url, **keys) as connection:
        return rows(connection, sql)


def refusal(url=None, **keys):
    """The SQLSTATE and message of a connection that must fail."""
    try:
        with connect(url, **keys):
            raise AssertionError("the connection was accepted")
    except pyodbc.Error as error:
        return error.args


def isql(url, sql, *flags):
    """isql's lines, with | between values."""
    command = ["isql", "-b", "-v", "-d|", *flags, "-k", connection_string(url)]
    done = subprocess.run(
        command, input=sql + "\n", env=environment(**DRIVER_HOST), capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines()
