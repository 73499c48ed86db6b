/* Registering through HiveServer2 or Spark's Thrift Server, which then computes the statistics itself. */
#include <inttypes.h>

#include "catalog/describe.h"
#include "hive/sql/sqltext.h"
#include "tpcds/dataset/catalog.h"

typedef struct {
    Catalog base;
    OdbcConnection *connection;
} SqlCatalog;

static OdbcConnection *connection_of(Catalog *catalog)
{
    return ((SqlCatalog *)catalog)->connection;
}

static bool is_spark(const Catalog *catalog)
{
    return catalog->hive_version == 0;
}

static void close_catalog(Catalog *catalog)
{
    odbc_close(connection_of(catalog));
    g_free(catalog);
}

/* The names of our own databases and tables are letters, digits and underscores, so backquotes suffice. */
#define TABLE "`%s`.`%s`"
#define NAME_OF(contents) (contents)->database, (contents)->table->name
#define execute(catalog, error, ...) odbc_executef(connection_of(catalog), error, __VA_ARGS__)

/* The rows of a result, each as a GStrv in which NULL is an empty string. */
G_GNUC_PRINTF(3, 4) static GPtrArray *query(Catalog *catalog, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(OdbcResult) result = odbc_query(connection_of(catalog), sql, error);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (const OdbcValue *row; result && odbc_result_next(result, &row, error);) {
        if (!row)
            return g_steal_pointer(&rows);
        char **cells = g_new0(char *, odbc_result_width(result) + 1);
        for (size_t i = 0; i < odbc_result_width(result); i++)
            cells[i] = g_strdup(row[i].text ? row[i].text : "");
        g_ptr_array_add(rows, cells);
    }
    return NULL;
}

/* Empty when there is no such cell. */
static const char *cell(const GPtrArray *rows, guint row, guint column)
{
    return row < rows->len && column < g_strv_length(rows->pdata[row]) ? ((char **)rows->pdata[row])[column] : "";
}

/* The second cell of the row whose first is `key`. */
static const char *look_up(const GPtrArray *rows, const char *key)
{
    guint row = 0;
    while (row < rows->len && !g_str_equal(cell(rows, row, 0), key))
        row++;
    return cell(rows, row, 1);
}

/* ---- Asking */

static char *setting(Catalog *catalog, const char *name, GError **error)
{
    /* Hive answers KEY=VALUE or "KEY is undefined". None of these settings means anything to Spark. */
    g_autoptr(GPtrArray) rows = query(catalog, error, "SET %s", name);
    const char *equals = rows ? strchr(cell(rows, 0, 0), '=') : NULL;
    return rows ? g_strdup(equals ? equals + 1 : "") : NULL;
}

static char *database_location(Catalog *catalog, const char *database, GError **error)
{
    g_autoptr(GPtrArray) rows = query(catalog, error, "DESCRIBE DATABASE `%s`", database);
    return rows ? g_strdup(is_spark(catalog) ? look_up(rows, "Location") : cell(rows, 0, 2)) : NULL;
}

static bool probe(Catalog *catalog, const char *folder, const char *token, bool *seen, GError **error)
{
    /* A temporary table goes with the session, however that ends. */
    g_autofree char *location = sqltext_quote_string(folder);
    if (is_spark(catalog)
            ? !execute(catalog, error, "CREATE TEMPORARY VIEW %s USING text OPTIONS (path %s)", token, location)
            : !execute(catalog, error,
                       "CREATE TEMPORARY EXTERNAL TABLE %s (line string) STORED AS TEXTFILE LOCATION %s", token,
                       location))
        return false;
    g_autoptr(GPtrArray) rows = query(catalog, error, "SELECT * FROM %s", token);
    *seen = rows && g_str_equal(cell(rows, 0, 0), token);
    return rows != NULL;
}

/* NULL when the rows are. */
static GStrv column_of(const GPtrArray *rows, guint column)
{
    if (!rows)
        return NULL;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (guint i = 0; i < rows->len; i++)
        g_strv_builder_add(texts, cell(rows, i, column));
    return g_strv_builder_end(texts);
}

