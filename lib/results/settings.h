/* Settings as a record holds them: texts by key, in the order in which the keys were first set. */
#pragma once

#include <stdbool.h>

#include "base/json.h"

typedef struct RecordedSettings RecordedSettings;

typedef struct {
    char *key, *value;
} RecordedSetting;

RecordedSettings *recorded_settings_new(void);
void recorded_settings_free(RecordedSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordedSettings, recorded_settings_free)

/* Copies the key and the value, as valid UTF-8. A NULL value sets nothing. */
void recorded_settings_set(RecordedSettings *settings, const char *key, const char *value);

/* ---- Where settings are only read, NULL stands for none. */

void recorded_settings_set_all(RecordedSettings *settings, const RecordedSettings *from);

/* NULL when the key is not set. */
const char *recorded_settings_get(const RecordedSettings *settings, const char *key);
bool recorded_settings_has_value(const RecordedSettings *settings, const char *key, const char *value);

size_t recorded_settings_count(const RecordedSettings *settings);
const RecordedSetting *recorded_settings_at(const RecordedSettings *settings, size_t index);

/* Such as "a=1 b=2". */
char *recorded_settings_join(const RecordedSettings *settings);

/* Each gives NULL for NULL. A JSON value that is not a string is read as its JSON text. */
json_t *recorded_settings_to_json(const RecordedSettings *settings);
RecordedSettings *recorded_settings_from_json(json_t *object);
