/* Finding out what data a run queries. The record gets a scale, format or layout only when nothing contradicts it. */
#include "base/log.h"
#include "runner/survey.h"
#include "runner/tables.h"
#include "tpcds/dataset/identity.h"

typedef struct {
    const RunPlan *plan;
    OdbcConnection *connection;
    const char *database;
    RunHeader *header;
    RunHeaderDataset *dataset;      /* the header's */
    bool read[TPCDS_TABLE_COUNT];   /* the queries read it */
    bool marked[TPCDS_TABLE_COUNT]; /* `tpcds gen` made it */
    const char *marked_table;       /* one of those; NULL for none */
    GHashTable *locations;          /* the set of the marked tables' locations */
    bool any_exists;                /* of the tables that the queries read */
} Inspection;

/* `tpcds gen` marks each table with what it holds, and again when it is loaded in full. */
static bool read_marks(Inspection *inspection, const TpcdsTable *table, GError **error)
{
    g_autofree char *sql = g_strconcat("show tblproperties ", table->name, NULL);
    g_autoptr(GPtrArray) rows = NULL;
    if (!survey_ask(inspection->connection, sql, &rows, error))
        return false;
    inspection->any_exists |= rows != NULL;
    const char *spec = NULL, *location = NULL;
    bool finished = false;
    for (guint i = 0; rows && i < rows->len; i++) {
        if (g_strcmp0(odbc_cell(rows, i, 0), DATASET_PROPERTY_SPEC) == 0)
            spec = odbc_cell(rows, i, 1);
        if (g_strcmp0(odbc_cell(rows, i, 0), DATASET_PROPERTY_LOCATION) == 0)
            location = odbc_cell(rows, i, 1);
        finished = finished || g_strcmp0(odbc_cell(rows, i, 0), DATASET_PROPERTY_FINISHED) == 0;
    }
    if (!spec)
        return true;
    if (!finished)
        return fail(error, ERROR_USAGE, "the table %s is only partly loaded; run its `mr3ctl tpcds gen` again",
                    table->name);
    if (inspection->marked_table && !g_str_equal(inspection->dataset->generated, spec))
        return fail(error, ERROR_USAGE,
                    "the database %s mixes data sets: %s is \"%s\", and %s is \"%s\"; generate it again as one",
                    inspection->database, inspection->marked_table, inspection->dataset->generated, table->name, spec);
    inspection->dataset->generated = run_header_copy_text(inspection->header, spec);
    inspection->marked[table - tpcds_tables] = true;
    inspection->marked_table = table->name;
    if (location && g_hash_table_add(inspection->locations, g_strdup(location)))
        return identity_check(inspection->connection, location, spec, error);
    return true;
}

/* An aggregate over empty tables still gives a row, so the tables themselves are asked. A missing one is not empty. */
static bool ask_if_empty(OdbcConnection *connection, const char *table, bool *empty, GError **error)
{
    g_autofree char *sql = g_strdup_printf("select 1 from %s limit 1", table);
    g_autoptr(GPtrArray) rows = NULL;
    if (!survey_ask(connection, sql, &rows, error))
        return false;
    *empty = rows && rows->len == 0;
    return true;
}

static bool inspect_table(Inspection *inspection, const TpcdsTable *table, GError **error)
{
    log_progress("Checking the table %s", table->name);
    bool empty;
    if (!ask_if_empty(inspection->connection, table->name, &empty, error))
        return false;
    if (empty)
        run_header_add_text(inspection->header, inspection->dataset->empty_tables, table->name);
    return odbc_server(inspection->connection)->engine == ENGINE_OTHER || read_marks(inspection, table, error);
}

/* The tables' own marks are trusted most, then the database's name, then --scale. */
static void describe_data(const Inspection *inspection)
{
    RunHeaderDataset *dataset = inspection->dataset;
    double scale = inspection->plan->data.scale;
    DatasetFormat format;
    bool flat;
    g_auto(GStrv) spec =
        g_strsplit(dataset->generated ? dataset->generated : "", ", ", -1); /* scale 1, orc, zstd, flat */
    if (g_strv_length(spec) >= 4 && g_str_has_prefix(spec[0], "scale ")) {
        scale = g_ascii_strtod(spec[0] + strlen("scale "), NULL);
        dataset->format = run_header_copy_text(inspection->header, spec[1]);
        dataset->layout = run_header_copy_text(inspection->header, spec[3]);
    } else if (dataset_database_parse(inspection->database, &scale, &format, &flat)) {
        dataset->format = run_header_copy_text(inspection->header, dataset_format_names[format]);
        dataset->layout = run_header_copy_text(inspection->header, flat ? "flat" : "partitioned");
    }
    if (scale > 0)
        dataset->scale = scale;
}

