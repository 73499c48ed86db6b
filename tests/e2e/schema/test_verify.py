"""`mr3ctl schema verify` on real servers."""

import subprocess

import pytest
from support.harness.product import MR3CTL, environment
from support.harness.schema_suite import UPGRADE, everywhere, mend, objects, on_mysql, on_own, on_postgres
from support.servers.databases import MODEL


@everywhere
def test_each_missing_seed_is_named_and_mended(db):
    db.schema("init")
    seeds = {table: table for table in ("NEXT_LOCK_ID", "NEXT_COMPACTION_QUEUE_ID", "TXN_LOCK_TBL", "TXNS")}
    seeds |= {"NOTIFICATION_SEQUENCE": "NOTIFICATION_SEQUENCE", "CTLGS hive": "CTLGS"}
    deletions = {f"seed row {name}": f'"{table}"' for name, table in seeds.items()} | {"version": '"VERSION"'}
    for name in ("MNotificationLog", "MTxnWriteNotificationLog"):
        deletions[f"seed row SEQUENCE_TABLE {name}"] = f""""SEQUENCE_TABLE" WHERE "SEQUENCE_NAME" = '{MODEL}{name}'"""
    before = db.rows()
    for name, rows in deletions.items():
        db.sql(f"DELETE FROM {rows}")
        findings = db.findings(1)
        assert objects(findings) == [name]
        db.feed(findings[0]["mend"] + "\n")
    assert db.rows() == before


@everywhere
def test_counters_and_locations(db):
    db.fill_version_2()
    row = f""""SEQUENCE_NAME" = '{MODEL}MTable'"""
    for change in (
        'UPDATE "SEQUENCE_TABLE" SET "NEXT_VAL" = 2',
        'UPDATE "SEQUENCE_TABLE" SET "NEXT_VAL" = 3',
        'DELETE FROM "SEQUENCE_TABLE"',
    ):
        db.sql(f"{change} WHERE {row}")
        findings = db.findings(1)
        assert objects(findings) == ["counter SEQUENCE_TABLE MTable"] and "more than 3" in findings[0]["expected"]
        mend(db, findings)

    grades = {"'file:/w'": [], "'file:///w'": [], "'hdfs://nn/'": ["warning"], "'file:/'": ["warning"]}
    grades |= {location: ["error"] for location in ("'/w'", "'/w/a:/b'", "'s3a://bucket'", "''", "NULL")}
    for location, expected in grades.items():
        db.sql(f'UPDATE "SDS" SET "LOCATION" = {location} WHERE "SD_ID" = 4')
        findings = db.findings(None)
        assert [(f["grade"], f["object"]) for f in findings] == [(g, "location of partitions") for g in expected]
    assert db.feed(findings[0]["mend"]).split() == ["4", "NULL"]
    db.sql("""UPDATE "TBLS" SET "TBL_TYPE" = 'VIRTUAL_VIEW' WHERE "TBL_ID" = 1""")
    db.sql("""UPDATE "TBLS" SET "SD_ID" = NULL WHERE "TBL_ID" = 2; UPDATE "DBS" SET "DB_LOCATION_URI" = 'w'""")
    assert objects(db.findings(1)) == ["location of databases", "location of tables"]


