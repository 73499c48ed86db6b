"""`tpcds list` and `tpcds drop`, on a sandbox."""

import json


def listed(sandbox, *flags, **options):
    return json.loads(sandbox.mr3ctl("tpcds", "list", "--json", *flags, **options).stdout)["data_sets"]


def status_of(sandbox, database, *flags, **options):
    (found,) = listed(sandbox, "--database", database, *flags, **options)
    return found


def drop(sandbox, database, *flags, **options):
    return sandbox.mr3ctl("tpcds", "drop", "--database", database, "--yes", *flags, **options)


def has_database(sandbox, database):
    return (database,) in sandbox.query("SHOW DATABASES")


def tables_in(sandbox, database):
    return {name for (name,) in sandbox.query(f"SHOW TABLES IN {database}")}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
