#include "runner/settings.h"

#include "base/secret.h"
#include "runner/assignment.h"

typedef struct {
    char *key;
    char *value;        /* as it was given; NULL when it is swept or reset */
    const char *origin; /* who gives it, for messages */
    bool swept;
    bool whole; /* it reaches the server as it is, and is not part of someone's SQL */
} Setting;

struct RunSettings {
    const RunPlan *plan;
    OdbcEngine engine;
    GPtrArray *ordered;      /* of Setting * */
    GHashTable *by_identity; /* the same, by assignment_identify */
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
    g_autofree char *identity = assignment_identify(key, settings->engine);
    return g_hash_table_lookup(settings->by_identity, identity);
}

bool run_settings_has(const RunSettings *settings, const char *key)
{
    return find_setting(settings, key) != NULL;
}

/* Replaces an earlier one, as the server does. */
static Setting *put_setting(RunSettings *settings, const char *key, const char *value, const char *origin)
{
    Setting *setting = find_setting(settings, key);
    if (!setting) {
        setting = g_new0(Setting, 1);
        setting->key = g_strdup(assignment_plain_key(key));
        g_ptr_array_add(settings->ordered, setting);
        g_hash_table_insert(settings->by_identity, assignment_identify(key, settings->engine), setting);
    }
    g_free(setting->value);
    *setting = (Setting){ .key = setting->key, .value = g_strdup(value), .origin = origin, .whole = true };
    return setting;
}

void run_settings_add_own(RunSettings *settings, const char *key, const char *value)
{
    put_setting(settings, key, value, "the run itself");
}

static void put_pairs(RunSettings *settings, const char *prefix, const GPtrArray *pairs, const char *origin)
{
    for (guint i = 0; pairs && i < pairs->len; i++) {
        const OptionPair *pair = pairs->pdata[i];
        g_autofree char *key = g_strconcat(prefix, pair->key, NULL);
        put_setting(settings, key, pair->value, origin);
    }
}

/* A RESET leaves Hive's variables, and undoes everything else. */
static const Setting *find_resettable(const RunSettings *settings)
{
    for (guint i = 0; i < settings->ordered->len; i++) {
        const Setting *setting = settings->ordered->pdata[i];
        if (settings->engine != ENGINE_HIVE || !g_str_has_prefix(setting->key, ODBC_VARIABLE_PREFIX))
            return setting;
    }
    return NULL;
}

static bool check_assignment(const RunSettings *settings, const Statement *statement, const Assignment *assignment,
                             GError **error)
{
    const char *file = statement->query->file;
    if (!assignment->key) {
        const Setting *lost = find_resettable(settings);
        if (lost || settings->engine == ENGINE_HIVE)
            return fail(
                error, ERROR_USAGE,
                "statement %d of %s resets every setting, and the record would still show %s; name the keys, as "
                "in RESET KEY",
                statement->number, file, lost ? lost->key : RESULT_CACHE_KEY);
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

/* --init may change its own settings, and the sweep comes after it. */
static bool add_init(RunSettings *settings, const Query *init, GError **error)
{
    for (guint i = 0; i < init->statements->len; i++) {
        const Statement *statement = init->statements->pdata[i];
        g_autoptr(GArray) assignments = assignments_parse(statement->text, settings->engine);
        for (guint j = 0; j < assignments->len; j++) {
            const Assignment *assignment = &g_array_index(assignments, Assignment, j);
            const Setting *earlier = assignment->key ? find_setting(settings, assignment->key) : NULL;
            if (assignment->key && plan_sweeps(settings->plan, assignment->key, settings->engine))
                continue;
            if (!(earlier && earlier->origin == init->file) &&
                !check_assignment(settings, statement, assignment, error))
                return false;
            if (assignment->key && (!earlier || earlier->origin == init->file))
                put_setting(settings, assignment->key, assignment->value, init->file)->whole = false;
        }
    }
    return true;
}

RunSettings *run_settings_new(const RunPlan *plan, OdbcEngine engine, GError **error)
{
    g_autoptr(RunSettings) settings = g_new(RunSettings, 1);
    *settings = (RunSettings){ .plan = plan,
                               .engine = engine,
                               .ordered = g_ptr_array_new_with_free_func(free_setting),
                               .by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
    const OdbcTarget *target = plan->target;
    for (guint i = 0; i < target->login_settings->len; i++) {
        const HivePair *pair = &g_array_index(target->login_settings, HivePair, i);
        put_setting(settings, pair->key, pair->value, "the URL");
    }
    put_pairs(settings, "", target->settings, "--hiveconf");
    put_pairs(settings, ODBC_VARIABLE_PREFIX, target->variables, "--hivevar");
    if (plan->init && !add_init(settings, plan->init, error))
        return NULL;
    for (char **key = plan_sweep_keys(plan); *key; key++) {
        const Setting *earlier = find_setting(settings, *key);
        if (earlier && earlier->swept) {
            error_set(error, ERROR_USAGE, "--sweep: %s and %s are one setting on this server", earlier->key, *key);
            return NULL;
        }
        put_setting(settings, *key, NULL, "--sweep")->swept = true;
    }
    return g_steal_pointer(&settings);
}

bool run_settings_check_queries(const RunSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) statements = queries_every_statement(settings->plan->queries);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        g_autoptr(GArray) assignments = assignments_parse(statement->text, settings->engine);
        for (guint j = 0; j < assignments->len; j++) {
            if (!check_assignment(settings, statement, &g_array_index(assignments, Assignment, j), error))
                return false;
        }
    }
    return true;
}

/* The server's environment is its own, and may hold anything. */
static bool refers_to_secret(const char *value)
{
    const char *end = value + strlen(value);
    for (;;) {
        g_autofree char *name = odbc_next_reference(&value, end);
        if (!name)
            return false;
        if (g_str_has_prefix(name, "env:") || secret_risk(name, "value") != SECRET_NONE)
            return true;
    }
}

/* Hive garbles line ends as it reads a value back, and in a locale without UTF-8 also what is not ASCII. */
static bool reads_back_truly(const char *value)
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
    bool known = given && setting->whole && !strstr(given, "${") && !reads_back_truly(given);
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
    char **keys = plan_sweep_keys(plan);
    for (size_t i = 0; keys[i]; i++) {
        Setting setting = { .key = keys[i], .value = plan_variant(plan, variant)->values[i], .whole = true };
        if (!record_setting(&setting, connection, recorded, error))
            return false;
    }
    return true;
}
