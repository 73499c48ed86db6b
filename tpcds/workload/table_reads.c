#include "tpcds/workload/table_reads.h"

static void clear_read(void *pointer)
{
    g_free(((TpcdsTableRead *)pointer)->database);
}

/* The parts, in lower case, of a name that may have dots and backquotes. */
static GStrv split_name(const char *at)
{
    size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.`");
    g_autofree char *lower = g_ascii_strdown(at, (gssize)length);
    g_autoptr(GString) name = g_string_new(lower);
    g_string_replace(name, "`", "", 0);
    return g_strsplit(name->str, ".", -1);
}

static void note_read(GArray *reads, TpcdsTableRead read)
{
    for (guint i = 0; i < reads->len; i++) {
        const TpcdsTableRead *earlier = &g_array_index(reads, TpcdsTableRead, i);
        if (earlier->table == read.table && g_strcmp0(earlier->database, read.database) == 0)
            return;
    }
    read.database = g_strdup(read.database);
    g_array_append_val(reads, read);
}

/* Tables are named after FROM, JOIN or a comma. After a comma, a name with a dot is more likely a column's. */
static void scan_statement(GArray *reads, const RunStatement *statement, char *current)
{
    for (const char *at = statement->text, *end; *at && (end = sql_token_end(at)); at = end) {
        bool after_word = sql_statement_starts_with(at, (const char *const[]){ "from", "join", NULL });
        if (!after_word && *at != ',')
            continue;
        g_auto(GStrv) parts = split_name(sql_skip_blanks(end));
        guint count = g_strv_length(parts);
        if (count == 0 || (count > 1 && !after_word))
            continue;
        const TpcdsTable *table = tpcds_table_find(parts[count - 1]);
        if (table)
            note_read(reads, (TpcdsTableRead){ .table = table,
                                               .database = count > 1 ? parts[count - 2] : current,
                                               .statement = statement });
    }
}

/* The database that a USE selects, or NULL for any other statement. When a variable names it, the result is a phrase
 * that matches no database, and reads well in a message. */
static char *used_database(const char *text)
{
    if (!sql_statement_starts_with(text, (const char *const[]){ "use", NULL }))
        return NULL;
    g_auto(GStrv) parts = split_name(sql_skip_blanks(text + strlen("use")));
    guint count = g_strv_length(parts);
    return g_strdup(count ? parts[count - 1] : "that a variable names");
}

GArray *tpcds_table_reads_find(const RunPlan *plan)
{
    GArray *reads = g_array_new(false, false, sizeof(TpcdsTableRead));
    g_array_set_clear_func(reads, clear_read);
    g_autoptr(GPtrArray) statements = run_queries_list_all_statements(plan->queries);
    /* A session that runs the files again, or in another order, keeps the database that the last USE selected. A second
     * round finds what the first files then read. */
    bool may_wrap_around = plan->repeats > 1 || plan->warmups > 0 || plan->order != RUN_ORDER_LISTED;
    int rounds = plan->session && may_wrap_around ? 2 : 1;
    g_autofree char *current = NULL;
    for (guint i = 0; i < statements->len * (guint)rounds; i++) {
        const RunStatement *statement = statements->pdata[i % statements->len];
        if (!plan->session && statement == statement->query->statements->pdata[0])
            g_clear_pointer(&current, g_free);
        char *used = used_database(statement->text);
        if (used) {
            g_free(current);
            current = used;
        } else if (!sql_statement_is_command(statement->text)) {
            scan_statement(reads, statement, current);
        }
    }
    return reads;
}
