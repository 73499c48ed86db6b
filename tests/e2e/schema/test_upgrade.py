"""`mr3ctl schema upgrade` on real servers."""

import os
import pty
import subprocess

from support.harness.faults import wait_until
from support.harness.locales import in_locale
from support.harness.product import environment
from support.harness.schema_suite import UPGRADE, everywhere, on_mysql, on_own
from support.servers.databases import ADMIN, MODEL, PASSWORD


@everywhere
def test_upgrade_changes_the_rows(db):
    db.fill_version_2()
    for version in ("3.0.0", "3.1.0", "4.0.0-alpha-1", "4.0.0-alpha-2", "4.0.0-beta-1", "4.0.0"):
        db.schema("upgrade", "--to", version, "--yes")
    assert db.findings(0) == []
    rows = db.rows()

    def values(table, *columns):
        return sorted(" ".join(row[column] for column in columns) for name, row in rows if name == table)

    assert "s3n:" not in str(rows) and "colelction" not in str(rows) and "contrib" not in str(rows)
    assert values("DBS", "CTLG_NAME", "TYPE", "DB_LOCATION_URI") == [
        "hive NATIVE hdfs://nn/w",
        "hive NATIVE s3a://b/old",
    ]
    assert values("PART_COL_STATS", "CAT_NAME", "ENGINE") == ["hive hive"]
    assert values("NOTIFICATION_LOG", "CAT_NAME") == ["NULL", "hive"]
    assert values("NEXT_WRITE_ID", "NWI_TABLE", "NWI_NEXT") == ["acid 1000"]
    assert values("TXN_TO_WRITE_ID", "T2W_TXNID", "T2W_WRITEID") == ["7 7"]
    assert values("COMPLETED_TXN_COMPONENTS", "CTC_WRITEID", "CTC_UPDATE_DELETE") == ["10 N"]
    assert values("COMPACTION_QUEUE", "CQ_HIGHEST_WRITE_ID") == ["10"]
    assert "3 org.apache.hadoop.hive.kudu.KuduSerDe" in values("SERDES", "SERDE_ID", "SLIB")
    columns = '"TXN_STATE", "TXN_STARTED", "TXN_LAST_HEARTBEAT", "TXN_USER", "TXN_HOST"'
    db.sql(f"""INSERT INTO "TXNS" ({columns}) VALUES ('o', 0, 0, '', '')""")
    assert db.sql('SELECT "TXN_ID" FROM "TXNS" ORDER BY 1') == ["7", "999", "1000"]


@on_own
def test_printed_sql_ends_as_an_upgrade_does_in_any_locale(db_server):
    with db_server.database() as printed, db_server.database() as upgraded:
        printed.fill_version_2()
        sql = printed.schema(*UPGRADE, "--dry-run").stdout
        # In Turkish, the C library's capital of i is not I.
        assert printed.schema(*UPGRADE, "--dry-run", env=in_locale("tr_TR")).stdout == sql
        printed.feed(sql)
        upgraded.fill_version_2()
        upgraded.schema(*UPGRADE, env=in_locale("tr_TR"))
        assert (printed.listing(), printed.rows()) == (upgraded.listing(), upgraded.rows())


@on_mysql
def test_upgrade_keeps_character_sets_and_wider_columns(db):
    db.schema("init", "--to", "3.1.0")
    db.sql("""ALTER TABLE COLUMNS_V2 MODIFY COMMENT varchar(256) CHARACTER SET utf8 COMMENT 'ours';
        ALTER TABLE PARTITION_PARAMS MODIFY PARAM_VALUE longtext; INSERT INTO CDS VALUES (1);
        INSERT INTO COLUMNS_V2 VALUES (1, '订单编号', 'a', 'int', 0);""")
    db.sql(f"INSERT INTO SEQUENCE_TABLE VALUES ('{MODEL}MColumnDescriptor', 6)")
    db.schema(*UPGRADE)
    assert db.sql("SELECT COMMENT FROM COLUMNS_V2") == ["订单编号"] and db.findings(0) == []
    definitions = "\n".join(db.sql("SHOW CREATE TABLE COLUMNS_V2; SHOW CREATE TABLE PARTITION_PARAMS"))
    assert all(part in definitions for part in ("varchar(4000) CHARACTER SET utf8", "'ours'", "longtext"))