@on_own
def test_damage_is_graded_and_mended(db):
    db.schema("init")
    own = {
        "postgres": """ALTER TABLE "TBLS" ALTER "OWNER" TYPE varchar(10), ALTER "TBL_TYPE" TYPE text;
            ALTER TABLE "TXNS" ALTER "TXN_ID" DROP DEFAULT; ALTER TABLE "ROLES" DROP CONSTRAINT "ROLEENTITYINDEX";
            DROP INDEX "POLICY_IDX"; ALTER TABLE "DBS" DROP CONSTRAINT "DBS_FK1";
            ALTER INDEX "PCS_STATS_IDX" RENAME TO mine; ALTER INDEX "SDS_N49" RENAME TO harmless;""",
        "mysql": """SET foreign_key_checks = 0; ALTER TABLE TBLS MODIFY OWNER varchar(10), MODIFY TBL_TYPE text;
            ALTER TABLE TXNS MODIFY TXN_ID bigint NOT NULL; ALTER TABLE ROLES DROP KEY ROLEENTITYINDEX;
            DROP INDEX POLICY_IDX ON REPLICATION_METRICS; ALTER TABLE DBS DROP FOREIGN KEY CTLG_FK1;
            ALTER TABLE PART_COL_STATS RENAME KEY PCS_STATS_IDX TO mine;
            ALTER TABLE SDS RENAME KEY SDS_N49 TO harmless;""",
    }
    db.sql(
        own[db.dialect]
        + """DROP TABLE "FUNC_RU"; ALTER TABLE "CTLGS" DROP "LOCATION_URI";
        ALTER TABLE "CDS" ADD "EXTRA" int NOT NULL, ADD "SPARE" int; CREATE TABLE notes (id int);"""
    )
    before = db.listing()
    findings = db.findings(1)
    assert db.listing() == before
    errors = ["column CDS.EXTRA", "column CTLGS.LOCATION_URI", "column TBLS.OWNER", "column TXNS.TXN_ID"]
    assert objects(f for f in findings if f["grade"] == "error") == [
        *errors,
        "key ROLES.ROLEENTITYINDEX",
        "table FUNC_RU",
    ]
    warned = [name.split(".")[0] for name in objects(f for f in findings if f["grade"] == "warning")]
    assert warned == ["key DBS", "key PART_COL_STATS", "key REPLICATION_METRICS"]
    mend(db, findings)


@on_own
def test_changed_columns_are_graded_and_mended(db):
    assert [finding["found"] for finding in db.findings(1, "--timeout", "0")] == ["an empty database"]
    db.schema("init")
    damage, own_finding = {
        "postgres": (
            'ALTER TABLE "TBLS" ALTER "OWNER" SET NOT NULL; ALTER TABLE "ROLES" RENAME "ROLE_NAME" TO role_name;',
            ("error", "column ROLES.ROLE_NAME", "the name role_name"),
        ),
        "mysql": (
            "ALTER TABLE TBLS MODIFY OWNER varchar(767) NOT NULL; ALTER TABLE NEXT_LOCK_ID ENGINE=MyISAM;",
            ("warning", "table NEXT_LOCK_ID", "MyISAM"),
        ),
    }[db.dialect]
    db.sql(damage + 'ALTER TABLE "COMPACTION_QUEUE" ALTER "CQ_RETRY_RETENTION" DROP DEFAULT')
    findings = db.findings(1)
    assert {(finding["grade"], finding["object"], finding["found"]) for finding in findings} == {
        ("error", "column COMPACTION_QUEUE.CQ_RETRY_RETENTION", "no default"),
        ("warning", "column TBLS.OWNER", "NOT NULL"),
        own_finding,
    }
    mend(db, findings)


@on_postgres
def test_a_sequence_behind_its_ids(db):
    db.schema("init")
    db.sql("""INSERT INTO "TXNS" VALUES (50, 'c', 0, 0, '', '')""")
    findings = db.findings(1)
    assert objects(findings) == ["counter TXNS.TXN_ID"]
    mend(db, findings)


@everywhere
def test_a_label_that_disagrees_with_the_structure(db):
    db.schema("init")
    db.sql("""UPDATE "VERSION" SET "SCHEMA_VERSION" = '2.3.0'""")
    assert "structure is that of 4.0.0" in db.schema(*UPGRADE, status=1).stderr
    findings = db.findings(1)
    assert [finding["found"] for finding in findings] == ["the label 2.3.0 on the structure of 4.0.0"]
    mend(db, findings)
    assert objects(db.findings(1, "--to", "3.1.0")) == ["version"]


@on_mysql
def test_engines_that_lose_rows(db):
    db.schema("init")
    db.sql("ALTER TABLE NEXT_LOCK_ID ENGINE=MEMORY; ALTER TABLE NEXT_COMPACTION_QUEUE_ID ENGINE=CSV")
    findings = db.findings(1)
    assert [(finding["grade"], finding["found"]) for finding in findings] == [("error", "MEMORY"), ("warning", "CSV")]
    assert "nothing to do" in db.schema("init").stdout
    mend(db, findings)


