/* The narrow and wide entry points of the catalog functions. */
#include "odbc/driver/catalog.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/handles.h"
#include "odbc/driver/text.h"

static SQLRETURN call(SQLHSTMT handle, DriverCatalogFunction function, DriverEncoding encoding,
                      const DriverTextIn *texts)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < DRIVER_CATALOG_MAX_ARGUMENTS; i++) {
        g_ptr_array_add(arguments, driver_text_dup(texts[i].text, texts[i].length, encoding));
        if (texts[i].text && !arguments->pdata[i])
            return driver_report(statement, "22018", "a name is not valid UTF-16");
    }
    return function(statement, (const char *const *)arguments->pdata);
}

/* Defines both forms of a function. NAMED(x) declares a text and its length, and PASS(x) hands them on. */
#define CATALOG(name, function, parameters, ...)                                                                       \
    SQLRETURN name(SQLHSTMT handle, parameters(SQLCHAR))                                                               \
    {                                                                                                                  \
        return call(handle, function, DRIVER_NARROW, (DriverTextIn[DRIVER_CATALOG_MAX_ARGUMENTS]){ __VA_ARGS__ });     \
    }                                                                                                                  \
    SQLRETURN name##W(SQLHSTMT handle, parameters(SQLWCHAR))                                                           \
    {                                                                                                                  \
        return call(handle, function, DRIVER_WIDE, (DriverTextIn[DRIVER_CATALOG_MAX_ARGUMENTS]){ __VA_ARGS__ });       \
    }
#define NAMED(Char, name) Char *name, SQLSMALLINT name##_length /* NOLINT(bugprone-macro-parentheses) */
#define PASS(name)                                                                                                     \
    {                                                                                                                  \
        .text = (name), .length = name##_length                                                                        \
    }
#define UNUSED(name) G_GNUC_UNUSED SQLUSMALLINT name

/* The lists of parameters that the functions have. An object is a table or a procedure. */
#define OBJECT(Char) NAMED(Char, catalog), NAMED(Char, schema), NAMED(Char, object)
#define PASS_OBJECT PASS(catalog), PASS(schema), PASS(object)
#define OBJECT_AND_DETAIL(Char) OBJECT(Char), NAMED(Char, detail)
#define TWO_OBJECTS(Char) OBJECT(Char), NAMED(Char, catalog2), NAMED(Char, schema2), NAMED(Char, object2)
#define OBJECT_AND_FLAGS(Char) OBJECT(Char), UNUSED(first), UNUSED(second)
#define KIND_OBJECT_AND_FLAGS(Char) UNUSED(kind), OBJECT_AND_FLAGS(Char)

CATALOG(SQLTables, driver_catalog_tables, OBJECT_AND_DETAIL, PASS_OBJECT, PASS(detail))
CATALOG(SQLColumns, driver_catalog_columns, OBJECT_AND_DETAIL, PASS_OBJECT, PASS(detail))
CATALOG(SQLPrimaryKeys, driver_catalog_primary_keys, OBJECT, PASS_OBJECT)
CATALOG(SQLForeignKeys, driver_catalog_foreign_keys, TWO_OBJECTS, PASS_OBJECT, PASS(catalog2), PASS(schema2),
        PASS(object2))
CATALOG(SQLStatistics, driver_catalog_statistics, OBJECT_AND_FLAGS, PASS_OBJECT)
CATALOG(SQLSpecialColumns, driver_catalog_special_columns, KIND_OBJECT_AND_FLAGS, PASS_OBJECT)
CATALOG(SQLProcedures, driver_catalog_procedures, OBJECT, PASS_OBJECT)

SQLRETURN SQLGetTypeInfo(SQLHSTMT handle, SQLSMALLINT sql_type)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    return driver_catalog_types(statement, sql_type);
}

SQLRETURN SQLGetTypeInfoW(SQLHSTMT handle, SQLSMALLINT sql_type)
{
    return SQLGetTypeInfo(handle, sql_type);
}
