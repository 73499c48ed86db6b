/* This runs before any server is asked, since the secrets must be masked from the first message on. So it ignores the
 * order of statements and the rules of engines, and takes any definition of a name as one that a reference may reach.
 */
#include "runner/secret_variables.h"

#include "base/secret.h"
#include "hive/sql/reference.h"
#include "runner/variables.h"

typedef struct {
    char *key;
    char *value;
    bool swept;
} Definition;

typedef struct {
    GPtrArray *definitions; /* of Definition * */
    GHashTable *by_name;    /* arrays of the same, by bare_name */
    GHashTable *followed;   /* "KEY NAME" for each name that has been followed from a secret key */
    GPtrArray *secrets;
    const char *swept_key; /* one that turned out to be secret */
} Search;

/* Drops a prefix such as hivevar: or hiveconf:. Servers differ in which a reference can reach, so all count alike. */
static const char *bare_name(const char *key)
{
    const char *colon = strchr(key, ':');
    return colon ? colon + 1 : key;
}

static void free_definition(void *pointer)
{
    Definition *definition = pointer;
    g_free(definition->key);
    g_free(definition->value);
    g_free(definition);
}

static void add_definition(Search *search, const char *key, const char *value, bool swept)
{
    Definition *definition = g_new(Definition, 1);
    *definition = (Definition){ .key = g_strdup(key), .value = g_strdup(value), .swept = swept };
    g_ptr_array_add(search->definitions, definition);
    GPtrArray *same_name = g_hash_table_lookup(search->by_name, bare_name(key));
    if (!same_name) {
        same_name = g_ptr_array_new();
        g_hash_table_insert(search->by_name, g_strdup(bare_name(key)), same_name);
    }
    g_ptr_array_add(same_name, definition);
}

static void add_definitions(Search *search, const RunPlan *plan, const GPtrArray *statements)
{
    g_autoptr(GArray) given = run_plan_list_definitions(plan);
    for (guint i = 0; i < given->len; i++) {
        const RunDefinition *definition = &g_array_index(given, RunDefinition, i);
        add_definition(search, definition->name, definition->value, false);
    }
    for (guint i = 0; i < statements->len; i++) {
        const RunStatement *statement = statements->pdata[i];
        g_autoptr(GArray) assignments = sql_assignments_parse(statement->text, &sql_engine_hive.settings->syntax);
        for (guint j = 0; j < assignments->len; j++) {
            const SqlAssignment *assignment = &g_array_index(assignments, SqlAssignment, j);
            if (assignment->value)
                add_definition(search, assignment->key, assignment->value, false);
        }
    }
    char **keys = run_plan_sweep_keys(plan);
    for (size_t i = 0; keys[i]; i++) {
        for (int variant = 0; variant < run_plan_count_variants(plan); variant++)
            add_definition(search, keys[i], run_plan_variant(plan, variant)->values[i], true);
    }
}

/* Each variable that `text` refers to ends up in the value of `key`, and is judged as if it stood there. */
static void follow_references(Search *search, const char *key, const char *text, int depth)
{
    const char *end = text + strlen(text);
    while (depth < RUN_VARIABLES_MAX_DEPTH) {
        g_autofree char *name = sql_reference_next(&text, end);
        if (!name)
            return;
        if (!g_hash_table_add(search->followed, g_strconcat(key, " ", bare_name(name), NULL)))
            continue;
        const GPtrArray *same_name = g_hash_table_lookup(search->by_name, bare_name(name));
        for (guint i = 0; same_name && i < same_name->len; i++) {
            const Definition *definition = same_name->pdata[i];
            follow_references(search, key, definition->value, depth + 1);
            if (secret_risk(key, definition->value) < SECRET_LIKELY)
                continue;
            g_ptr_array_add(search->secrets, g_strdup(definition->value));
            if (definition->swept)
                search->swept_key = definition->key;
        }
    }
}

/* A reference may also stand for a secret inside free text, as in s3a://${id}:${sk}@bucket. */
static void follow_inner_references(Search *search, const char *text)
{
    if (!strstr(text, "${"))
        return;
    /* The search for secrets passes over a ${name}. With a second $, it takes the reference for an ordinary value. */
    g_autoptr(GString) disguised = g_string_new(text);
    g_string_replace(disguised, "${", "$${", 0);
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    secret_collect_certain(places, disguised->str);
    for (guint i = 0; i < places->len; i++)
        follow_references(search, "password", places->pdata[i], 0);
}

GPtrArray *run_secret_variables_find(const RunPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) statements = run_queries_list_all_statements(plan->queries);
    g_autoptr(GPtrArray) scripts = run_plan_list_scripts(plan);
    g_ptr_array_extend_and_steal(statements, run_queries_list_statements(scripts));

    g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(free_definition);
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) followed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
    Search search = { .definitions = definitions, .by_name = by_name, .followed = followed, .secrets = secrets };
    add_definitions(&search, plan, statements);

    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = definitions->pdata[i];
        if (secret_risk(definition->key, "any value") >= SECRET_LIKELY)
            follow_references(&search, definition->key, definition->value, 0);
        follow_inner_references(&search, definition->value);
    }
    for (guint i = 0; i < statements->len; i++) {
        const RunStatement *statement = statements->pdata[i];
        follow_inner_references(&search, statement->text);
    }
    if (search.swept_key) {
        error_set(error, ERROR_USAGE,
                  "--sweep: %s goes into a secret, and reports show every value; make a run for each, and use `%s`",
                  search.swept_key, plan->workload->compare_command);
        return NULL;
    }
    return g_steal_pointer(&secrets);
}
