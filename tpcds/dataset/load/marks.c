#include "tpcds/dataset/load/marks.h"

#include "base/log.h"
#include "tpcds/dataset/manifest/manifest.h"

#define LAYOUT_FLAT "flat"
#define LAYOUT_PARTITIONED "partitioned"

void dataset_marks_write(GHashTable *properties, const DatasetSpec *spec, const char *location)
{
    g_autofree char *description = dataset_spec_text(spec), *scale = dataset_scale_text(spec->scale);
    catalog_properties_set(properties, CATALOG_PROPERTY_DESCRIPTION, description);
    catalog_properties_set(properties, CATALOG_PROPERTY_SCALE, scale);
    catalog_properties_set(properties, CATALOG_PROPERTY_FORMAT, spec->format->name);
    catalog_properties_set(properties, CATALOG_PROPERTY_COMPRESSION, format_compression_names[spec->compression]);
    catalog_properties_set(properties, CATALOG_PROPERTY_LAYOUT, spec->flat ? LAYOUT_FLAT : LAYOUT_PARTITIONED);
    catalog_properties_set(properties, CATALOG_PROPERTY_TABLE_FORMAT, table_format_names[spec->table_format]);
    catalog_properties_set(properties, CATALOG_PROPERTY_LOCATION, location);
}

void dataset_marks_write_finished(GHashTable *properties, TableSet finished_before)
{
    g_autofree char *text = table_set_encode(finished_before);
    catalog_properties_set(properties, CATALOG_PROPERTY_FINISHED, text);
}

static bool read_spec(GHashTable *properties, DatasetSpec *spec)
{
    const char *scale = g_hash_table_lookup(properties, CATALOG_PROPERTY_SCALE);
    const char *format = g_hash_table_lookup(properties, CATALOG_PROPERTY_FORMAT);
    const char *compression = g_hash_table_lookup(properties, CATALOG_PROPERTY_COMPRESSION);
    const char *layout = g_hash_table_lookup(properties, CATALOG_PROPERTY_LAYOUT);
    if (!scale || !format || !compression || !layout)
        return false;
    spec->scale = g_ascii_strtod(scale, NULL);
    spec->flat = g_str_equal(layout, LAYOUT_FLAT);
    if (!spec->flat && !g_str_equal(layout, LAYOUT_PARTITIONED))
        return false;
    const char *table_format = g_hash_table_lookup(properties, CATALOG_PROPERTY_TABLE_FORMAT);
    return spec->scale > 0 && dataset_spec_set_names(spec, format, compression, table_format);
}

DatasetMarks dataset_marks_read(GHashTable *properties)
{
    DatasetMarks marks = { .description = g_hash_table_lookup(properties, CATALOG_PROPERTY_DESCRIPTION) };
    if (!marks.description)
        return marks;
    catalog_properties_upgrade(properties);
    marks.has_spec = read_spec(properties, &marks.spec);
    marks.location = g_hash_table_lookup(properties, CATALOG_PROPERTY_LOCATION);
    const char *finished = g_hash_table_lookup(properties, CATALOG_PROPERTY_FINISHED);
    if (finished) {
        marks.finished = true;
        marks.finished_before = table_set_decode(finished);
    }
    return marks;
}

bool dataset_marks_match(const DatasetMarks *marks, const DatasetSpec *spec)
{
    return marks->has_spec && dataset_spec_equal(&marks->spec, spec);
}

/* False when the lines are not a manifest's parameters. */
static bool parse_manifest_lines(const GPtrArray *lines, DatasetSpec *spec)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; odbc_cell(lines, i, 0); i++)
        g_string_append(text, odbc_cell(lines, i, 0));
    return manifest_parse_spec(text, "", spec, NULL);
}

bool dataset_marks_check_files(OdbcConnection *connection, const DatasetMarks *marks, GError **error)
{
    /* What the server writes has no manifest. */
    if (marks->has_spec && !marks->spec.format->encoder)
        return true;
    const SqlEngineTables *engine = odbc_engine(connection)->tables;
    if (!engine)
        return true;
    g_autofree char *path = g_strconcat(marks->location, "/" MANIFEST_SPEC_PATH, NULL);
    g_autofree char *sql = engine->read_file_statement(path);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) lines = odbc_query_all(connection, sql, &failure);
    if (error_is(failure, ERROR_FAILED) || (error_is(failure, ERROR_TIMEOUT) && !odbc_is_lost(connection))) {
        log_debug("The server cannot read the manifest in %s: %s", marks->location, failure->message);
        return true;
    }
    if (!lines) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    DatasetSpec present;
    if (!parse_manifest_lines(lines, &present) || dataset_marks_match(marks, &present))
        return true;
    g_autofree char *description = dataset_spec_text(&present);
    return fail(error, ERROR_USAGE,
                "the tables were loaded for one data set (%s), but %s has since been given another (%s); register that "
                "one with `mr3ctl tpcds load --location`, or generate this one again",
                marks->description, marks->location, description);
}
