#include "results/member.h"

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

int member_count(const json_t *object, const char *key)
{
    return (int)CLAMP(member_number(object, key), 0, INT_MAX);
}

bool member_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool member_is(const json_t *object, const char *key, const char *text)
{
    return g_str_equal(member_text(object, key), text);
}

void member_set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_new(object, key, json_string(valid));
}

void member_set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, json_real(number));
}

void member_set_count(json_t *object, const char *key, int64_t count)
{
    json_object_set_new(object, key, json_integer(count));
}
