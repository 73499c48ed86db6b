-- lib/db/ddl/catalog.c says what the first value of each row means.
-- Hive names no schema, so the server looks for each table in the login's default schema, and then in dbo. The tables
-- of dbo count only if the Metastore's are among them.
SELECT 'ignores case' WHERE 'a' = 'A';

SELECT 'home', name FROM sys.schemas
WHERE name = OBJECT_SCHEMA_NAME(COALESCE(OBJECT_ID('DBS', 'U'), OBJECT_ID('TBLS', 'U'))) AND schema_id <> SCHEMA_ID();

SELECT 'column', t.name, c.name,
       TYPE_NAME(c.system_type_id) + CASE
           WHEN TYPE_NAME(c.system_type_id) NOT IN ('char', 'nchar', 'varchar', 'nvarchar', 'varbinary') THEN ''
           WHEN c.max_length = -1 THEN '(max)'
           WHEN TYPE_NAME(c.system_type_id) LIKE 'n%' THEN CONCAT('(', c.max_length / 2, ')')
           ELSE CONCAT('(', c.max_length, ')') END,
       1 - CAST(c.is_nullable AS int), d.definition, CAST(c.is_identity AS int), c.collation_name,
       '', d.name
FROM sys.tables t
JOIN sys.columns c ON c.object_id = t.object_id
LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
WHERE t.object_id = OBJECT_ID(QUOTENAME(t.name)) AND t.is_ms_shipped = 0
  AND SCHEMA_NAME(t.schema_id) IN (SCHEMA_NAME(),
                                   OBJECT_SCHEMA_NAME(COALESCE(OBJECT_ID('DBS', 'U'), OBJECT_ID('TBLS', 'U'))))
ORDER BY t.name, c.column_id;

SELECT CASE WHEN i.is_primary_key = 1 THEN 'primary' WHEN i.is_unique = 1 THEN 'unique' ELSE 'index' END,
       t.name, i.name, COL_NAME(t.object_id, k.column_id), '',
       CASE WHEN i.is_primary_key = 1 OR i.is_unique_constraint = 1 THEN 0 ELSE 1 END
FROM sys.tables t
JOIN sys.indexes i ON i.object_id = t.object_id
JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND k.key_ordinal > 0
WHERE t.object_id = OBJECT_ID(QUOTENAME(t.name)) AND i.is_disabled = 0
ORDER BY k.key_ordinal;

SELECT 'foreign', OBJECT_NAME(f.parent_object_id), f.name, COL_NAME(k.parent_object_id, k.parent_column_id),
       OBJECT_NAME(f.referenced_object_id), 0
FROM sys.foreign_keys f
JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
WHERE f.parent_object_id = OBJECT_ID(QUOTENAME(OBJECT_NAME(f.parent_object_id)))
ORDER BY k.constraint_column_id;

SELECT 'check', OBJECT_NAME(c.parent_object_id), c.name, COL_NAME(c.parent_object_id, c.parent_column_id),
       c.definition, 0
FROM sys.check_constraints c
WHERE c.parent_object_id = OBJECT_ID(QUOTENAME(OBJECT_NAME(c.parent_object_id)));
