-- The files in this folder hold the changes to rows that a version brings. Each runs after that version's tables and
-- columns are in place, in one transaction with the version row. Double quotes become each dialect's own, and a
-- statement after "-- only DIALECT" is for that dialect alone.

-- Hive 2 misspelt this key. Where both spellings are set, the right one stays as it is.
UPDATE "SERDE_PARAMS" SET "PARAM_KEY" = 'collection.delim'
WHERE "PARAM_KEY" = 'colelction.delim' AND "SERDE_ID" NOT IN (
    SELECT * FROM (SELECT DISTINCT "SERDE_ID" FROM "SERDE_PARAMS" WHERE "PARAM_KEY" = 'collection.delim') mended);

-- Hadoop 3 has no s3n.
UPDATE "DBS" SET "DB_LOCATION_URI" = CONCAT('s3a', SUBSTRING("DB_LOCATION_URI", 4, 1000000))
WHERE "DB_LOCATION_URI" LIKE 's3n://%';

UPDATE "SDS" SET "LOCATION" = CONCAT('s3a', SUBSTRING("LOCATION", 4, 1000000)) WHERE "LOCATION" LIKE 's3n://%';

UPDATE "SKEWED_COL_VALUE_LOC_MAP" SET "LOCATION" = CONCAT('s3a', SUBSTRING("LOCATION", 4, 1000000))
WHERE "LOCATION" LIKE 's3n://%';

UPDATE "FUNC_RU" SET "RESOURCE_URI" = CONCAT('s3a', SUBSTRING("RESOURCE_URI", 4, 1000000))
WHERE "RESOURCE_URI" LIKE 's3n://%';

UPDATE "PARTITION_EVENTS" SET "CAT_NAME" = 'hive' WHERE "DB_NAME" IS NOT NULL AND "CAT_NAME" IS NULL;

UPDATE "NOTIFICATION_LOG" SET "CAT_NAME" = 'hive' WHERE "DB_NAME" IS NOT NULL AND "CAT_NAME" IS NULL;

-- Write ids are new. Existing files are named after transaction ids, so each table's write ids go on from those.
-- Hive reads the value in any letter case, and the key in capitals when it is not there in lower case.
-- PostgreSQL has these tables in lower case, hence no quotes.
INSERT INTO TXN_TO_WRITE_ID (T2W_DATABASE, T2W_TABLE, T2W_TXNID, T2W_WRITEID)
SELECT d."NAME", t."TBL_NAME", x.TXN_ID, x.TXN_ID
FROM "DBS" d JOIN "TBLS" t ON t."DB_ID" = d."DB_ID" JOIN "TABLE_PARAMS" p ON p."TBL_ID" = t."TBL_ID" CROSS JOIN TXNS x
WHERE p."PARAM_KEY" IN ('transactional', 'TRANSACTIONAL') AND LOWER(SUBSTRING(p."PARAM_VALUE", 1, 5)) LIKE 'true'
  AND (p."PARAM_KEY" = 'transactional'
       OR t."TBL_ID" NOT IN (SELECT "TBL_ID" FROM "TABLE_PARAMS" WHERE "PARAM_KEY" = 'transactional'))
  AND NOT EXISTS (SELECT 1 FROM NEXT_WRITE_ID);

INSERT INTO NEXT_WRITE_ID (NWI_DATABASE, NWI_TABLE, NWI_NEXT)
SELECT d."NAME", t."TBL_NAME", n.NTXN_NEXT
FROM "DBS" d JOIN "TBLS" t ON t."DB_ID" = d."DB_ID" JOIN "TABLE_PARAMS" p ON p."TBL_ID" = t."TBL_ID"
CROSS JOIN NEXT_TXN_ID n
WHERE p."PARAM_KEY" IN ('transactional', 'TRANSACTIONAL') AND LOWER(SUBSTRING(p."PARAM_VALUE", 1, 5)) LIKE 'true'
  AND (p."PARAM_KEY" = 'transactional'
       OR t."TBL_ID" NOT IN (SELECT "TBL_ID" FROM "TABLE_PARAMS" WHERE "PARAM_KEY" = 'transactional'))
  AND NOT EXISTS (SELECT 1 FROM NEXT_WRITE_ID);

UPDATE TXN_COMPONENTS SET TC_WRITEID = TC_TXNID WHERE TC_WRITEID IS NULL;

UPDATE COMPLETED_TXN_COMPONENTS SET CTC_WRITEID = CTC_TXNID WHERE CTC_WRITEID IS NULL;