@on_postgres
def test_a_log_of_both_streams_ends_with_the_verdict(db):
    db.schema("init")
    db.sql('DROP TABLE "TBLS", "SDS", "DBS" CASCADE')
    command = [MR3CTL, *db.call("verify")]
    log = subprocess.run(
        command, env=environment(**db.login), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    assert log.endswith(" notes\nerror: the schema has errors; back up before mending them\n")


@on_postgres
def test_unlogged_tables(db):
    db.schema("init")
    tables = ["PARTITION_PARAMS", "TYPE_FIELDS", "TYPES", "ROLE_MAP", "ROLES"]
    db.sql("".join(f'ALTER TABLE "{table}" SET UNLOGGED;' for table in tables))
    findings = db.findings(1)
    assert objects(findings) == sorted(f"table {table}" for table in tables)
    mend(db, sorted(findings, key=lambda finding: tables.index(finding["object"].split()[1])))


@on_own
def test_rows_whose_parent_is_gone(db):
    db.fill_version_2()
    unchecked = {"postgres": "SET session_replication_role = replica;", "mysql": "SET foreign_key_checks = 0;"}
    db.sql(f"""{unchecked[db.dialect]} DELETE FROM "DBS" WHERE "DB_ID" = 2; DELETE FROM "SERDES" WHERE "SERDE_ID" = 1;
        UPDATE "TBLS" SET "DB_ID" = NULL WHERE "TBL_ID" = 3; UPDATE "SDS" SET "CD_ID" = NULL WHERE "SD_ID" = 3""")
    findings = {finding["object"]: finding for finding in db.findings(1)}
    assert {name: (finding["grade"], finding["found"]) for name, finding in findings.items()} == {
        "rows TBLS.DB_ID": ("error", "2 with no row in DBS"),
        "rows SDS.SERDE_ID": ("error", "1 with no row in SERDES"),
        "rows SERDE_PARAMS.SERDE_ID": ("warning", "2 with no row in SERDES"),
    }
    assert sorted(row.split()[0] for row in db.feed(findings["rows TBLS.DB_ID"]["mend"]).splitlines()) == ["1", "3"]


@everywhere
@pytest.mark.parametrize("version", ["3.1.0", "4.0.0"])
def test_a_write_id_that_is_already_used(db, version):
    db.fill_version_2()
    db.schema("upgrade", "--to", version, "--yes")

    def sql(text):
        return db.sql(text.lower() if (db.dialect, version) == ("postgres", "3.1.0") else text)

    sql("""INSERT INTO "TXN_TO_WRITE_ID" VALUES (1, 'default', 'dropped', 5)""")
    for change in ('UPDATE "NEXT_WRITE_ID" SET "NWI_NEXT" = 10', 'DELETE FROM "NEXT_WRITE_ID"'):
        sql(change)
        findings = db.findings(1)
        assert objects(findings) == ["counter NEXT_WRITE_ID"] and "default.acid" in findings[0]["found"]
        mend(db, findings)
        assert sql('SELECT "NWI_TABLE", "NWI_NEXT" FROM "NEXT_WRITE_ID"') == ["acid\t11"]


@everywhere
def test_a_missing_notification_sequence_is_inserted_in_version_2(db):
    db.fill_version_2()
    db.sql('DELETE FROM "NOTIFICATION_SEQUENCE"')
    findings = db.findings(1)
    assert objects(findings) == ["counter NOTIFICATION_SEQUENCE"]
    mend(db, findings)
    assert db.sql('SELECT * FROM "NOTIFICATION_SEQUENCE"') == ["1\t3"]


@on_own
def test_a_login_with_only_data_rights(db):
    db.schema("init")
    user, rights = db.name, "SELECT, INSERT, UPDATE, DELETE"
    if db.dialect == "postgres":
        db.sql(f"CREATE USER {user} PASSWORD 'p'; GRANT {rights} ON ALL TABLES IN SCHEMA public TO {user}")
    else:
        db.sql(f"CREATE USER {user} IDENTIFIED BY 'p'; GRANT {rights} ON {db.name}.* TO {user}")
    assert "0 errors, 0 warnings, 0 notes" in db.schema("verify", user=user, password="p").stdout
    assert "nothing to do" in db.schema("init", user=user, password="p").stdout
