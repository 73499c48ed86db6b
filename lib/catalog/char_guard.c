/* Before each statement the guard has the server explain it, and finds in the plan the tables that it reads and writes.
 * Each table is ours and unpadded, someone else's and perhaps padded, or not affected by the fault. The remedy is
 * needed for the first kind and may harm the second, so a statement that has both is refused. */
#include "catalog/char_guard.h"

#include "catalog/properties.h"
#include "hive/sql/text.h"
#include "odbc/client/settings.h"

/* How Spark's plan shows a comparison whose constant it has padded. */
#define PADDED_CONSTANT "([=<>] |IN \\()rpad\\([^#\\n]*, \\d+,  \\)|\\(rpad\\([^#\\n]*, \\d+,  \\) [=<>]"

typedef enum {
    TABLE_NEUTRAL,  /* it has no char column, or the fault does not reach its format */
    TABLE_UNPADDED, /* mr3ctl wrote it */
    TABLE_FOREIGN,  /* someone else did, and may have padded its char columns */
} TableKind;

struct CharGuard {
    OdbcConnection *connection;
    const SqlEngineCharFault *fault; /* NULL when the server has none */
    bool applied;                    /* the guard has put the remedy in force */
    GHashTable *tables;              /* the TableKind of each database.table that has been asked about */
};

static const SqlEngineCharFault *find_fault(const OdbcServer *server)
{
    return sql_engine_char_fault(sql_engine_find(server->name), server->version);
}

static bool affects(const SqlEngineCharFault *fault, const char *format)
{
    return g_str_equal(format, "parquet") || (fault->affects_orc && g_str_equal(format, "orc"));
}

const SqlEngineRemedy *char_remedy_find(const OdbcServer *server, const char *format)
{
    const SqlEngineCharFault *fault = find_fault(server);
    return fault && (!format || affects(fault, format)) ? &fault->remedy : NULL;
}

