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