static GStrv list_databases(Catalog *catalog, GError **error)
{
    g_autoptr(GPtrArray) rows = query(catalog, error, "SHOW DATABASES");
    return column_of(rows, 0);
}

static GStrv list_tables(Catalog *catalog, const char *database, GError **error)
{
    g_autofree char *quoted = sqltext_quote_name(database);
    g_autoptr(GPtrArray) rows = query(catalog, error, "SHOW TABLES IN %s", quoted);
    return column_of(rows, is_spark(catalog));
}

/* For tables that others have named. */
static char *quote_table(const char *database, const char *table)
{
    g_autofree char *first = sqltext_quote_name(database), *second = sqltext_quote_name(table);
    return g_strconcat(first, ".", second, NULL);
}

static GHashTable *table_parameters(Catalog *catalog, const char *database, const char *table, GError **error)
{
    g_autofree char *name = quote_table(database, table);
    g_autoptr(GPtrArray) rows = query(catalog, error, "SHOW TBLPROPERTIES %s", name);
    GHashTable *parameters = rows ? parameters_new() : NULL;
    for (guint i = 0; rows && i < rows->len; i++)
        g_hash_table_insert(parameters, g_strdup(cell(rows, i, 0)), g_strdup(cell(rows, i, 1)));
    return parameters;
}

static HmsDefinition *describe_table(Catalog *catalog, const char *database, const char *table, GError **error)
{
    g_autofree char *name = quote_table(database, table);
    g_autoptr(GPtrArray) rows = query(catalog, error, "DESCRIBE FORMATTED %s", name);
    return rows ? describe_parse_table(rows) : NULL;
}

/* The plan repeats the table's properties for each partition, so it is read as it comes. */
static bool read_plan(Catalog *catalog, const Contents *contents, GHashTable *partitions, GError **error)
{
    g_autofree char *sql = g_strdup_printf("EXPLAIN EXTENDED SELECT * FROM " TABLE, NAME_OF(contents));
    g_autoptr(OdbcResult) result = odbc_query(connection_of(catalog), sql, error);
    PlanReader reader = { .partitions = partitions };
    for (const OdbcValue *row; result && odbc_result_next(result, &row, error);) {
        if (!row)
            return true;
        if (row[0].text)
            describe_read_plan_line(&reader, row[0].text);
    }
    return false;
}

static GHashTable *describe_partitions(Catalog *catalog, const Contents *contents, GError **error)
{
    g_autoptr(GPtrArray) rows = query(catalog, error, "SHOW PARTITIONS " TABLE, NAME_OF(contents));
    if (!rows)
        return NULL;
    g_autoptr(GHashTable) partitions = hms_definitions_new();
    for (guint i = 0; i < rows->len; i++) {
        const char *equals = strchr(cell(rows, i, 0), '=');
        g_hash_table_insert(partitions, g_strdup(equals ? equals + 1 : ""), hms_definition_new());
    }
    if (!is_spark(catalog) && !read_plan(catalog, contents, partitions, error))
        return NULL;
    return g_steal_pointer(&partitions);
}

static bool count_partitions(Catalog *catalog, const Contents *contents, size_t *count, GError **error)
{
    g_autoptr(GPtrArray) rows = query(catalog, error, "SHOW PARTITIONS " TABLE, NAME_OF(contents));
    *count = rows ? rows->len : 0;
    return rows != NULL;
}

/* ---- Changing */

static bool create_database(Catalog *catalog, const char *database, GError **error)
{
    return execute(catalog, error, "CREATE DATABASE IF NOT EXISTS `%s`", database);
}

/* Hive can make any table external that is not transactional. Spark cannot. */
static bool can_drop(const Catalog *catalog, const char *type, GHashTable *parameters)
{
    if (g_strcmp0(type, HMS_VIEW) == 0 || g_strcmp0(type, HMS_EXTERNAL_TABLE) == 0)
        return true;
    if (is_spark(catalog) || g_strcmp0(type, HMS_MATERIALIZED_VIEW) == 0)
        return false;
    const char *transactional = g_hash_table_lookup(parameters, "transactional");
    return !transactional || g_ascii_strcasecmp(transactional, "true") != 0;
}