CharGuard *char_guard_new(OdbcConnection *connection)
{
    CharGuard *guard = g_new(CharGuard, 1);
    *guard = (CharGuard){ .connection = connection,
                          .fault = find_fault(odbc_server(connection)),
                          .tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
    return guard;
}

void char_guard_free(CharGuard *guard)
{
    if (!guard)
        return;
    g_hash_table_unref(guard->tables);
    g_free(guard);
}

/* ---- Asking the server */

/* Sets *rows to the result, or to NULL when the server refuses the statement. */
static bool ask_rows(const CharGuard *guard, const char *question, const char *subject, GPtrArray **rows,
                     GError **error)
{
    g_autofree char *sql = g_strconcat(question, subject, NULL);
    g_autoptr(GError) cause = NULL;
    *rows = odbc_query_all(guard->connection, sql, &cause);
    if (!*rows && !error_is(cause, ERROR_FAILED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return true;
}

/* The first two columns of the result as text, with a line for each row and a tab between its values. A refusal gives
 * an empty text. */
static char *ask(const CharGuard *guard, const char *question, const char *subject, GError **error)
{
    g_autoptr(GPtrArray) rows = NULL;
    if (!ask_rows(guard, question, subject, &rows, error))
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *first = odbc_cell(rows, i, 0), *second = odbc_cell(rows, i, 1);
        g_string_append_printf(text, "%s\t%s\n", first ? first : "", second ? second : "");
    }
    return g_string_free(text, false);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool ask_table_kind(const CharGuard *guard, const char *table, TableKind *kind, GError **error)
{
    g_autoptr(GPtrArray) rows = NULL;
    if (!ask_rows(guard, "show tblproperties ", table, &rows, error))
        return false;
    g_autofree char *columns = ask(guard, "describe ", table, error);
    if (!columns)
        return false;
    g_autoptr(GHashTable) properties = catalog_properties_from_rows(rows);
    catalog_properties_upgrade(properties);
    bool ours = g_hash_table_contains(properties, CATALOG_PROPERTY_DESCRIPTION);
    const char *format = g_hash_table_lookup(properties, CATALOG_PROPERTY_FORMAT);
    if (*columns && !matches("\\t.*\\bchar\\(", columns))
        *kind = TABLE_NEUTRAL;
    else if (ours && format)
        *kind = affects(guard->fault, format) ? TABLE_UNPADDED : TABLE_NEUTRAL;
    else
        *kind = guard->fault->harms_padded ? TABLE_FOREIGN : TABLE_NEUTRAL;
    return true;
}

/* For each kind, the name of one table of a statement that is of that kind; NULL where there is none. */
typedef struct {
    char *of_kind[TABLE_FOREIGN + 1];
} TableExamples;

static void table_examples_clear(TableExamples *tables)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables->of_kind); i++)
        g_free(tables->of_kind[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableExamples, table_examples_clear)

static bool find_tables(CharGuard *guard, const char *plan, const char *pattern, TableExamples *tables, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, plan, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *table = g_match_info_expand_references(match, "`\\1`.`\\2`", NULL);
        TableKind kind = GPOINTER_TO_UINT(g_hash_table_lookup(guard->tables, table));
        if (!g_hash_table_contains(guard->tables, table) && !ask_table_kind(guard, table, &kind, error))
            return false;
        g_hash_table_insert(guard->tables, g_strdup(table), GUINT_TO_POINTER(kind));
        if (!tables->of_kind[kind])
            tables->of_kind[kind] = g_steal_pointer(&table);
    }
    return true;
}

/* ---- Setting */

bool char_remedy_apply(const SqlEngineRemedy *remedy, OdbcConnection *connection, GError **error)
{
    if (odbc_apply_setting(connection, remedy->key, remedy->value, error))
        return true;
    g_prefix_error(error, "filters on char columns would lose rows; set %s=%s on the server: ", remedy->key,
                   remedy->value);
    return false;
}

static bool set_remedy(CharGuard *guard, bool applied, GError **error)
{
    const SqlEngineCharFault *fault = guard->fault;
    if (guard->applied == applied)
        return true;
    bool done;
    if (applied)
        done = char_remedy_apply(&fault->remedy, guard->connection, error);
    else
        done = odbc_apply_setting(guard->connection, fault->remedy.key, fault->opposite_value, error);
    if (done)
        guard->applied = applied;
    return done;
}

bool char_guard_restore(CharGuard *guard, GError **error)
{
    return set_remedy(guard, false, error);
}

/* ---- Deciding */

bool char_guard_is_query(const char *sql)
{
    return *sql == '(' ||
           sql_statement_starts_with(sql, (const char *const[]){ "select", "with", "from", "table", NULL });
}

/* A variable may stand for any statement. */
static bool may_read_tables(const char *sql)
{
    static const char *const words[] = { "insert", "create", "alter", "cache", "merge", "update", "delete", NULL };
    return char_guard_is_query(sql) || *sql == '$' ||
           (sql_statement_starts_with(sql, words) && !sql_statement_is_command(sql));
}

/* A view of Spark keeps the settings with which it was created, so the remedy does not reach the filters inside it. */
static bool check_views(CharGuard *guard, const char *sql, const char *plan, GError **error)
{
    if (!strstr(plan, "+- View (") || !matches(PADDED_CONSTANT, plan))
        return true;
    if (!set_remedy(guard, true, error))
        return false;
    g_autofree char *remedied_plan = ask(guard, guard->fault->explain, sql, error);
    if (!remedied_plan || !set_remedy(guard, false, error))
        return false;
    if (matches(PADDED_CONSTANT, remedied_plan))
        return fail(error, ERROR_FAILED,
                    "a view in this statement filters a char column of a table that mr3ctl wrote, and would lose rows, "
                    "since it was created without %s=%s; create it again with mr3ctl sql",
                    guard->fault->remedy.key, guard->fault->remedy.value);
    return true;
}

static bool judge_plan(CharGuard *guard, const char *sql, const char *plan, CharVerdict *verdict, GError **error)
{
    const SqlEngineCharFault *fault = guard->fault;
    g_auto(TableExamples) read = { 0 }, written = { 0 };
    if (!find_tables(guard, plan, fault->read_pattern, &read, error))
        return false;
    /* Spark does not pad what it copies between equal columns, so the table that is written counts too. */
    if (fault->written_pattern && !find_tables(guard, plan, fault->written_pattern, &written, error))
        return false;
    const char *ours = read.of_kind[TABLE_UNPADDED];
    const char *theirs = read.of_kind[TABLE_FOREIGN] ? read.of_kind[TABLE_FOREIGN] : written.of_kind[TABLE_FOREIGN];
    if (ours && theirs)
        return fail(error, ERROR_FAILED,
                    "this Spark would lose rows, since mr3ctl wrote the char columns of %s without padding, and those "
                    "of %s may have it. Generate the first with --format textfile, or use Spark "
                    "3.4 or later. If the second has no padding either, set %s=%s",
                    ours, theirs, fault->remedy.key, fault->remedy.value);
    if (theirs)
        *verdict = CHAR_REMEDY_HARMFUL;
    else
        *verdict = ours ? CHAR_REMEDY_NEEDED : CHAR_REMEDY_HARMLESS;
    return *verdict != CHAR_REMEDY_NEEDED || check_views(guard, sql, plan, error);
}

bool char_guard_examine(CharGuard *guard, const char *sql, CharVerdict *verdict, GError **error)
{
    *verdict = CHAR_REMEDY_HARMLESS;
    if (!guard->fault || !may_read_tables(sql))
        return true;
    g_autofree char *plan = ask(guard, guard->fault->explain, sql, error);
    if (!plan)
        return false;
    *verdict = CHAR_REMEDY_UNKNOWN;
    return *plan == '\0' || judge_plan(guard, sql, plan, verdict, error);
}

static bool apply_if_needed(CharGuard *guard, const char *sql, GError **error)
{
    const SqlEngineCharFault *fault = guard->fault;
    g_autofree char *own_value = NULL;
    if (!odbc_read_setting(guard->connection, fault->remedy.key, &own_value, error))
        return false;
    if (own_value && g_ascii_strcasecmp(own_value, fault->remedy.value) == 0)
        return true;
    CharVerdict verdict;
    if (!char_guard_examine(guard, sql, &verdict, error))
        return false;
    bool as_precaution = verdict == CHAR_REMEDY_UNKNOWN && !fault->harms_padded && char_guard_is_query(sql);
    return set_remedy(guard, verdict == CHAR_REMEDY_NEEDED || as_precaution, error);
}

bool char_guard_prepare(CharGuard *guard, const char *sql, GError **error)
{
    if (!guard->fault)
        return true;
    if (!char_guard_restore(guard, error))
        return false;
    bool prepared = !may_read_tables(sql) || apply_if_needed(guard, sql, error);
    /* The statement may replace a table. */
    if (!char_guard_is_query(sql))
        g_hash_table_remove_all(guard->tables);
    return prepared;
}