@everywhere
def test_upgrade_stops_before_its_first_change(db):
    db.schema("init", "--to", "3.1.0")
    log = '"NOTIFICATION_LOG" ("NL_ID", "EVENT_ID", "EVENT_TIME", "EVENT_TYPE")'
    indexes = '"IDXS" ("INDEX_ID", "DEFERRED_REBUILD", "CREATE_TIME", "LAST_ACCESS_TIME")'
    no = "false" if db.dialect == "postgres" else "0"
    faults = {
        "NOTIFICATION_SEQUENCE": (
            'INSERT INTO "NOTIFICATION_SEQUENCE" VALUES (2, 5)',
            'DELETE FROM "NOTIFICATION_SEQUENCE" WHERE "NNI_ID" = 1',
        ),
        "NNI_ID is not 1": ("", 'UPDATE "NOTIFICATION_SEQUENCE" SET "NNI_ID" = 1'),
        "same EVENT_ID": (
            f"INSERT INTO {log} VALUES (-1, 1, 1, 'a'), (-2, 1, 1, 'a')",
            'DELETE FROM "NOTIFICATION_LOG"',
        ),
        "IDXS has rows": (f"INSERT INTO {indexes} VALUES (1, {no}, 0, 0)", 'DELETE FROM "IDXS"'),
        "table FUNC_RU": ('DROP TABLE "FUNC_RU"', ""),
    }
    for cause, (damage, repair) in faults.items():
        db.sql(damage)
        before = db.listing()
        assert cause in db.schema(*UPGRADE, status=1).stderr
        assert db.listing() == before
        db.sql(repair)


@on_own
def test_upgrade_shows_the_risks_and_asks(db):
    db.schema("init", "--to", "3.1.0")
    assert "--to" in db.schema("upgrade", "--yes", status=2).stderr
    login = environment(PGPASSWORD=PASSWORD, MYSQL_PWD=PASSWORD)
    with subprocess.Popen(db.server.client(db.name), stdin=subprocess.PIPE, env=login):
        wait_until(lambda: f"{ADMIN} from " in db.schema("upgrade", "--to", "4.0.0", status=2).stderr)
    shown = db.schema("upgrade", "--to", "4.0.0", status=2).stderr
    assert "--yes" in shown and "dump" in shown and PASSWORD not in shown
    for answer, status, version in ((b"n\n", 1, "3.1.0"), (b"y\n", 0, "4.0.0")):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        db.schema("upgrade", "--to", "4.0.0", stdin=terminal, status=status)
        assert version in db.schema("info").stdout
        os.close(keyboard)
        os.close(terminal)


@everywhere
def test_transactional_tables_are_known_in_any_letter_case(db):
    db.fill_version_2()
    db.sql("""UPDATE "TABLE_PARAMS" SET "PARAM_VALUE" = 'TRUE' WHERE "TBL_ID" = 2;
        INSERT INTO "TABLE_PARAMS" VALUES (1, 'TRANSACTIONAL', 'True'), (3, 'transactional', 'true!')""")
    if db.dialect != "mssql":
        db.sql("""INSERT INTO "TABLE_PARAMS" VALUES (2, 'TRANSACTIONAL', 'true'), (3, 'TRANSACTIONAL', 'true')""")
    db.schema(*UPGRADE)
    assert db.sql('SELECT "NWI_TABLE", "NWI_NEXT" FROM "NEXT_WRITE_ID" ORDER BY 1') == ["acid\t1000", "t\t1000"]
    assert db.sql('SELECT "T2W_TABLE" FROM "TXN_TO_WRITE_ID" ORDER BY 1') == ["acid", "t"]


@on_mysql
def test_upgrade_says_when_it_cannot_see_other_clients(db):
    db.schema("init", "--to", "3.1.0")
    db.sql(f"CREATE USER {db.name} IDENTIFIED BY 'p'; GRANT ALL ON {db.name}.* TO {db.name}")
    shown = db.schema("upgrade", "--to", "4.0.0", user=db.name, password="p", status=2).stderr
    assert "cannot see" in shown and "PROCESS" in shown and "no other client" not in shown
    db.sql(f"GRANT PROCESS ON *.* TO {db.name}")
    assert "cannot see" not in db.schema("upgrade", "--to", "4.0.0", user=db.name, password="p", status=2).stderr
