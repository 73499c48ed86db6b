#include "catalog/table_format.h"

const char *const table_format_names[] = {
    [TABLE_FORMAT_EXTERNAL] = "external", [TABLE_FORMAT_ICEBERG] = "iceberg", [TABLE_FORMAT_ACID] = "acid", NULL
};

static const TableFormatTraits traits[] = {
    [TABLE_FORMAT_EXTERNAL] = { 0 },
    [TABLE_FORMAT_ICEBERG] = { .file_formats = (const Format *const[]){ &format_orc, &format_parquet, NULL },
                               .has_metadata = true },
    [TABLE_FORMAT_ACID] = { .file_formats = (const Format *const[]){ &format_orc, NULL }, .is_transactional = true },
};

const TableFormatTraits *table_format_traits(TableFormat format)
{
    return &traits[format];
}

bool table_format_find(const char *name, TableFormat *format)
{
    for (int i = 0; table_format_names[i]; i++) {
        if (g_str_equal(table_format_names[i], name)) {
            *format = (TableFormat)i;
            return true;
        }
    }
    return false;
}

bool table_format_check(TableFormat table_format, const Format *format, GError **error)
{
    const Format *const *allowed = traits[table_format].file_formats;
    if (!allowed)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (; *allowed; allowed++) {
        if (*allowed == format)
            return true;
        g_string_append_printf(names, "%s%s", names->len ? " or " : "", (*allowed)->name);
    }
    return fail(error, ERROR_USAGE, "an %s table cannot hold %s files; use --format %s",
                table_format_names[table_format], format->name, names->str);
}
