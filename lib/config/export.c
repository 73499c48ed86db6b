#include "config/export.h"

/* `items` is NULL in a struct that was filled in by hand, as the sandbox's are. */
static json_t *list_value(const Option *row, const GPtrArray *items)
{
    json_t *list = row->type == OPTION_PAIRS ? json_object() : json_array();
    for (guint i = 0; items && i < items->len; i++) {
        if (row->type == OPTION_PAIRS) {
            const OptionPair *pair = items->pdata[i];
            json_object_set_new(list, pair->key, json_string(pair->value));
        } else if (row->type == OPTION_RECORDS) {
            json_t *record = json_object();
            config_export_values(record, row->fields, items->pdata[i]);
            json_array_append_new(list, record);
        } else {
            json_array_append_new(list, json_string(items->pdata[i]));
        }
    }
    return list;
}

static json_t *field_value(const Option *row, const void *field)
{
    switch (row->type) {
    case OPTION_STRING:
    case OPTION_PATH: {
        const char *text = *(char *const *)field;
        return text && *text ? json_string(text) : NULL;
    }
    case OPTION_FLAG:
        return json_boolean(*(const bool *)field);
    case OPTION_INTEGER:
        return json_integer(*(const int64_t *)field);
    case OPTION_NUMBER:
    case OPTION_DURATION:
        return json_real(*(const double *)field);
    case OPTION_CHOICE: {
        g_auto(GStrv) names = option_choices(row);
        int index = *(const int *)field;
        return index < 0 ? NULL : json_string(names[index]);
    }
    case OPTION_TREE:
        return json_incref(*(json_t *const *)field);
    default:
        g_assert(row->type != OPTION_INTEGERS);
        return list_value(row, *(GPtrArray *const *)field);
    }
}

void config_export_values(json_t *object, const OptionGroup *group, const void *values)
{
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        if (row->key)
            json_object_set_new(object, row->key, field_value(row, (const char *)values + row->offset) ?: json_null());
    }
}

/* ---- The schema. It admits what the reader admits: quoted numbers, choices in any case, and empty values. */

static json_t *section_schema(void)
{
    return json_pack("{s:[ss], s:b, s:{}}", "type", "object", "null", "additionalProperties", false, "properties");
}

/* The enum lets editors offer the names, and the pattern admits them in any letter case. */
static json_t *choice_schema(const Option *row)
{
    g_auto(GStrv) choices = option_choices(row);
    json_t *names = json_array();
    g_autoptr(GString) pattern = g_string_new("^(");
    for (char **choice = choices; *choice; choice++) {
        json_array_append_new(names, json_string(*choice));
        json_t *number = json_loads(*choice, JSON_DECODE_ANY, NULL);
        if (number)
            json_array_append_new(names, number);
        for (const char *c = *choice; *c; c++) {
            if (g_ascii_isalpha(*c))
                g_string_append_printf(pattern, "[%c%c]", g_ascii_toupper(*c), g_ascii_tolower(*c));
            else
                g_string_append_printf(pattern, g_ascii_isdigit(*c) ? "%c" : "[%c]", *c);
        }
        g_string_append(pattern, choice[1] ? "|" : ")$");
    }
    return json_pack("{s:[{s:o}, {s:[ss], s:s}]}", "anyOf", "enum", names, "type", "string", "null", "pattern",
                     pattern->str);
}

static json_t *number_schema(const Option *row)
{
    bool whole = row->type == OPTION_INTEGER;
    json_t *schema =
        json_pack("{s:[sss], s:s}", "type", whole ? "integer" : "number", "string", "null", "pattern", "^ *[-+.0-9]");
    if (row->max > row->min) {
        json_t *range = whole
                            ? json_pack("{s:I, s:I}", "minimum", (json_int_t)row->min, "maximum", (json_int_t)row->max)
                            : json_pack("{s:f, s:f}", "minimum", row->min, "maximum", row->max);
        if (row->takes_zero)
            range = json_pack("{s:{s:i}, s:o}", "if", "const", 0, "else", range);
        json_object_update_new(schema, range);
    }
    return schema;
}

static void add_rows(json_t *section, const OptionGroup *group);

/* A mapping here has one key that says where the secret is, or the two keys of a reference. */
static json_t *referable_secret_schema(void)
{
    return json_pack("{s:[ssss], s:{s:[ssss]}, s:{s:[s]}, s:{s:[s], s:i}, s:{s:{s:[ss]}, s:i}}", "type", "string",
                     "number", "object", "null", "propertyNames", "enum", "file", "env", "secret", "key", "if",
                     "required", "secret", "then", "required", "key", "maxProperties", 2, "else", "propertyNames",
                     "enum", "file", "env", "maxProperties", 1);
}

static json_t *value_schema(const Option *row)
{
    if (row->takes_reference)
        return referable_secret_schema();
    if (row->secret)
        return json_pack("{s:[ssss], s:{s:[ss]}, s:i}", "type", "string", "number", "object", "null", "propertyNames",
                         "enum", "file", "env", "maxProperties", 1);
    switch (row->type) {
    case OPTION_STRING:
    case OPTION_PATH:
        return json_pack("{s:[ssss]}", "type", "string", "number", "boolean", "null");
    case OPTION_FLAG:
        return json_pack("{s:[sss]}", "type", "boolean", "string", "null");
    case OPTION_CHOICE:
        return choice_schema(row);
    case OPTION_INTEGER:
    case OPTION_NUMBER:
    case OPTION_DURATION:
        return number_schema(row);
    case OPTION_TREE:
        return json_pack("{s:[ss]}", "type", "object", "null");
    case OPTION_PAIRS:
        return json_pack("{s:[ssss]}", "type", "object", "array", "string", "null");
    case OPTION_RECORDS: {
        json_t *record = section_schema();
        add_rows(record, row->fields);
        return json_pack("{s:[sss], s:o}", "type", "array", "object", "null", "items", record);
    }
    default:
        return json_pack("{s:[ssss]}", "type", "array", "string", "number", "null");
    }
}

static void add_row(json_t *section, const Option *row, const char *key)
{
    g_auto(GStrv) path = g_strsplit(key, ".", -1);
    char **name = path;
    for (; name[1]; name++) {
        json_t *properties = json_object_get(section, "properties");
        if (!json_object_get(properties, *name))
            json_object_set_new(properties, *name, section_schema());
        section = json_object_get(properties, *name);
    }
    json_t *schema = json_pack("{s:s*, s:s*}", "description", row->help, "default", row->fallback);
    json_object_update_new(schema, value_schema(row));
    if (key == row->alias)
        json_object_set_new(schema, "$comment", json_sprintf("The same as %s", row->key));
    json_object_set_new(json_object_get(section, "properties"), *name, schema);
}

static void add_rows(json_t *section, const OptionGroup *group)
{
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        if (row->key)
            add_row(section, row, row->key);
        if (row->alias)
            add_row(section, row, row->alias);
    }
}

json_t *config_export_schema(const OptionGroup *const *groups)
{
    json_t *schema = json_pack("{s:s, s:s, s:{s:b}}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                               "mr3ctl configuration", "patternProperties", "^x-", true);
    json_object_update_new(schema, section_schema());
    for (; *groups; groups++)
        add_rows(schema, *groups);
    return schema;
}