static bool check_choice(const Inspection *inspection, GError **error)
{
    const DataChoice *choice = &inspection->plan->data;
    const RunHeaderDataset *dataset = inspection->dataset;
    double scale = dataset->scale;
    const char *format = dataset->format ? dataset->format : "";
    if (choice->scale > 0 && !choice->scale_is_default && scale != choice->scale)
        return fail(error, ERROR_USAGE, "the database %s has scale %g, and not %g; name another, or drop the scale",
                    inspection->database, scale, choice->scale);
    if (choice->format >= 0 && *format && !g_str_equal(format, dataset_format_names[choice->format]))
        return fail(error, ERROR_USAGE, "the database %s is %s, and not %s; name another, or drop the format",
                    inspection->database, format, dataset_format_names[choice->format]);
    if (choice->flat && g_strcmp0(dataset->layout, "partitioned") == 0)
        return fail(error, ERROR_USAGE, "the database %s is partitioned; name another, or drop --flat",
                    inspection->database);
    if (inspection->plan->validate && scale > 0 && scale != 1)
        return fail(error, ERROR_USAGE,
                    "the built-in answers are for scale 1, and this data has scale %g; use --validate-against", scale);
    return true;
}

/* The table's keys count its rows, so its last key tells the scale. The sum keeps statistics from giving the answer. */
static bool check_last_key(const Inspection *inspection, const Tpcds *tpcds, const char *table, const char *key,
                           GError **error)
{
    int64_t last = tpcds_source_rows(tpcds, tpcds_table_find(table));
    g_autofree char *sql =
        g_strdup_printf("select %s from %s where %s + 0 >= %" G_GINT64_FORMAT " limit 2", key, table, key, last);
    g_autoptr(GPtrArray) rows = NULL;
    if (!survey_ask(inspection->connection, sql, &rows, error))
        return false;
    if (!rows)
        return true;
    bool more = false, empty = false;
    for (guint i = 0; odbc_cell(rows, i, 0); i++)
        more = more || g_ascii_strtoll(odbc_cell(rows, i, 0), NULL, 10) > last;
    if (rows->len == 0 && !ask_if_empty(inspection->connection, table, &empty, error))
        return false;
    if (!more && (rows->len > 0 || empty))
        return true;
    return fail(error, ERROR_USAGE,
                "the data in %s is not of scale %g: %s has %s than that scale's %" G_GINT64_FORMAT
                " rows. Its files may have been replaced; generate it again, or name the right database and scale",
                inspection->database, inspection->dataset->scale, table, more ? "more" : "fewer", last);
}

/* These two tables are small at any scale, and their sizes together tell scales apart. */
static bool check_scale(const Inspection *inspection, GError **error)
{
    g_autoptr(Tpcds) tpcds = tpcds_new(inspection->dataset->scale, NULL);
    if (!tpcds)
        return true;
    log_progress("Checking the scale");
    return check_last_key(inspection, tpcds, "promotion", "p_promo_sk", error) &&
           check_last_key(inspection, tpcds, "item", "i_item_sk", error);
}

/* NULL for a view, and for a format that has no name of ours, such as Iceberg. */
static const char *format_of_class(const char *input_format)
{
    static const char *const classes[] = { [DATASET_ORC] = "OrcInputFormat",
                                           [DATASET_PARQUET] = "ParquetInputFormat",
                                           [DATASET_TEXTFILE] = "TextInputFormat",
                                           [DATASET_RCFILE] = "RCFileInputFormat" };
    for (size_t i = 0; input_format && i < G_N_ELEMENTS(classes); i++) {
        if (strstr(input_format, classes[i]))
            return dataset_format_names[i];
    }
    return NULL;
}

/* Of a table without marks, the database's name or the other tables' marks are only a claim. */
static bool check_storage(const Inspection *inspection, const TpcdsTable *table, GError **error)
{
    g_autofree char *sql = g_strconcat("describe formatted ", table->name, NULL);
    g_autoptr(GPtrArray) rows = NULL;
    if (!survey_ask(inspection->connection, sql, &rows, error))
        return false;
    const char *format = NULL, *layout = "flat";
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *heading = odbc_cell(rows, i, 0);
        if (heading && g_str_has_prefix(heading, "InputFormat"))
            format = format_of_class(odbc_cell(rows, i, 1));
        if (heading && g_str_has_prefix(heading, "# Partition Information"))
            layout = "partitioned";
    }
    const RunHeaderDataset *dataset = inspection->dataset;
    bool same_format = !format || g_strcmp0(dataset->format, format) == 0;
    bool same_layout = !format || !table->dated || g_strcmp0(dataset->layout, layout) == 0;
    if (same_format && same_layout)
        return true;
    return fail(error, ERROR_USAGE,
                "the table %s is %s, but %s that %s is %s; keep such a table in a database of its own", table->name,
                same_format ? layout : format, inspection->marked_table ? "the other tables say" : "its name says",
                inspection->database, same_format ? dataset->layout : dataset->format);
}

