#include "tpcds/workload/database.h"

#include "runner/probe.h"
#include "tpcds/dataset/dataset.h"
#include "tpcds/workload/table_reads.h"
#include "tpcds/workload/workload.h"

static bool name_fits(const TpcdsDataChoice *choice, const char *database)
{
    DatasetSpec named;
    if (!dataset_spec_parse_database_name(database, &named))
        return false;
    bool scale_fits = choice->scale == 0 || named.scale == choice->scale;
    bool format_fits = choice->format < 0 || named.format == format_at(choice->format);
    return scale_fits && format_fits && (named.flat || !choice->flat);
}

/* The database that `tpcds gen` makes when it is given the same flags; NULL without a scale. */
static char *usual_name(const TpcdsDataChoice *choice)
{
    DatasetSpec spec = { .scale = choice->scale, .format = format_at(MAX(choice->format, 0)), .flat = choice->flat };
    return choice->scale > 0 ? dataset_spec_database_name(&spec) : NULL;
}

/* `others` lists the server's TPC-DS databases, one to a line. */
static bool refuse_choice(int fitting, const char *usual, const char *others, GError **error)
{
    if (fitting > 1)
        return fail(error, ERROR_USAGE,
                    "the server has several TPC-DS databases; choose one of these with --database:%s", others);
    if (*others)
        return fail(error, ERROR_USAGE, "the server has no database %s; choose one of these with --database:%s",
                    usual ? usual : "of that format and layout", others);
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
    static const TpcdsDataChoice any = { .format = -1 };
    const TpcdsDataChoice *choice = plan->workload_options;
    g_autoptr(GPtrArray) rows = NULL;
    if (!run_probe_query(connection, "show databases", &rows, error))
        return false;
    g_autofree char *usual = usual_name(choice);
    g_autoptr(GString) others = g_string_new(NULL);
    const char *found = NULL;
    int fitting = 0;
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *name = odbc_cell(rows, i, 0);
        if (!name)
            continue;
        if (g_strcmp0(name, usual) == 0) {
            *database = g_strdup(name);
            return true;
        }
        if (name_fits(&any, name))
            g_string_append_printf(others, "\n  %s", name);
        if (name_fits(choice, name)) {
            found = name;
            fitting++;
        }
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
    bool has_our_names = odbc_engine(connection)->uses_metastore;
    if (choice->scale == 0 || !has_our_names) {
        if (!run_probe_current_database(connection, &database->name, error))
            return false;
        database->is_current = database->name || !has_our_names;
        if (database->is_current)
            return true;
    }
    return pick_database(plan, connection, &database->name, error);
}
