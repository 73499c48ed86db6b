#include "runner/sweep.h"

#include "base/embedded.h"
#include "base/secret.h"
#include "hive/sql/set.h"

static void free_variant(void *pointer)
{
    RunVariant *variant = pointer;
    g_free(variant->name);
    g_strfreev(variant->values);
    g_free(variant);
}

void run_sweep_free(RunSweep *sweep)
{
    if (!sweep)
        return;
    g_strfreev(sweep->keys);
    g_ptr_array_unref(sweep->variants);
    g_free(sweep);
}

/* Leaves *text at the comma after the value, or at its end. */
static char *read_value(const char **text)
{
    GString *value = g_string_new(NULL);
    size_t trimmed_length = 0;
    const char *at = *text;
    for (; *at && *at != ','; at++) {
        bool escaped = *at == '\\' && (at[1] == ',' || g_ascii_isspace(at[1]));
        at += escaped;
        bool significant = escaped || !g_ascii_isspace(*at);
        if (significant || value->len)
            g_string_append_c(value, *at);
        if (significant)
            trimmed_length = value->len;
    }
    *text = at;
    return g_string_free(g_string_truncate(value, trimmed_length), false);
}

/* Each line of the file is a pattern, and the first that matches decides. One that starts with ! is an exception. */
bool run_sweep_is_startup_key(const char *key)
{
    g_autoptr(GPtrArray) lines = embedded_read_table("lib/runner/data/startup-keys.txt");
    for (guint i = 0; i < lines->len; i++) {
        const char *pattern = *(char **)lines->pdata[i];
        if (g_pattern_match_simple(pattern + (*pattern == '!'), key))
            return *pattern != '!';
    }
    return false;
}

static bool check_values(const char *key, GPtrArray *values, const Workload *workload, GError **error)
{
    if (!*key || values->len < 2 || values->len > RUN_MAX_VARIANTS ||
        g_ptr_array_find_with_equal_func(values, "", g_str_equal, NULL))
        return fail(error, ERROR_USAGE, "expected KEY=A,B,... with 2 to %d values", RUN_MAX_VARIANTS);
    if (run_sweep_is_startup_key(key))
        return fail(error, ERROR_USAGE,
                    "%s takes effect only when a server or worker starts; restart with each value, and use `%s`", key,
                    workload->compare_command);
    for (guint i = 0; i < values->len; i++) {
        const char *value = values->pdata[i];
        if (secret_risk(key, value) != SECRET_NONE)
            return fail(error, ERROR_USAGE, "%s may hold a secret, and reports show every value", key);
        guint first;
        if (g_ptr_array_find_with_equal_func(values, value, g_str_equal, &first) && first < i)
            return fail(error, ERROR_USAGE, "%s is there twice; -n repeats a run", value);
    }
    return true;
}

/* Adds the text's key to `keys`, and the array of its values to `lists`. */
static bool read_list(const char *text, GPtrArray *keys, GPtrArray *lists, const Workload *workload, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, ERROR_USAGE, "this is not UTF-8 text; give it as UTF-8");
    const char *at = text + strcspn(text, "=");
    g_autofree char *written = g_strstrip(g_strndup(text, (size_t)(at - text)));
    const char *key = sql_key_without_prefix(written, SQL_PREFIX_SETTING);
    if (g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        return fail(error, ERROR_USAGE, "%s is swept twice; list all its values in one flag", key);
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lists, values);
    g_ptr_array_add(keys, g_strdup(key));
    while (*at) {
        at++;
        g_ptr_array_add(values, read_value(&at));
    }
    return check_values(key, values, workload, error);
}

static RunVariant *make_variant(const GPtrArray *keys, const GPtrArray *lists, guint number)
{
    GStrv values = g_new0(char *, keys->len + 1);
    for (guint i = keys->len; i-- > 0;) {
        const GPtrArray *list = lists->pdata[i];
        values[i] = g_strdup(list->pdata[number % list->len]);
        number /= list->len;
    }
    GString *name = g_string_new(keys->len == 1 ? values[0] : NULL);
    for (guint i = 0; keys->len > 1 && i < keys->len; i++)
        g_string_append_printf(name, "%s%s=%s", i ? " " : "", (char *)keys->pdata[i], values[i]);
    RunVariant *variant = g_new(RunVariant, 1);
    *variant = (RunVariant){ .name = g_string_free(name, false), .values = values };
    return variant;
}

RunSweep *run_sweep_parse(const GPtrArray *texts, const Workload *workload, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint count = 1;
    for (guint i = 0; i < texts->len; i++) {
        if (!read_list(texts->pdata[i], keys, lists, workload, error))
            return NULL;
        count *= ((GPtrArray *)lists->pdata[i])->len;
        if (count > RUN_MAX_VARIANTS) {
            error_set(error, ERROR_USAGE, "the values make more than %d combinations; split them over several runs",
                      RUN_MAX_VARIANTS);
            return NULL;
        }
    }
    RunSweep *sweep = g_new(RunSweep, 1);
    sweep->variants = g_ptr_array_new_with_free_func(free_variant);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(sweep->variants, make_variant(keys, lists, i));
    g_ptr_array_add(keys, NULL);
    sweep->keys = (GStrv)g_ptr_array_free(g_steal_pointer(&keys), false);
    return sweep;
}