/* Makes sure that DROP will leave the table's files alone. */
static bool disown_files(Catalog *catalog, const char *name, const char *type, GError **error)
{
    if (!is_spark(catalog))
        return execute(catalog, error,
                       "ALTER TABLE %s SET TBLPROPERTIES ('EXTERNAL'='TRUE', 'external.table.purge'='false')", name);
    if (g_strcmp0(type, HMS_EXTERNAL_TABLE) != 0)
        return fail(error, ERROR_FAILED, "it is not an external table");
    return execute(catalog, error, "ALTER TABLE %s SET TBLPROPERTIES ('external.table.purge'='false')", name);
}

static bool drop_table(Catalog *catalog, const char *database, const char *table, GError **error)
{
    g_autoptr(HmsDefinition) definition = describe_table(catalog, database, table, error);
    if (!definition)
        return false;
    g_autofree char *name = quote_table(database, table);
    if (g_strcmp0(definition->type, HMS_VIEW) == 0)
        return execute(catalog, error, "DROP VIEW %s", name);
    if (!disown_files(catalog, name, definition->type, error)) {
        g_prefix_error(
            error,
            "%s.%s cannot be dropped without deleting its files, so drop it yourself or choose another --database: ",
            database, table);
        return false;
    }
    return execute(catalog, error, "DROP TABLE %s", name);
}

static void append_parameters(GString *sql, GHashTable *parameters)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, parameters);
    const char *separator = " (";
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value); separator = ", ") {
        g_autofree char *quoted = sqltext_quote_string(value);
        g_string_append_printf(sql, "%s'%s'=%s", separator, (const char *)key, quoted);
    }
    g_string_append_c(sql, ')');
}

static void append_columns(GString *sql, const Catalog *catalog, const Contents *contents, bool constrained)
{
    for (guint i = 0; i < contents->fields->len; i++) {
        const Field *field = &g_array_index(contents->fields, Field, i);
        g_autofree char *type = dataset_column_type(field);
        g_string_append_printf(sql, "%s%s %s", i ? ", " : " (", field->name, type);
        const Constraint *not_null = constrained && !is_spark(catalog) ? constraint_find_not_null(field->name) : NULL;
        g_autofree char *name = not_null ? constraint_name(not_null, contents->database) : NULL;
        if (name)
            g_string_append_printf(sql, " CONSTRAINT `%s` NOT NULL DISABLE NOVALIDATE RELY", name);
    }
    g_string_append_c(sql, ')');
}

/* A table without parameters is a scratch table, and gets no constraints either. */
static bool define_table(Catalog *catalog, const Contents *contents, const char *name, GHashTable *parameters,
                         GError **error)
{
    const Format *format = contents->dataset->format;
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "CREATE EXTERNAL TABLE " TABLE, contents->database, name);
    append_columns(sql, catalog, contents, parameters != NULL);
    if (contents->partitioned)
        g_string_append_printf(sql, " PARTITIONED BY (%s bigint)", contents->table->fields[0].name);
    g_autoptr(GHashTable) serde_parameters = contents_serde_parameters(contents);
    if (g_hash_table_size(serde_parameters)) {
        g_string_append_printf(sql, " ROW FORMAT SERDE '%s' WITH SERDEPROPERTIES", format->serde);
        append_parameters(sql, serde_parameters);
    }
    g_autofree char *location = sqltext_quote_string(contents->location);
    g_string_append_printf(sql, " STORED AS %s LOCATION %s", dataset_format_names[contents->dataset->spec.format],
                           location);
    if (parameters)
        append_parameters(g_string_append(sql, " TBLPROPERTIES"), parameters);
    return odbc_execute(connection_of(catalog), sql->str, error);
}

/* Hive refuses a value that holds its NULL partition's name, and any other that is no number. Only the second test
 * ignores letter case, so the name in lower case gets past both. Servers with authorization allow this setting. */