static bool check_unmarked(const Inspection *inspection, GError **error)
{
    if (!inspection->dataset->format || odbc_server(inspection->connection)->engine == ENGINE_OTHER)
        return true;
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (!inspection->read[i] || inspection->marked[i])
            continue;
        if (!check_storage(inspection, &tpcds_tables[i], error))
            return false;
        if (inspection->marked_table)
            run_header_add_text(inspection->header, inspection->dataset->not_generated, tpcds_tables[i].name);
    }
    return true;
}

/* When a location gets another data set, the old one's tables are dropped and their database stays. */
static bool check_not_emptied(const Inspection *inspection, GError **error)
{
    if (inspection->any_exists || !memchr(inspection->read, true, sizeof inspection->read) ||
        odbc_server(inspection->connection)->engine == ENGINE_OTHER)
        return true;
    g_autoptr(GPtrArray) tables = NULL;
    if (!survey_ask(inspection->connection, "show tables", &tables, error))
        return false;
    if (tables && tables->len == 0)
        return fail(error, ERROR_USAGE, "the database %s has no tables; make them with `mr3ctl tpcds gen`",
                    inspection->database);
    return true;
}

static bool is_own(const Inspection *inspection, const TableRead *read)
{
    return !read->database || g_ascii_strcasecmp(read->database, inspection->database) == 0;
}

static bool check_other_databases(const Inspection *inspection, const GArray *reads, GError **error)
{
    for (guint i = 0; inspection->dataset->scale > 0 && i < reads->len; i++) {
        const TableRead *read = &g_array_index(reads, TableRead, i);
        if (!is_own(inspection, read))
            return fail(error, ERROR_USAGE,
                        "statement %d of %s reads %s in the database %s, and the record would describe %s; name the "
                        "one to measure with --database",
                        read->statement->number, read->statement->query->file, read->table->name, read->database,
                        inspection->database);
    }
    return true;
}

static bool ask_if_column(OdbcConnection *connection, const char *column, bool *present, GError **error)
{
    g_autofree char *sql = g_strdup_printf("select %s from customer limit 1", column);
    g_autoptr(GPtrArray) rows = NULL;
    if (!survey_ask(connection, sql, &rows, error))
        return false;
    *present = rows != NULL;
    return true;
}

/* Kits differ in their name for the last column of customer. The statement keeps its hash, as it asks the same. */
static bool adapt_review_column(const RunPlan *plan, OdbcConnection *connection, GError **error)
{
    static const char ours[] = "c_last_review_date_sk", theirs[] = "c_last_review_date";
    g_autoptr(GPtrArray) statements = queries_statements(plan->queries);
    for (guint i = 0; plan->built_in_queries && i < statements->len; i++) {
        Statement *statement = statements->pdata[i];
        if (!strstr(statement->text, ours))
            continue;
        bool has_ours, has_theirs = false;
        if (!ask_if_column(connection, ours, &has_ours, error) ||
            (!has_ours && !ask_if_column(connection, theirs, &has_theirs, error)))
            return false;
        if (!has_theirs)
            continue;
        GString *text = g_string_new(statement->text);
        g_string_replace(text, ours, theirs, 0);
        g_free(statement->text);
        statement->text = g_string_free(text, false);
    }
    return true;
}

static bool inspect(Inspection *inspection, const GArray *reads, GError **error)
{
    for (guint i = 0; i < reads->len; i++) {
        const TableRead *read = &g_array_index(reads, TableRead, i);
        if (is_own(inspection, read))
            inspection->read[read->table - tpcds_tables] = true;
    }
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (inspection->read[i] && !inspect_table(inspection, &tpcds_tables[i], error))
            return false;
    }
    inspection->dataset->database = run_header_copy_text(inspection->header, inspection->database);
    describe_data(inspection);
    if (inspection->dataset->scale > 0 && !check_not_emptied(inspection, error))
        return false;
    if (!check_other_databases(inspection, reads, error) || !check_choice(inspection, error))
        return false;
    return check_unmarked(inspection, error) && check_scale(inspection, error);
}

bool survey_data(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunHeader *header, GError **error)
{
    g_autoptr(GArray) reads = tables_find_reads(plan);
    bool needs_database = false;
    for (guint i = 0; i < reads->len; i++)
        needs_database = needs_database || !g_array_index(reads, TableRead, i).database;
    g_autofree char *database = NULL;
    if (!survey_enter_database(survey, plan, connection, needs_database, &database, error))
        return false;
    g_autoptr(GHashTable) locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Inspection inspection = { .plan = plan,
                              .locations = locations,
                              .connection = connection,
                              .database = database ? database : "default",
                              .header = header,
                              .dataset = &header->dataset };
    return inspect(&inspection, reads, error) && adapt_review_column(plan, connection, error);
}
