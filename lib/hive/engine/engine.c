#include "hive/engine/engine.h"

/* A server gets the first row that recognises its name. Spark precedes Hive, since its name may mention both. */
#define ENGINES(X) X(spark) X(hive) X(impala) X(trino) X(postgres) X(mysql) X(generic)

#define DECLARE(name) extern const SqlEngine sql_engine_##name;
#define ADDRESS(name) &sql_engine_##name,
ENGINES(DECLARE)
static const SqlEngine *const engines[] = { ENGINES(ADDRESS) };

const SqlEngine *sql_engine_at(size_t index)
{
    return index < G_N_ELEMENTS(engines) ? engines[index] : NULL;
}

const SqlEngine *sql_engine_find(const char *product)
{
    g_autofree char *lower = g_ascii_strdown(product, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        for (const char *const *name = engines[i]->products; name && *name; name++) {
            if (strstr(lower, *name))
                return engines[i];
        }
    }
    return &sql_engine_generic;
}

int sql_engine_hive_version(const SqlEngine *engine, const char *version)
{
    return engine->has_hive_versions ? (int)g_ascii_strtoll(version, NULL, 10) : 0;
}

bool sql_engine_sorts_nulls_low(const SqlEngine *engine, const char *version)
{
    return engine->sorts_nulls_low && engine->sorts_nulls_low(version);
}

const SqlEngineCharFault *sql_engine_char_fault(const SqlEngine *engine, const char *version)
{
    const SqlEngineCharFault *fault = engine->char_fault;
    if (!fault || strverscmp(version, fault->first_version) < 0 || strverscmp(version, fault->fixed_version) >= 0)
        return NULL;
    return fault;
}

char *sql_engine_use_statement(const SqlEngine *engine, const char *database)
{
    g_autofree char *name = engine->quote_name ? engine->quote_name(database) : g_strdup(database);
    return g_strconcat("use ", name, NULL);
}

char *sql_engine_set_statement(const SqlEngine *engine, const char *key, const char *value)
{
    const SqlEngineSettings *settings = engine->settings;
    g_autofree char *spelt = settings->spell_value ? settings->spell_value(value) : g_strdup(value);
    return g_strdup_printf("%s %s=%s", settings->set_command, key, spelt);
}

static bool variables_are_settings(const SqlEngine *engine)
{
    return engine->variables && engine->variables->are_settings;
}

/* Hadoop keeps each of these older names in step with its newer one. */
static const char *newest_hadoop_key(const char *key)
{
    static const struct {
        const char *older, *newer;
    } synonyms[] = {
        { "mapred.reduce.tasks", "mapreduce.job.reduces" },
        { "mapred.map.tasks", "mapreduce.job.maps" },
        { "mapred.max.split.size", "mapreduce.input.fileinputformat.split.maxsize" },
        { "mapred.min.split.size", "mapreduce.input.fileinputformat.split.minsize" },
        { "mapred.job.queue.name", "mapreduce.job.queuename" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (g_str_equal(key, synonyms[i].older))
            return synonyms[i].newer;
    }
    return key;
}

char *sql_engine_canonical_key(const SqlEngine *engine, const char *key)
{
    key = sql_key_without_prefix(key, SQL_PREFIX_SETTING);
    if (variables_are_settings(engine))
        key = sql_key_without_prefix(key, SQL_PREFIX_VARIABLE);
    if (engine->settings->has_hadoop_keys)
        key = newest_hadoop_key(key);
    return engine->settings->keys_ignore_case ? g_ascii_strdown(key, -1) : g_strdup(key);
}

char *sql_engine_reference_key(const SqlEngine *engine, const char *name)
{
    if (sql_key_is_of_process(name))
        return g_strdup(name);
    if (g_str_has_prefix(name, SQL_PREFIX_SETTING))
        return g_strdup(name + strlen(SQL_PREFIX_SETTING));
    if (variables_are_settings(engine)) {
        const char *colon = strchr(name, ':');
        return g_strdup(colon ? colon + 1 : name);
    }
    return g_strconcat(SQL_PREFIX_VARIABLE, sql_key_without_prefix(name, SQL_PREFIX_VARIABLE), NULL);
}

bool sql_engine_key_survives_reset(const SqlEngine *engine, const char *key)
{
    return engine->variables && !engine->variables->are_settings && g_str_has_prefix(key, SQL_PREFIX_VARIABLE);
}
