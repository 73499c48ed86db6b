/* Spark SQL, behind its Thrift Server or Kyuubi. */
#include "hive/engine/engine.h"

/* ---- Settings
 *
 * Spark expands variables before it parses SET, and takes a value in backquotes. */

static bool needs_escaping(const char *value)
{
    /* What a variable stands for may be at risk too. */
    return sql_value_breaks_sql(value) || strstr(value, "${");
}

/* SET shows neither the environment nor Java's properties, but it expands them, and echoes what it has set. */
static char *read_statement(const char *key)
{
    if (sql_key_is_of_process(key))
        return g_strdup_printf("set " SQL_ENGINE_PROBE_KEY "=`${%s}`", key);
    return g_strdup_printf("set `%s`", sql_key_without_prefix(key, SQL_PREFIX_VARIABLE));
}

static char *parse_value(const char *key, const char *answer)
{
    /* A reference to the environment that could not be expanded comes back as it was sent. */
    g_autofree char *reference = g_strdup_printf("${%s}", key);
    bool unexpanded = sql_key_is_of_process(key) && g_str_equal(answer, reference);
    return unexpanded || g_str_equal(answer, "<undefined>") ? NULL : g_strdup(answer);
}

static const SqlEngineSettings settings = {
    .set_command = "set",
    .syntax = { .time_zone_key = "spark.sql.session.timeZone" },
    .has_hadoop_keys = true,
    .needs_escaping = needs_escaping,
    .escape = sql_quote_name,
    .read_statement = read_statement,
    .value_column = 1,
    .parse_value = parse_value,
    .checked_prefixes = (const char *const[]){ "spark.sql.", "hive.", "tez.", NULL },
    .list_statement = "set",
    .recorded_keys = "(hive|tez|mr3|spark\\.(sql|executor|memory))\\.",
    /* It is no `fair` setting. With it, Spark 4.1.2 takes an estimate of an Iceberg query's rows for a fact, and drops
     * the query's ORDER BY and LIMIT. */
    .statistics_key = "spark.sql.cbo.enabled",
};

static const SqlEngineVariables variables = {
    .switch_key = "spark.sql.variable.substitute",
    .are_settings = true,
    .drops_undefined = true,
};

/* ---- Tables */

static char *text_table_statement(const char *name, const char *folder)
{
    g_autofree char *location = sql_quote_string(folder);
    return g_strdup_printf("CREATE TEMPORARY VIEW %s USING text OPTIONS (path %s)", name, location);
}

static char *read_file_statement(const char *path)
{
    g_autofree char *quoted = sql_quote_name(path);
    return g_strconcat("SELECT value FROM text.", quoted, NULL);
}

static char *register_iceberg_statement(const char *name, const char *metadata_location,
                                        const char *properties G_GNUC_UNUSED)
{
    g_autofree char *table = sql_quote_string(name), *file = sql_quote_string(metadata_location);
    return g_strdup_printf("CALL system.register_table(table => %s, metadata_file => %s)", table, file);
}

static char *metadata_location_statement(const char *name)
{
    return g_strdup_printf("SELECT file FROM %s.metadata_log_entries ORDER BY timestamp DESC LIMIT 1", name);
}

static const SqlEngineTables tables = {
    /* In ANSI mode, Spark 4 fails on the NULL partition of any table that it reads through Hive's classes. */
    .setup = "SET spark.sql.ansi.enabled=false",
    .location_heading = "Location",
    .location_column = 1,
    .table_name_column = 1,
    .analyze_columns = "ALL COLUMNS",
    .recovers_partitions = true,
    .analyze_serves_spark = true,
    .text_table_statement = text_table_statement,
    .read_file_statement = read_file_statement,
    .register_iceberg_statement = register_iceberg_statement,
    .iceberg_property = "current-snapshot-id",
    .metadata_location_statement = metadata_location_statement,
};

static const SqlEngineFeature iceberg = {
    .statement = "SET",
    .answer = "org.apache.iceberg.spark.Spark",
    .lack = "it has no Iceberg catalog (add iceberg-spark-runtime, and set "
            "spark.sql.catalog.spark_catalog=org.apache.iceberg.spark.SparkSessionCatalog)",
};

static const SqlEngineFeature acid = { .lack = "it does not apply the changes that Hive's transactions make" };

/* SPARK-40697. */
static const SqlEngineCharFault char_fault = {
    .first_version = "3.1",
    .fixed_version = "3.4",
    .affects_orc = true,
    .remedy = { .key = "spark.sql.legacy.charVarcharAsString", .value = "true" },
    .opposite_value = "false",
    .harms_padded = true,
    .explain = "explain extended ",
    .read_pattern = "- SubqueryAlias spark_catalog\\.`?(\\w+)`?\\.`?(\\w+)`?\\n[ :]*\\+- (?:HiveTable)?Relation",
    .written_pattern = "(?|^Database: (\\w+)\\nTable: (\\w+)$|^InsertIntoHiveTable `(\\w+)`\\.`(\\w+)`)",
};

static const SqlEnginePlans plans = {
    .broadcast_join = "broadcast join",
    .incidental = "#\\d+L?|,? \\[(?:plan_)?id=#?\\d+\\]|Location: \\w+\\(\\d+ paths\\)|snapshotId=\\d+",
    .features = {
        [SQL_PLAN_BROADCAST_JOIN] = "BroadcastHashJoin",
        [SQL_PLAN_SHUFFLE_JOIN] = "SortMergeJoin|ShuffledHashJoin",
        [SQL_PLAN_CROSS_JOIN] = "CartesianProduct|BroadcastNestedLoopJoin",
        [SQL_PLAN_SCAN] = "FileScan |BatchScan |Scan hive ",
        [SQL_PLAN_PARTITIONED_SCAN] = "(?:Partition|Runtime)Filters: \\[[^]].*",
        [SQL_PLAN_RUNTIME_FILTER] = "might_contain\\(",
        [SQL_PLAN_VECTORIZED] = "Batched: true|BatchScan ",
    },
};

static bool sorts_nulls_low(const char *version G_GNUC_UNUSED)
{
    return true;
}

const SqlEngine sql_engine_spark = {
    .name = "Spark",
    .products = (const char *const[]){ "spark", NULL },
    .syntax = &sql_syntax_hive,
    .quote_name = sql_quote_name,
    .sorts_nulls_low = sorts_nulls_low,
    .uses_metastore = true,
    .workers_statement = "select if('${spark.master}' like 'local%', '1', if('${spark.dynamicAllocation.enabled}' = "
                         "'true', '', '${spark.executor.instances}'))",
    .settings = &settings,
    .variables = &variables,
    .tables = &tables,
    .char_fault = &char_fault,
    .plans = &plans,
    .iceberg = &iceberg,
    .acid = &acid,
};
