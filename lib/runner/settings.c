#include "runner/settings.h"

#include "base/secret.h"
#include "hive/sql/reference.h"

typedef struct {
    char *key;
    char *value;        /* as it was given; NULL when it is swept or reset */
    const char *origin; /* who gives it, for messages */
    bool swept;
    bool verbatim; /* it reaches the server as it is, unlike a value that is written in a SET statement */
} Setting;

struct RunSettings {
    const RunPlan *plan;
    const SqlEngine *engine;
    GPtrArray *ordered;      /* of Setting * */
    GHashTable *by_identity; /* the same, by sql_engine_canonical_key */
};

static void free_setting(void *pointer)
{
    Setting *setting = pointer;
    g_free(setting->key);
    g_free(setting->value);
    g_free(setting);
}

void run_settings_free(RunSettings *settings)
{
    if (!settings)
        return;
    g_hash_table_unref(settings->by_identity);
    g_ptr_array_unref(settings->ordered);
    g_free(settings);
}

static Setting *find_setting(const RunSettings *settings, const char *key)
{
    g_autofree char *identity = sql_engine_canonical_key(settings->engine, key);
    return g_hash_table_lookup(settings->by_identity, identity);
}

bool run_settings_has(const RunSettings *settings, const char *key)
{
    return find_setting(settings, key) != NULL;
}

/* Replaces an earlier one, as the server does. */
static Setting *add_setting(RunSettings *settings, const char *key, const char *value, const char *origin)
{
    Setting *setting = find_setting(settings, key);
    if (!setting) {
        setting = g_new0(Setting, 1);
        setting->key = g_strdup(sql_key_without_prefix(key, SQL_PREFIX_SETTING));
        g_ptr_array_add(settings->ordered, setting);
        g_hash_table_insert(settings->by_identity, sql_engine_canonical_key(settings->engine, key), setting);
    }
    g_free(setting->value);
    *setting = (Setting){ .key = setting->key, .value = g_strdup(value), .origin = origin, .verbatim = true };
    return setting;
}

void run_settings_add_own(RunSettings *settings, const char *key, const char *value)
{
    add_setting(settings, key, value, "the run itself");
}

static void add_definitions(RunSettings *settings)
{
    static const char *const origins[] = {
        [RUN_DEFINED_BY_URL] = "the URL",
        [RUN_DEFINED_BY_HIVECONF] = "--hiveconf",
        [RUN_DEFINED_BY_HIVEVAR] = "--hivevar",
    };
    g_autoptr(GArray) definitions = run_plan_list_definitions(settings->plan);
    for (guint i = 0; i < definitions->len; i++) {
        const RunDefinition *definition = &g_array_index(definitions, RunDefinition, i);
        add_setting(settings, definition->key, definition->value, origins[definition->source]);
    }
}

/* A recorded key that a RESET of every setting would undo; NULL for none. */
static const char *find_resettable_key(const RunSettings *settings)
{
    for (guint i = 0; i < settings->ordered->len; i++) {
        const Setting *setting = settings->ordered->pdata[i];
        if (!sql_engine_key_survives_reset(settings->engine, setting->key))
            return setting->key;
    }
    const SqlEngineFairSetting *fair = settings->engine->settings->fair;
    return fair ? fair->key : NULL;
}

static bool check_assignment(const RunSettings *settings, const RunStatement *statement,
                             const SqlAssignment *assignment, GError **error)
{
    const char *file = statement->query->file;
    if (!assignment->key) {
        const char *lost = find_resettable_key(settings);
        if (lost)
            return fail(
                error, ERROR_USAGE,
                "statement %d of %s resets every setting, and the record would still show %s; name the keys, as "
                "in RESET KEY",
                statement->number, file, lost);
        return true;
    }
    if (strstr(assignment->key, "${"))
        return fail(error, ERROR_USAGE,
                    "statement %d of %s has a variable in its key, so the run cannot tell what it sets; write the key "
                    "out",
                    statement->number, file);
    const Setting *setting = find_setting(settings, assignment->key);
    if (!setting || (!setting->swept && g_strcmp0(setting->value, assignment->value) == 0))
        return true;
    return fail(error, ERROR_USAGE,
                "statement %d of %s changes %s, which %s sets and the record shows; remove the statement, or set the "
                "key in one place with --hiveconf or --hivevar",
                statement->number, file, setting->key, setting->origin);
}

