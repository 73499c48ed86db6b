#include "tpcds/workload/database.h"

#include "runner/catalogs.h"
#include "runner/probe.h"
#include "tpcds/dataset/load/marks.h"
#include "tpcds/workload/table_properties.h"
#include "tpcds/workload/table_reads.h"
#include "tpcds/workload/workload.h"

/* A name without a codec may stand for any. */
static bool name_fits(const TpcdsDataChoice *choice, const char *database)
{
    DatasetSpec named;
    bool has_codec;
    if (!dataset_spec_parse_database_name(database, &named, &has_codec))
        return false;
    bool scale_fits = choice->scale == 0 || named.scale == choice->scale;
    bool format_fits = choice->format < 0 || named.format == format_at(choice->format);
    bool table_format_fits = choice->table_format < 0 || (int)named.table_format == choice->table_format;
    bool codec_fits = choice->compression < 0 || !has_codec || (int)named.compression == choice->compression;
    return scale_fits && format_fits && table_format_fits && codec_fits && (named.flat || !choice->flat);
}

/* The data set that `tpcds gen` makes when it is given the same flags. */
static DatasetSpec usual_spec(const TpcdsDataChoice *choice)
{
    return (DatasetSpec){
        .scale = choice->scale,
        .format = format_at(MAX(choice->format, 0)),
        .compression = (FormatCompression)MAX(choice->compression, 0),
        .flat = choice->flat,
        .table_format = (TableFormat)MAX(choice->table_format, 0),
    };
}

/* Reads the marks of the database's first TPC-DS table. Leaves spec->scale 0 when it has none. */
static bool read_marked_spec(OdbcConnection *connection, const char *database, DatasetSpec *spec, GError **error)
{
    const SqlEngineTables *engine = odbc_engine(connection)->tables;
    g_autofree char *sql = g_strconcat("show tables in ", database, NULL);
    g_autoptr(GPtrArray) rows = NULL;
    if (engine && !run_probe_query(connection, sql, &rows, error))
        return false;
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *table = odbc_cell(rows, i, engine->table_name_column);
        if (!table || !tpcds_table_find(table))
            continue;
        g_autofree char *name = g_strconcat(database, ".", table, NULL);
        g_autoptr(GHashTable) properties = NULL;
        if (!tpcds_table_properties_read(connection, name, &properties, error))
            return false;
        DatasetMarks marks = properties ? dataset_marks_read(properties) : (DatasetMarks){ 0 };
        if (marks.has_spec)
            *spec = marks.spec;
        break;
    }
    return true;
}

typedef enum { FIT_NONE, FIT_POSSIBLE, FIT_CERTAIN } Fit;

/* Version 0.1.0 left any codec out of the name, but made only external tables. */
static bool may_have_codec(const DatasetSpec *named, FormatCompression codec)
{
    return named->table_format == TABLE_FORMAT_EXTERNAL || codec == FORMAT_COMPRESSION_ZSTD ||
           codec == named->format->hive3_compression;
}

/* Only the tables tell the codec of a database that has none in its name. */
static bool find_fit(const TpcdsDataChoice *choice, OdbcConnection *connection, const char *database, Fit *fit,
                     GError **error)
{
    DatasetSpec named, marked = { 0 };
    bool has_codec;
    *fit = name_fits(choice, database) ? FIT_CERTAIN : FIT_NONE;
    if (*fit == FIT_NONE || choice->compression < 0 || !dataset_spec_parse_database_name(database, &named, &has_codec))
        return true;
    if (has_codec)
        return true;
    if (named.format->compressible && !read_marked_spec(connection, database, &marked, error))
        return false;
    if (marked.scale == 0)
        *fit = may_have_codec(&named, (FormatCompression)choice->compression) ? FIT_POSSIBLE : FIT_NONE;
    else if ((int)marked.compression != choice->compression)
        *fit = FIT_NONE;
    return true;
}

