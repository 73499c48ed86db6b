#include "db/ddl/types.h"

#include "db/ddl/catalog.h"

/* The types whose names mean the same wherever they exist. A dialect's own list is searched first. */
static const DbTypeSize common_types[] = {
    { .name = "boolean", .family = DB_FAMILY_BOOLEAN, .capacity = 1 },
    { .name = "bit", .family = DB_FAMILY_INTEGER, .capacity = 1 },
    { .name = "tinyint", .family = DB_FAMILY_INTEGER, .capacity = 8 },
    { .name = "smallint", .family = DB_FAMILY_INTEGER, .capacity = 16 },
    { .name = "mediumint", .family = DB_FAMILY_INTEGER, .capacity = 24 },
    { .name = "int", .family = DB_FAMILY_INTEGER, .capacity = 32 },
    { .name = "bigint", .family = DB_FAMILY_INTEGER, .capacity = 64 },
    { .name = "real", .family = DB_FAMILY_REAL, .capacity = 32 },
    { .name = "float", .family = DB_FAMILY_REAL, .capacity = 64 },
    { .name = "float8", .family = DB_FAMILY_REAL, .capacity = 64 },
    { .name = "double", .family = DB_FAMILY_REAL, .capacity = 64 },
    { .name = "char", .family = DB_FAMILY_TEXT },
    { .name = "nchar", .family = DB_FAMILY_TEXT },
    { .name = "varchar", .family = DB_FAMILY_TEXT },
    { .name = "nvarchar", .family = DB_FAMILY_TEXT },
    { .name = "tinytext", .family = DB_FAMILY_TEXT, .capacity = 255 },
    { .name = "text", .family = DB_FAMILY_TEXT },
    { .name = "ntext", .family = DB_FAMILY_TEXT },
    { .name = "mediumtext", .family = DB_FAMILY_TEXT, .capacity = 1 << 24 },
    { .name = "longtext", .family = DB_FAMILY_TEXT },
    { .name = "varbinary", .family = DB_FAMILY_BYTES },
    { .name = "bytea", .family = DB_FAMILY_BYTES },
    { .name = "image", .family = DB_FAMILY_BYTES },
    { .name = "tinyblob", .family = DB_FAMILY_BYTES, .capacity = 255 },
    { .name = "blob", .family = DB_FAMILY_BYTES, .capacity = 1 << 16 },
    { .name = "mediumblob", .family = DB_FAMILY_BYTES, .capacity = 1 << 24 },
    { .name = "longblob", .family = DB_FAMILY_BYTES },
    { .name = "timestamp", .family = DB_FAMILY_TIME, .capacity = 1 },
    { .name = "datetime", .family = DB_FAMILY_TIME, .capacity = 1 },
    { .name = "datetime2", .family = DB_FAMILY_TIME, .capacity = 1 },
    { 0 },
};

/* NULL when the type is not known. */
static const DbTypeSize *find_type(const DbDialect *dialect, const char *type)
{
    g_autofree char *bare_name = g_strndup(type, strcspn(type, "( "));
    for (const DbTypeSize *size = dialect->catalog->types; size && size->name; size++) {
        /* An entry with a capacity must match the whole type: MySQL's float has 32 bits, but its float(53) has 64. */
        if (g_str_equal(size->name, size->capacity ? type : bare_name))
            return size;
    }
    for (const DbTypeSize *size = common_types; size->name; size++) {
        if (g_str_equal(size->name, bare_name))
            return size;
    }
    return NULL;
}

static DbTypeSize measure_type(const DbDialect *dialect, const char *type)
{
    const DbTypeSize *known = find_type(dialect, type);
    if (!known)
        return (DbTypeSize){ .name = type, .family = DB_FAMILY_NONE };
    DbTypeSize size = *known;
    const char *after_name = type + strlen(size.name);
    if (!size.capacity && *after_name == '(')
        size.capacity = g_ascii_strtoll(after_name + 1, NULL, 10);
    if (!size.capacity)
        size.capacity = INT64_MAX;
    return size;
}

DbTypeFit db_type_compare(const DbDialect *dialect, const char *found, const char *wanted)
{
    if (g_str_equal(found, wanted))
        return DB_TYPE_SAME;
    DbTypeSize have = measure_type(dialect, found), need = measure_type(dialect, wanted);
    if (have.family != need.family)
        return DB_TYPE_OTHER;
    return have.capacity < need.capacity ? DB_TYPE_NARROWER : DB_TYPE_WIDER;
}

bool db_type_is_text(const char *type)
{
    return strstr(type, "char") || strstr(type, "text");
}