/* --init may change a setting that it made itself. It may also set a swept key, since the sweep is applied after it. */
static bool add_init(RunSettings *settings, const RunQuery *init, GError **error)
{
    for (guint i = 0; i < init->statements->len; i++) {
        const RunStatement *statement = init->statements->pdata[i];
        g_autoptr(GArray) assignments = sql_assignments_parse(statement->text, &settings->engine->settings->syntax);
        for (guint j = 0; j < assignments->len; j++) {
            const SqlAssignment *assignment = &g_array_index(assignments, SqlAssignment, j);
            const Setting *earlier = assignment->key ? find_setting(settings, assignment->key) : NULL;
            if (assignment->key && run_plan_sweeps(settings->plan, assignment->key, settings->engine))
                continue;
            bool is_own = earlier && earlier->origin == init->file;
            if (!is_own && !check_assignment(settings, statement, assignment, error))
                return false;
            if (assignment->key && (!earlier || is_own))
                add_setting(settings, assignment->key, assignment->value, init->file)->verbatim = false;
        }
    }
    return true;
}

RunSettings *run_settings_new(const RunPlan *plan, const SqlEngine *engine, GError **error)
{
    g_autoptr(RunSettings) settings = g_new(RunSettings, 1);
    *settings = (RunSettings){ .plan = plan,
                               .engine = engine,
                               .ordered = g_ptr_array_new_with_free_func(free_setting),
                               .by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
    add_definitions(settings);
    if (plan->init && !add_init(settings, plan->init, error))
        return NULL;
    for (char **key = run_plan_sweep_keys(plan); *key; key++) {
        const Setting *earlier = find_setting(settings, *key);
        if (earlier && earlier->swept) {
            error_set(error, ERROR_USAGE, "--sweep: %s and %s are one setting on this server", earlier->key, *key);
            return NULL;
        }
        add_setting(settings, *key, NULL, "--sweep")->swept = true;
    }
    return g_steal_pointer(&settings);
}

bool run_settings_check_queries(const RunSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) statements = run_queries_list_all_statements(settings->plan->queries);
    for (guint i = 0; i < statements->len; i++) {
        const RunStatement *statement = statements->pdata[i];
        g_autoptr(GArray) assignments = sql_assignments_parse(statement->text, &settings->engine->settings->syntax);
        for (guint j = 0; j < assignments->len; j++) {
            if (!check_assignment(settings, statement, &g_array_index(assignments, SqlAssignment, j), error))
                return false;
        }
    }
    return true;
}

/* Any reference to the server's environment counts, since that may hold anything. */
static bool refers_to_secret(const char *value)
{
    const char *end = value + strlen(value);
    for (;;) {
        g_autofree char *name = sql_reference_next(&value, end);
        if (!name)
            return false;
        if (g_str_has_prefix(name, SQL_PREFIX_ENVIRONMENT) || secret_risk(name, "value") != SECRET_NONE)
            return true;
    }
}

/* Hive garbles line ends as it reads a value back, and in a locale without UTF-8 also what is not ASCII. */
static bool reads_back_unchanged(const char *value)
{
    return !strpbrk(value, "\r\n") && g_str_is_ascii(value);
}

static bool record_setting(const Setting *setting, OdbcConnection *connection, RecordedSettings *recorded,
                           GError **error)
{
    const char *given = setting->value;
    if (given && (secret_risk(setting->key, given) != SECRET_NONE || refers_to_secret(given))) {
        recorded_settings_set(recorded, setting->key, SECRET_HIDDEN);
        return true;
    }
    g_autofree char *held = NULL;
    /* The server is asked, since it may have expanded variables in the value, unless it would garble its answer. */
    bool known = given && setting->verbatim && !strstr(given, "${") && !reads_back_unchanged(given);
    if (!known && !odbc_read_setting(connection, setting->key, &held, error))
        return false;
    const char *value = held ? held : given;
    if (value) {
        g_autofree char *masked = odbc_mask_secrets(connection, NULL, value);
        recorded_settings_set(recorded, setting->key, secret_show(setting->key, masked));
    }
    return true;
}

bool run_settings_record(const RunSettings *settings, OdbcConnection *connection, RecordedSettings *recorded,
                         GError **error)
{
    for (guint i = 0; i < settings->ordered->len; i++) {
        const Setting *setting = settings->ordered->pdata[i];
        if (!setting->swept && !record_setting(setting, connection, recorded, error))
            return false;
    }
    return true;
}

bool run_settings_record_variant(const RunPlan *plan, int variant, OdbcConnection *connection,
                                 RecordedSettings *recorded, GError **error)
{
    char **keys = run_plan_sweep_keys(plan);
    for (size_t i = 0; keys[i]; i++) {
        Setting setting = { .key = keys[i], .value = run_plan_variant(plan, variant)->values[i], .verbatim = true };
        if (!record_setting(&setting, connection, recorded, error))
            return false;
    }
    return true;
}
