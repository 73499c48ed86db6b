-- lib/db/ddl/catalog.c says what the first value of each row means.
SELECT 'column', t.relname, a.attname,
       CASE y.typname WHEN 'int2' THEN 'smallint' WHEN 'int4' THEN 'int' WHEN 'int8' THEN 'bigint'
            WHEN 'bool' THEN 'boolean' WHEN 'float4' THEN 'real' WHEN 'bpchar' THEN 'char' ELSE y.typname::text END
       || CASE WHEN y.typcategory = 'S' AND a.atttypmod > 0 THEN '(' || a.atttypmod - 4 || ')' ELSE '' END,
       a.attnotnull::int, CASE WHEN d.value NOT LIKE 'NULL::%' AND d.value NOT LIKE 'nextval(%' THEN d.value END,
       (a.attidentity <> '' OR d.value LIKE 'nextval(%')::int, '', '', ''
FROM pg_class t
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type y ON y.oid = a.atttypid
LEFT JOIN LATERAL (SELECT pg_get_expr(adbin, adrelid) AS value FROM pg_attrdef
                   WHERE a.atthasdef AND adrelid = t.oid AND adnum = a.attnum LIMIT 1) d ON true
WHERE t.relkind IN ('r', 'p') AND t.relnamespace = to_regnamespace(quote_ident(current_schema()))
  AND t.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
ORDER BY t.relname, a.attnum;

SELECT 'table', relname, '', 'UNLOGGED' FROM pg_class
WHERE relkind = 'r' AND relpersistence = 'u' AND relnamespace = to_regnamespace(quote_ident(current_schema()));

SELECT CASE WHEN i.indisprimary THEN 'primary' WHEN i.indisunique THEN 'unique' ELSE 'index' END,
       (SELECT relname FROM pg_class WHERE oid = i.indrelid), x.relname,
       (SELECT attname FROM pg_attribute WHERE attrelid = i.indrelid AND attnum = k.number), '',
       (x.oid NOT IN (SELECT conindid FROM pg_constraint WHERE contype IN ('p', 'u')))::int
FROM pg_class x JOIN pg_index i ON i.indexrelid = x.oid, unnest(i.indkey::int2[]) WITH ORDINALITY k(number, position)
WHERE x.relnamespace = to_regnamespace(quote_ident(current_schema())) AND i.indisvalid AND i.indpred IS NULL
ORDER BY x.relname, k.position;

SELECT CASE c.contype WHEN 'f' THEN 'foreign' ELSE 'check' END,
       (SELECT relname FROM pg_class WHERE oid = c.conrelid), c.conname,
       (SELECT attname FROM pg_attribute WHERE attrelid = c.conrelid AND attnum = k.number),
       (SELECT relname FROM pg_class WHERE oid = c.confrelid), 0
FROM pg_constraint c, unnest(c.conkey) WITH ORDINALITY k(number, position)
WHERE c.connamespace = to_regnamespace(quote_ident(current_schema())) AND c.contype IN ('f', 'c')
ORDER BY c.oid, k.position;
