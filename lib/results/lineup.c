#include "results/lineup.h"

#include "results/summary.h"
#include "runner/queries.h"

json_t *lineup_entry(const json_t *statement, size_t run)
{
    return json_array_get(json_object_get(statement, "runs"), run);
}

/* A file's answer is the worst of its statements'. */
static void merge_answer(json_t *sum, const json_t *entry)
{
    if (member_is(sum, "answer", "changed") || !json_object_get(entry, "answer"))
        return;
    if (!member_is(sum, "answer", "close") || member_is(entry, "answer", "changed"))
        member_set_text(sum, "answer", member_text(entry, "answer"));
    if (member_is(entry, "answer", "changed"))
        member_set_text(sum, "difference", member_text(entry, "difference"));
}

/* The entry of a file so far, with its next statement added. */
static json_t *merge_entries(json_t *earlier, const json_t *entry)
{
    json_t *sum = json_copy(earlier);
    if (summary_completed(sum) && !member_is(entry, "status", "success"))
        member_set_text(sum, "status", member_text(entry, "status"));
    merge_answer(sum, entry);
    json_t *passes = json_array();
    const json_t *a = json_object_get(sum, "passes"), *b = json_object_get(entry, "passes");
    for (size_t i = 0; i < MIN(json_array_size(a), json_array_size(b)); i++)
        json_array_append_new(
            passes, json_real(json_number_value(json_array_get(a, i)) + json_number_value(json_array_get(b, i))));
    json_object_set_new(sum, "passes", passes);
    static const char *const added[] = { "seconds", "min", "max" };
    for (size_t i = 0; i < G_N_ELEMENTS(added); i++)
        member_set_number(sum, added[i], member_number(sum, added[i]) + member_number(entry, added[i]));
    return sum;
}

static json_t *new_statement(const char *name, size_t runs)
{
    json_t *entries = json_array();
    for (size_t run = 0; run < runs; run++)
        json_array_append_new(entries, json_null());
    return json_pack("{ss so}", "name", name, "runs", entries);
}

static void mark_common(json_t *statement, size_t runs)
{
    size_t run = 0;
    while (run < runs && summary_completed(lineup_entry(statement, run)))
        run++;
    json_object_set_new(statement, "common", json_boolean(run == runs));
}

json_t *lineup_new(const json_t *summaries)
{
    size_t runs = json_array_size(summaries), i;
    bool by_file = false;
    for (size_t run = 0; run < runs; run++)
        by_file = by_file || member_flag(json_array_get(summaries, run), "imported");

    json_t *lineup = json_array(), *entry, *statement;
    g_autoptr(json_t) by_name = json_object();
    for (size_t run = 0; run < runs; run++) {
        json_array_foreach (json_object_get(json_array_get(summaries, run), "statements"), i, entry) {
            g_autofree char *name =
                by_file ? query_file_label(member_text(entry, "file")) : g_strdup(member_text(entry, "name"));
            statement = json_object_get(by_name, name);
            if (!statement) {
                statement = new_statement(name, runs);
                json_object_set(by_name, name, statement);
                json_array_append_new(lineup, statement);
            }
            json_t *earlier = lineup_entry(statement, run);
            json_array_set_new(json_object_get(statement, "runs"), run,
                               json_is_null(earlier) ? json_incref(entry) : merge_entries(earlier, entry));
        }
    }
    json_array_foreach (lineup, i, statement)
        mark_common(statement, runs);
    return lineup;
}
