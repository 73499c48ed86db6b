/* A table of no benchmark, from its definition to its statements and statistics. */
#include "tests/unit/unit.h"

#include "catalog/ddl.h"
#include "catalog/properties.h"
#include "catalog/statistics.h"

#define assert_statement(call, expected)                                                                               \
    do {                                                                                                               \
        g_autofree char *sql_ = (call);                                                                                \
        assert_string_equal(sql_, expected);                                                                           \
    } while (0)

static const FormatField fields[] = {
    { .name = "order", .type = FORMAT_TYPE_BIGINT, .kind = FORMAT_VALUES_INT64 },
    { .name = "fare", .type = FORMAT_TYPE_DECIMAL, .kind = FORMAT_VALUES_INT32, .width = 7, .scale = 2 },
    { .name = "driver's name", .type = FORMAT_TYPE_VARCHAR, .kind = FORMAT_VALUES_STRING, .width = 40 },
};
static const FormatField city = {
    .name = "city", .type = FORMAT_TYPE_VARCHAR, .kind = FORMAT_VALUES_STRING, .width = 20
};
static const FormatField year = { .name = "year", .type = FORMAT_TYPE_INT, .kind = FORMAT_VALUES_INT32 };

static CatalogTable *define_trips(const Format *format, const FormatField *partition_key)
{
    CatalogTable *table = catalog_table_new("taxi", "trips", "s3a://bucket/it's", format);
    catalog_table_add_column(table, &fields[0], NULL);
    catalog_table_add_column(table, &fields[1], NULL);
    catalog_table_add_column(table, &fields[2], "string");
    if (partition_key)
        catalog_table_set_partition_key(table, partition_key);
    return table;
}

static void add_file(CatalogTable *table, const char *partition, int64_t rows, int64_t lowest_fare)
{
    const FormatColumnSummary summaries[] = {
        { .values = rows, .min = 1, .max = rows },
        { .values = rows - 1, .nulls = 1, .min = lowest_fare, .max = 9999 },
        { .values = rows, .total_length = 5 * rows, .max_length = 9 },
    };
    catalog_table_add_file(table, partition, rows, 100 * rows);
    catalog_table_add_summaries(table, partition, summaries);
}

static void test_create_table(void **state G_GNUC_UNUSED)
{
    g_autoptr(CatalogTable) table = define_trips(&format_parquet, &city);
    char *columns[] = { "order", NULL };
    catalog_table_add_constraint(
        table, &(HmsConstraint){ .kind = HMS_NOT_NULL, .name = "nn", .table = "trips", .columns = columns });
    catalog_properties_set(table->properties, "owner's", "us");
    assert_statement(catalog_ddl_create_table(table, true),
                     "CREATE EXTERNAL TABLE `taxi`.`trips` (`order` bigint CONSTRAINT `nn` NOT NULL DISABLE NOVALIDATE "
                     "RELY, `fare` decimal(7,2), `driver's name` string) PARTITIONED BY (`city` varchar(20)) STORED AS "
                     "parquet LOCATION 's3a://bucket/it\\'s' TBLPROPERTIES ('owner\\'s'='us')");
    g_autofree char *unconstrained = catalog_ddl_create_table(table, false);
    assert_null(strstr(unconstrained, "CONSTRAINT"));

    g_autoptr(CatalogTable) text = define_trips(&format_textfile, NULL);
    g_autofree char *sql = catalog_ddl_create_table(text, true);
    assert_contains(sql, "string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH");
    assert_contains(sql, "'field.delim'='|'");
    assert_null(strstr(sql, "TBLPROPERTIES"));
}

static void test_partitions(void **state G_GNUC_UNUSED)
{
    g_autoptr(CatalogTable) table = define_trips(&format_orc, &city);
    add_file(table, CATALOG_NULL_PARTITION, 2, 0);
    assert_null(catalog_ddl_add_partitions(table));
    add_file(table, "Oslo", 10, 0);
    add_file(table, "Lima", 20, 0);
    add_file(table, "Oslo", 30, 0);
    assert_statement(catalog_ddl_add_partitions(table),
                     "ALTER TABLE `taxi`.`trips` ADD PARTITION (`city`='Oslo') PARTITION (`city`='Lima')");
    assert_int_equal(catalog_table_partition(table, 1)->statistics.rows, 40);
    assert_int_equal(catalog_table_partition(table, 1)->statistics.files, 2);

    g_autoptr(CatalogTable) by_year = define_trips(&format_orc, &year);
    by_year->bare_column_names = true;
    add_file(by_year, "2024", 10, 0);
    assert_statement(catalog_ddl_add_partitions(by_year), "ALTER TABLE `taxi`.`trips` ADD PARTITION (year=2024)");
}

static void test_foreign_key(void **state G_GNUC_UNUSED)
{
    g_autoptr(CatalogTable) table = define_trips(&format_orc, NULL);
    char *columns[] = { "order", "fare", NULL }, *keys[] = { "id", "price", NULL };
    catalog_table_add_constraint(table, &(HmsConstraint){ .kind = HMS_FOREIGN_KEY,
                                                          .name = "fk",
                                                          .table = "trips",
                                                          .columns = columns,
                                                          .parent_table = "orders",
                                                          .parent_columns = keys });
    assert_statement(catalog_ddl_add_constraint(table, &g_array_index(table->constraints, HmsConstraint, 0)),
                     "ALTER TABLE `taxi`.`trips` ADD CONSTRAINT `fk` FOREIGN KEY (`order`, `fare`) REFERENCES "
                     "`taxi`.`orders` (`id`, `price`) DISABLE NOVALIDATE RELY");
}

static void test_statistics(void **state G_GNUC_UNUSED)
{
    g_autoptr(CatalogTable) table = define_trips(&format_orc, &year);
    add_file(table, "2024", 10, 250);
    add_file(table, "2019", 20, -5);
    add_file(table, CATALOG_NULL_PARTITION, 3, 700);
    g_autoptr(GHashTable) properties = catalog_properties_new();
    catalog_statistics_add_hive(table, &table->statistics, false, properties);
    catalog_statistics_add_spark(table, properties);
    static const char *const expected[][2] = {
        { "numRows", "33" },
        { "numFiles", "3" },
        { "totalSize", "3300" },
        { "spark.sql.statistics.colStats.fare.min", "-0.05" },
        { "spark.sql.statistics.colStats.fare.nullCount", "3" },
        { "spark.sql.statistics.colStats.driver's name.avgLen", "5" },
        { "spark.sql.statistics.colStats.year.min", "2019" },
        { "spark.sql.statistics.colStats.year.max", "2024" },
        { "spark.sql.statistics.colStats.year.nullCount", "3" },
        { "spark.sql.statistics.colStats.year.distinctCount", "2" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(g_hash_table_lookup(properties, expected[i][0]), expected[i][1]);

    g_autoptr(GString) sketch = g_string_new(NULL);
    HmsColumnStatistics fare = { .sketch = sketch };
    catalog_statistics_describe_column(table, 1, 1, &fare);
    assert_true(fare.kind == HMS_DECIMAL && fare.scale == 2 && fare.low == -5 && fare.nulls == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_create_table),
        cmocka_unit_test(test_partitions),
        cmocka_unit_test(test_foreign_key),
        cmocka_unit_test(test_statistics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