static bool add_null_partition(Catalog *catalog, const Contents *contents, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(DATASET_NULL_PARTITION_TEXT, -1);
    return execute(catalog, error, "SET hive.exec.default.partition.name=%s", lower) &&
           execute(catalog, error, "ALTER TABLE " TABLE " ADD PARTITION (%s='" DATASET_NULL_PARTITION_TEXT "')",
                   NAME_OF(contents), contents->table->fields[0].name) &&
           execute(catalog, error, "SET hive.exec.default.partition.name=" DATASET_NULL_PARTITION_TEXT);
}

static bool add_partitions(Catalog *catalog, const Contents *contents, GError **error)
{
    if (is_spark(catalog))
        return execute(catalog, error, "ALTER TABLE " TABLE " RECOVER PARTITIONS", NAME_OF(contents));
    g_autoptr(GString) dates = g_string_new(NULL);
    for (guint i = 0; i < contents->partitions->len; i++) {
        int32_t value = g_array_index(contents->partitions, Partition, i).value;
        if (value != DATASET_PARTITION_NULL)
            g_string_append_printf(dates, " PARTITION (%s=%d)", contents->table->fields[0].name, value);
        else if (!add_null_partition(catalog, contents, error))
            return false;
    }
    return !dates->len || execute(catalog, error, "ALTER TABLE " TABLE " ADD%s", NAME_OF(contents), dates->str);
}

static bool analyze(Catalog *catalog, const Contents *contents, GError **error)
{
    if (contents->partitioned && contents->dataset->format && !contents->partitions->len)
        return true;
    return execute(catalog, error, "ANALYZE TABLE " TABLE " COMPUTE STATISTICS FOR %sCOLUMNS", NAME_OF(contents),
                   is_spark(catalog) ? "ALL " : "");
}

bool catalog_count_rows(Catalog *catalog, const Contents *contents, int64_t *count, GError **error)
{
    g_autoptr(GPtrArray) rows = query(catalog, error, "SELECT count(*) FROM " TABLE, NAME_OF(contents));
    *count = rows ? g_ascii_strtoll(cell(rows, 0, 0), NULL, 10) : 0;
    return rows != NULL;
}

static bool check_rows(Catalog *catalog, const Contents *contents, int64_t expected, GError **error)
{
    int64_t count;
    if (!catalog_count_rows(catalog, contents, &count, error))
        return false;
    if (count != expected)
        return fail(error, ERROR_FAILED,
                    "the server counts %" PRId64 " rows, but %" PRId64
                    " were written; check that all its workers can read %s",
                    count, expected, contents->location);
    return true;
}

static bool create_table(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error)
{
    return define_table(catalog, contents, contents->table->name, parameters, error) &&
           (!contents->partitioned || add_partitions(catalog, contents, error)) &&
           check_rows(catalog, contents, contents->whole.totals.rows, error) && analyze(catalog, contents, error);
}

static bool insert_rows(Catalog *catalog, const Contents *contents, const char *source, GError **error)
{
    static const char *const settings[] = { "hive.exec.dynamic.partition.mode=nonstrict",
                                            "hive.exec.max.dynamic.partitions=10000",
                                            "hive.exec.max.dynamic.partitions.pernode=10000" };
    if (!contents->partitioned)
        return execute(catalog, error, "INSERT OVERWRITE TABLE " TABLE " SELECT * FROM " TABLE, NAME_OF(contents),
                       contents->database, source);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (!execute(catalog, error, "SET %s", settings[i]))
            return false;
    }
    const char *key = contents->table->fields[0].name;
    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < contents->fields->len; i++)
        g_string_append_printf(columns, "%s, ", g_array_index(contents->fields, Field, i).name);
    return execute(catalog, error,
                   "INSERT OVERWRITE TABLE " TABLE " PARTITION (%s) SELECT %s%s FROM " TABLE " CLUSTER BY %s",
                   NAME_OF(contents), key, columns->str, key, contents->database, source, key);
}

