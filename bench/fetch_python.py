"""Usage: fetch_python.py impyla|trino|pyodbc QUERY ROWS.

impyla takes HiveServer2's loopback port and login from $PORT, $USER and $PASSWORD; trino takes $PORT and
the Accept-Encoding in $ENCODING; pyodbc connects to $ODBC."""

import importlib
import os
import sys

client, query, expected = sys.argv[1:]
if client == "impyla":
    login = {"auth_mechanism": "PLAIN", "user": os.environ["USER"], "password": os.environ["PASSWORD"]}
    connection = importlib.import_module("impala.dbapi").connect("127.0.0.1", int(os.environ["PORT"]), **login)
elif client == "trino":
    session = importlib.import_module("requests").Session()
    session.headers["Accept-Encoding"] = os.environ["ENCODING"]
    address = {"host": "127.0.0.1", "port": int(os.environ["PORT"]), "user": "bench"}
    connection = importlib.import_module("trino.dbapi").connect(**address, http_session=session)
else:
    connection = importlib.import_module("pyodbc").connect(os.environ["ODBC"], autocommit=True)
cursor = connection.cursor()
cursor.execute(query)
rows = 0
while batch := cursor.fetchmany(10000):
    rows += len(batch)
cursor.close()
connection.close()
assert rows == int(expected), f"fetched {rows} rows"
