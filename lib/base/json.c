#include "base/json.h"

json_t *json_get(const json_t *object, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        object = json_object_getn(object, path, (size_t)(dot - path));
    return json_object_get(object, path);
}

const char *json_get_text(const json_t *object, const char *path)
{
    const char *text = json_string_value(json_get(object, path));
    return text ? text : "";
}

int json_get_int(const json_t *object, const char *path)
{
    return (int)json_integer_value(json_get(object, path));
}

json_t *json_from_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, texts->pdata[i] ? json_string(texts->pdata[i]) : json_null());
    return array;
}