bool catalog_copy_table(Catalog *catalog, const Contents *contents, const Contents *source, GHashTable *parameters,
                        GError **error)
{
    g_autofree char *scratch = g_strconcat("mr3ctl_text_", source->table->name, NULL);
    g_autofree char *drop = g_strdup_printf("DROP TABLE IF EXISTS " TABLE, contents->database, scratch);
    if (!odbc_execute(connection_of(catalog), drop, error) || !define_table(catalog, source, scratch, NULL, error))
        return false;
    bool copied = define_table(catalog, contents, contents->table->name, parameters, error) &&
                  insert_rows(catalog, contents, scratch, error);
    return odbc_execute(connection_of(catalog), drop, copied ? error : NULL) && copied &&
           check_rows(catalog, contents, source->whole.totals.rows, error) && analyze(catalog, contents, error);
}

static bool add_constraint(Catalog *catalog, const char *database, const Constraint *constraint, GError **error)
{
    static const char *const kinds[] = {
        [HMS_PRIMARY_KEY] = "PRIMARY KEY", [HMS_FOREIGN_KEY] = "FOREIGN KEY", [HMS_UNIQUE] = "UNIQUE"
    };
    /* Spark's Hive catalog keeps no constraints, and NOT NULL came with the column. */
    if (is_spark(catalog) || constraint->kind == HMS_NOT_NULL)
        return true;
    g_autofree char *name = constraint_name(constraint, database);
    g_autofree char *columns = g_strjoinv(", ", constraint->columns);
    g_autoptr(GString) references = g_string_new(NULL);
    if (constraint->parent) {
        g_autofree char *keys = g_strjoinv(", ", constraint->parent->columns);
        g_string_printf(references, " REFERENCES " TABLE " (%s)", database, constraint->parent->table->name, keys);
    }
    return execute(catalog, error, "ALTER TABLE " TABLE " ADD CONSTRAINT `%s` %s (%s)%s DISABLE NOVALIDATE RELY",
                   database, constraint->table->name, name, kinds[constraint->kind], columns, references->str);
}

static bool finish_table(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error)
{
    if (!is_spark(catalog) && contents->dataset->format)
        contents_add_spark_statistics(contents, parameters);
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "ALTER TABLE " TABLE " SET TBLPROPERTIES", NAME_OF(contents));
    append_parameters(sql, parameters);
    return odbc_execute(connection_of(catalog), sql->str, error);
}

static const CatalogDriver driver = {
    .takes_sql = true,
    .search_limit = 500,
    .close = close_catalog,
    .setting = setting,
    .database_location = database_location,
    .probe = probe,
    .list_databases = list_databases,
    .list_tables = list_tables,
    .table_parameters = table_parameters,
    .describe_table = describe_table,
    .describe_partitions = describe_partitions,
    .create_database = create_database,
    .can_drop = can_drop,
    .drop_table = drop_table,
    .create_table = create_table,
    .count_partitions = count_partitions,
    .add_constraint = add_constraint,
    .finish_table = finish_table,
};

Catalog *catalog_open_sql(const OdbcTarget *target, GError **error)
{
    g_autoptr(OdbcConnection) connection = odbc_target_open(target, error);
    if (!connection)
        return NULL;
    const OdbcServer *server = odbc_server(connection);
    if (server->engine == ENGINE_OTHER) {
        error_set(error, ERROR_USAGE,
                  "tables are registered through Hive or Spark, but %s is \"%s\"; give --metastore alone, or --no-load",
                  target->label, server->name);
        return NULL;
    }
    /* In ANSI mode, Spark 4 fails on the NULL partition of any table that it reads through Hive's classes. */
    if (server->engine == ENGINE_SPARK && !odbc_execute(connection, "SET spark.sql.ansi.enabled=false", error))
        return NULL;
    int hive_version = server->engine == ENGINE_HIVE ? MAX((int)g_ascii_strtoll(server->version, NULL, 10), 1) : 0;
    SqlCatalog *catalog = g_new(SqlCatalog, 1);
    *catalog = (SqlCatalog){ { &driver, hive_version }, g_steal_pointer(&connection) };
    return &catalog->base;
}
