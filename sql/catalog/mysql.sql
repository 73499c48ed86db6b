-- lib/db/ddl/catalog.c says what the first value of each row means. Joins are slow here, so there are none.
SELECT 'ignores case' FROM DUAL WHERE @@lower_case_table_names > 0;

SELECT 'table', table_name, table_collation, engine
FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'VIEW';

SELECT 'column', table_name, column_name, IF(data_type LIKE '%int', data_type, column_type), is_nullable = 'NO',
       NULLIF(column_default, 'NULL'), extra LIKE '%auto_increment%', collation_name, column_comment, ''
FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position;

SELECT IF(index_name = 'PRIMARY', 'primary', IF(non_unique = 0, 'unique', 'index')), table_name, index_name,
       column_name, '', index_name <> 'PRIMARY'
FROM information_schema.statistics WHERE table_schema = DATABASE() ORDER BY seq_in_index;

SELECT 'foreign', table_name, constraint_name, column_name, referenced_table_name, 0
FROM information_schema.key_column_usage
WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL ORDER BY ordinal_position;

SELECT 'check', table_name, constraint_name, '', '', 0
FROM information_schema.table_constraints
WHERE table_schema = DATABASE() AND constraint_type = 'CHECK';
