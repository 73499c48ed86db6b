#include "results/settings.h"

struct RecordedSettings {
    GPtrArray *ordered; /* of RecordedSetting * */
    GHashTable *by_key; /* the same, borrowed */
};

static void free_setting(void *pointer)
{
    RecordedSetting *setting = pointer;
    g_free(setting->key);
    g_free(setting->value);
    g_free(setting);
}

RecordedSettings *recorded_settings_new(void)
{
    RecordedSettings *settings = g_new(RecordedSettings, 1);
    *settings = (RecordedSettings){ .ordered = g_ptr_array_new_with_free_func(free_setting),
                                    .by_key = g_hash_table_new(g_str_hash, g_str_equal) };
    return settings;
}

void recorded_settings_free(RecordedSettings *settings)
{
    if (!settings)
        return;
    g_hash_table_unref(settings->by_key);
    g_ptr_array_unref(settings->ordered);
    g_free(settings);
}

void recorded_settings_set(RecordedSettings *settings, const char *key, const char *value)
{
    if (!value)
        return;
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    RecordedSetting *setting = g_hash_table_lookup(settings->by_key, valid_key);
    if (!setting) {
        setting = g_new0(RecordedSetting, 1);
        setting->key = g_steal_pointer(&valid_key);
        g_ptr_array_add(settings->ordered, setting);
        g_hash_table_insert(settings->by_key, setting->key, setting);
    }
    char *valid_value = g_utf8_make_valid(value, -1);
    g_free(setting->value);
    setting->value = valid_value;
}

void recorded_settings_set_all(RecordedSettings *settings, const RecordedSettings *from)
{
    for (size_t i = 0; i < recorded_settings_count(from); i++) {
        const RecordedSetting *setting = recorded_settings_at(from, i);
        recorded_settings_set(settings, setting->key, setting->value);
    }
}

const char *recorded_settings_get(const RecordedSettings *settings, const char *key)
{
    const RecordedSetting *setting = settings ? g_hash_table_lookup(settings->by_key, key) : NULL;
    return setting ? setting->value : NULL;
}

bool recorded_settings_has_value(const RecordedSettings *settings, const char *key, const char *value)
{
    return g_strcmp0(recorded_settings_get(settings, key), value) == 0;
}

size_t recorded_settings_count(const RecordedSettings *settings)
{
    return settings ? settings->ordered->len : 0;
}

const RecordedSetting *recorded_settings_at(const RecordedSettings *settings, size_t index)
{
    return settings->ordered->pdata[index];
}

char *recorded_settings_join(const RecordedSettings *settings)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < recorded_settings_count(settings); i++) {
        const RecordedSetting *setting = recorded_settings_at(settings, i);
        g_string_append_printf(text, "%s%s=%s", i ? " " : "", setting->key, setting->value);
    }
    return g_string_free(text, false);
}

json_t *recorded_settings_to_json(const RecordedSettings *settings)
{
    if (!settings)
        return NULL;
    json_t *object = json_object();
    for (size_t i = 0; i < recorded_settings_count(settings); i++) {
        const RecordedSetting *setting = recorded_settings_at(settings, i);
        json_object_set_new(object, setting->key, json_string(setting->value));
    }
    return object;
}

RecordedSettings *recorded_settings_from_json(json_t *object)
{
    if (!object)
        return NULL;
    RecordedSettings *settings = recorded_settings_new();
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        g_autofree char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        recorded_settings_set(settings, key, dumped ? dumped : json_string_value(value));
    }
    return settings;
}
