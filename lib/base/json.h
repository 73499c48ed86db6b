/* Jansson, with g_autoptr(json_t), and getters for others' documents, in which any field may be missing. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* The value at a dotted path such as "metadata.name", or NULL. `object` may be NULL. */
json_t *json_get(const json_t *object, const char *path);

/* The same for text, and "" when there is none. */
const char *json_get_text(const json_t *object, const char *path);

/* The same for a whole number, and 0 when there is none. */
int json_get_int(const json_t *object, const char *path);

/* An array of the texts, which are valid UTF-8. NULL becomes null. */
json_t *json_from_texts(const GPtrArray *texts);
