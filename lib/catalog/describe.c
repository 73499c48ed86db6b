#include "catalog/describe.h"

typedef enum { SECTION_COLUMNS, SECTION_PARTITION_KEYS, SECTION_DETAILS, SECTION_SERDE_PARAMETERS } Section;

/* Hive pads its cells with blanks. Empty when there is no such cell. */
static char *stripped_cell(char **row, guint column)
{
    return g_strstrip(g_strdup(column < g_strv_length(row) ? row[column] : ""));
}

static void set_once(char **field, const char *value)
{
    if (!*field)
        *field = g_strdup(value);
}

/* Spark writes them as [KEY=VALUE, KEY=VALUE]. */
static void parse_spark_properties(const char *text, GHashTable *parameters)
{
    if (!g_str_has_prefix(text, "[") || !g_str_has_suffix(text, "]"))
        return;
    g_autofree char *inside = g_strndup(text + 1, strlen(text) - 2);
    g_auto(GStrv) pairs = g_strsplit(inside, ", ", -1);
    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (equals)
            g_hash_table_insert(parameters, g_strndup(*pair, (size_t)(equals - *pair)), g_strdup(equals + 1));
    }
}

/* Spark escapes the location as a URI, and Hive does not. */
static void set_spark_location(HmsDefinition *definition, const char *text)
{
    g_autofree char *unescaped = g_uri_unescape_string(text, NULL);
    set_once(&definition->location, unescaped ? unescaped : text);
}

static void set_spark_type(HmsDefinition *definition, const char *text)
{
    g_autofree char *table_type = g_strconcat(text, "_TABLE", NULL);
    set_once(&definition->type, g_str_equal(text, "VIEW") ? HMS_VIEW : table_type);
}

/* Hive's headings end in a colon, and Spark's do not. */
static void parse_detail(HmsDefinition *definition, const char *heading, const char *value)
{
    if (g_str_equal(heading, "Location:"))
        set_once(&definition->location, value);
    else if (g_str_equal(heading, "Location"))
        set_spark_location(definition, value);
    else if (g_str_equal(heading, "Table Type:"))
        set_once(&definition->type, value);
    else if (g_str_equal(heading, "Type"))
        set_spark_type(definition, value);
    else if (g_str_equal(heading, "SerDe Library:") || g_str_equal(heading, "Serde Library"))
        set_once(&definition->serde, value);
    else if (g_str_equal(heading, "InputFormat:") || g_str_equal(heading, "InputFormat"))
        set_once(&definition->input_format, value);
    else if (g_str_equal(heading, "Num Buckets:") || g_str_equal(heading, "Num Buckets"))
        definition->buckets = g_ascii_strtoll(value, NULL, 10);
    else if (g_str_equal(heading, "Storage Properties"))
        parse_spark_properties(value, definition->serde_parameters);
}

/* Spark lists the partition keys among the columns too, and last. */
static void remove_keys_from_columns(HmsDefinition *definition)
{
    g_autofree char *keys = g_strconcat(", ", definition->partition_keys->str, NULL);
    if (g_str_has_suffix(definition->columns->str, keys))
        g_string_truncate(definition->columns, definition->columns->len - strlen(keys));
}

HmsDefinition *catalog_describe_parse_table(const GPtrArray *rows)
{
    HmsDefinition *definition = hms_definition_new();
    Section section = SECTION_COLUMNS;
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *heading = stripped_cell(rows->pdata[i], 0);
        g_autofree char *second = stripped_cell(rows->pdata[i], 1);
        g_autofree char *third = stripped_cell(rows->pdata[i], 2);
        if (g_str_equal(heading, "# col_name") || (!*heading && !*second))
            continue;
        if (g_str_equal(heading, "# Partition Information"))
            section = SECTION_PARTITION_KEYS;
        else if (g_str_equal(heading, "Storage Desc Params:"))
            section = SECTION_SERDE_PARAMETERS;
        else if (g_str_has_prefix(heading, "# "))
            section = SECTION_DETAILS;
        else if (section == SECTION_COLUMNS)
            hms_columns_append(definition->columns, heading, second);
        else if (section == SECTION_PARTITION_KEYS)
            hms_columns_append(definition->partition_keys, heading, second);
        else if (section == SECTION_SERDE_PARAMETERS)
            g_hash_table_insert(definition->serde_parameters, g_strdup(second), g_strdup(third));
        else if (!*heading && g_str_equal(second, "numRows"))
            definition->rows = g_ascii_strtoll(third, NULL, 10);
        else
            parse_detail(definition, heading, second);
    }
    remove_keys_from_columns(definition);
    return definition;
}

/* A partition's lines are "partition values:", "KEY VALUE", a "NAME VALUE" for each property, and "serde: CLASS". The
 * table's own properties follow them. */
void catalog_describe_read_plan_line(CatalogPlanReader *reader, const char *line)
{
    g_autofree char *name = g_strstrip(g_strdup(line));
    if (g_str_equal(name, "partition values:")) {
        reader->value_follows = true;
        return;
    }
    char *value = strchrnul(name, ' ');
    if (*value)
        *value++ = '\0';
    if (reader->value_follows) {
        reader->value_follows = false;
        reader->current = g_hash_table_lookup(reader->partitions, value);
        return;
    }
    HmsDefinition *partition = reader->current;
    if (!partition)
        return;
    if (g_str_equal(name, "serde:"))
        reader->current = NULL;
    else if (g_str_equal(name, "location"))
        set_once(&partition->location, value);
    else if (g_str_equal(name, "serialization.lib"))
        set_once(&partition->serde, value);
    else if (g_str_equal(name, "file.inputformat"))
        set_once(&partition->input_format, value);
    else if (g_str_equal(name, "field.delim") || g_str_equal(name, "serialization.null.format"))
        g_hash_table_insert(partition->serde_parameters, g_strdup(name), g_strdup(value));
}
