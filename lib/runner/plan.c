#include "runner/plan.h"

#include "runner/assignment.h"
#include "runner/secrets.h"

int plan_variant_count(const RunPlan *plan)
{
    return plan->sweep ? (int)plan->sweep->variants->len : 1;
}

char **plan_sweep_keys(const RunPlan *plan)
{
    static char *none[] = { NULL };
    return plan->sweep ? plan->sweep->keys : none;
}

const SweepVariant *plan_variant(const RunPlan *plan, int variant)
{
    static const SweepVariant only = { 0 };
    return plan->sweep ? plan->sweep->variants->pdata[variant] : &only;
}

bool plan_sweeps(const RunPlan *plan, const char *key, OdbcEngine engine)
{
    g_autofree char *identity = assignment_identify(key, engine);
    for (char **swept = plan_sweep_keys(plan); *swept; swept++) {
        g_autofree char *other = assignment_identify(*swept, engine);
        if (g_str_equal(identity, other))
            return true;
    }
    return false;
}

bool plan_apply_variant(const RunPlan *plan, int variant, OdbcConnection *connection, GError **error)
{
    for (size_t i = 0; plan->sweep && plan->sweep->keys[i]; i++) {
        if (!odbc_apply_setting(connection, plan->sweep->keys[i], plan_variant(plan, variant)->values[i], error))
            return false;
    }
    return true;
}

/* Where streams have texts of their own, the hash stands for all of them. */
static char *hash_statement(const Query *query, guint index)
{
    GString *hashes = g_string_new(((Statement *)query->statements->pdata[index])->hash);
    if (query->versions->len == 0)
        return g_string_free(hashes, false);
    for (guint i = 0; i < query->versions->len; i++)
        g_string_append(hashes, ((Statement *)((Query *)query->versions->pdata[i])->statements->pdata[index])->hash);
    g_autofree char *all = g_string_free(hashes, false);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static void describe_queries(const RunPlan *plan, RunHeader *header)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < plan->queries->len; i++) {
        const Query *query = plan->queries->pdata[i];
        for (guint j = 0; j < query->statements->len; j++) {
            const char *name = ((Statement *)query->statements->pdata[j])->name;
            g_autofree char *hash = hash_statement(query, j);
            g_checksum_update(checksum, (const guchar *)hash, -1);
            if (name)
                run_header_add_statement(header, name, query->file, hash);
        }
    }
    header->queries.built_in = plan->built_in_queries;
    header->queries.hash = run_header_copy_text(header, g_checksum_get_string(checksum));
}

static void describe_flags(const RunPlan *plan, RunHeader *header)
{
    RunHeaderPlan *described = &header->plan;
    described->runs = plan->runs;
    described->repeats = plan->repeats;
    described->warmups = plan->warmups;
    described->session = plan->session;
    described->streams = plan->streams;
    described->baseline = plan->baseline;
    described->order = query_order_names[plan->order];
    described->validate = plan->validate || plan->validate_against;
    g_autofree char *before = plan->before ? secrets_shell_command(plan->before) : NULL;
    described->before = run_header_copy_text(header, before);
    if (!plan->sweep)
        return;
    for (char **key = plan->sweep->keys; *key; key++)
        run_header_add_text(header, described->sweep_keys, *key);
    for (int i = 0; i < plan_variant_count(plan); i++)
        run_header_add_text(header, described->variant_names, plan_variant(plan, i)->name);
}

RunHeader *plan_describe(const RunPlan *plan)
{
    RunHeader *header = run_header_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    header->mr3ctl_version = MR3CTL_VERSION;
    header->label = run_header_copy_text(header, plan->label);
    header->started = run_header_copy_text(header, started);
    header->command = run_header_copy_text(header, plan->command);
    header->address = run_header_copy_text(header, plan->target->label);
    describe_flags(plan, header);
    describe_queries(plan, header);
    return header;
}

bool plan_is_startup_key(const char *key)
{
    g_autoptr(GPtrArray) lines = queries_read_table("lib/runner/data/startup-keys.txt");
    for (guint i = 0; i < lines->len; i++) {
        const char *pattern = *(char **)lines->pdata[i];
        if (g_pattern_match_simple(pattern + (*pattern == '!'), key))
            return *pattern != '!';
    }
    return false;
}