/* How well a database that fits suits the choice. Of those with the highest rank, there must be only one. */
static int rank(const TpcdsDataChoice *choice, const char *database, Fit fit)
{
    enum { ANY = 1, PLAIN_NAME_OF_UNKNOWN_CODEC, NAME_WITH_CODEC, PLAIN_NAME };
    DatasetSpec usual = usual_spec(choice);
    g_autofree char *plain = dataset_spec_database_name(&usual);
    g_autofree char *suffixed = dataset_spec_database_name_with_codec(&usual);
    if (g_str_equal(database, plain))
        return fit == FIT_CERTAIN ? PLAIN_NAME : PLAIN_NAME_OF_UNKNOWN_CODEC;
    return choice->compression >= 0 && g_str_equal(database, suffixed) ? NAME_WITH_CODEC : ANY;
}

/* For messages; NULL without a scale. */
static char *describe_usual(const TpcdsDataChoice *choice)
{
    if (choice->scale == 0)
        return NULL;
    DatasetSpec usual = usual_spec(choice);
    g_autofree char *plain = dataset_spec_database_name(&usual);
    if (choice->compression < 0 || !usual.format->compressible)
        return g_steal_pointer(&plain);
    return g_strdup_printf("%s with compression %s", plain, format_compression_names[usual.compression]);
}

/* `others` lists the server's TPC-DS databases, one to a line. */
static bool refuse_choice(int fitting, const char *usual, const char *others, GError **error)
{
    if (fitting > 1)
        return fail(error, ERROR_USAGE,
                    "the server has several TPC-DS databases; choose one of these with --database:%s", others);
    if (*others)
        return fail(error, ERROR_USAGE, "the server has no database %s; choose one of these with --database:%s",
                    usual ? usual : "with those parameters", others);
    return fail(error, ERROR_USAGE,
                "the server has no %s%s; make one with `mr3ctl tpcds gen --scale N`, or name another with --database",
                usual ? "database " : "TPC-DS database", usual ? usual : "");
}

/* Whether a query names a TPC-DS table without saying which database it is in. */
static bool needs_database(const RunPlan *plan)
{
    g_autoptr(GArray) reads = tpcds_table_reads_find(plan);
    for (guint i = 0; i < reads->len; i++) {
        if (!g_array_index(reads, TpcdsTableRead, i).database)
            return true;
    }
    return false;
}

/* Picks the usual database for the choice, or else the only one that fits it. A run that needs none may get none. */
static bool pick_database(const RunPlan *plan, OdbcConnection *connection, char **database, GError **error)
{
    static const TpcdsDataChoice any = { .format = -1, .table_format = -1, .compression = -1 };
    const TpcdsDataChoice *choice = plan->workload_options;
    g_autoptr(GPtrArray) rows = NULL;
    if (!run_probe_query(connection, odbc_engine(connection)->databases_statement ?: "show databases", &rows, error))
        return false;
    g_autofree char *usual = describe_usual(choice);
    g_autoptr(GString) others = g_string_new(NULL);
    const char *found = NULL;
    int fitting = 0, best = 0;
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *name = odbc_cell(rows, i, 0);
        if (!name || !name_fits(&any, name))
            continue;
        g_string_append_printf(others, "\n  %s", name);
        Fit fit;
        if (!find_fit(choice, connection, name, &fit, error))
            return false;
        if (fit == FIT_NONE)
            continue;
        int points = rank(choice, name, fit);
        if (points > best) {
            best = points;
            found = name;
            fitting = 0;
        }
        fitting += points == best;
    }
    if (fitting == 1)
        *database = g_strdup(found);
    else if (choice->scale > 0 || needs_database(plan))
        return refuse_choice(fitting, usual, others->str, error);
    return true;
}

bool tpcds_database_choose(const RunPlan *plan, OdbcConnection *connection, WorkloadDatabase *database, GError **error)
{
    const TpcdsDataChoice *choice = plan->workload_options;
    /* Only a Metastore has databases with our names. Elsewhere, --scale just says what the connection's one holds. */
    bool has_our_names;
    if (!run_catalog_has_metastore(connection, &has_our_names, error))
        return false;
    if (choice->scale == 0 || !has_our_names) {
        if (!run_probe_current_database(connection, &database->name, error))
            return false;
        database->is_current = database->name || !has_our_names;
        if (database->is_current)
            return true;
    }
    return pick_database(plan, connection, &database->name, error);
}
