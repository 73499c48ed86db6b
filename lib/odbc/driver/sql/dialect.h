/* How the servers of one protocol spell SQL, as far as the driver has to read or write it. */
#pragma once

#include "hive/sql/text.h"
#include "wire/result.h"

/* One of ODBC's scalar functions that the servers lack, or define differently. */
typedef struct {
    const char *name;
    unsigned arguments;
    /* Each $ stands for the next argument. An argument may hold a parameter marker, so none can be repeated or moved.
     */
    const char *text;
} DriverFunction;

typedef struct {
    const SqlSyntax *syntax; /* where strings and comments end */

    /* For SQLGetInfo. */
    const char *name_quote;
    const char *schema_term;
    const char *keywords; /* the reserved words beyond ODBC's own, with commas between them */

    bool has_catalogs;                 /* a schema lies in a catalog, of which a server has several */
    bool has_escape_clause;            /* LIKE takes ESCAPE, and has no escape character without it */
    bool has_time_literals;            /* a time is written as TIME '...', since a CAST would round its fraction */
    unsigned lacking_string_functions; /* the bits of SQL_STRING_FUNCTIONS for those that cannot be translated */

    /* WIRE_TIME is left out where the servers have no such type, and so is any whose columns name their own. */
    const char *type_names[WIRE_TYPE_COUNT];
    WireColumn (*parse_type)(const char *name); /* NULL when `type_names` is enough to tell a type by its name */

    /* Appends UTF-8, which may hold NULs, as a literal that no content can break out of. */
    void (*append_string)(GString *sql, const GString *text);
    const char *binary_prefix, *binary_suffix; /* around a binary literal's hexadecimal digits */

    /* It ends in one without a name. Any other function in {fn ...} goes to the server under its own name. */
    const DriverFunction *functions;

    const char *current_database_query; /* for a protocol without `current_name` */
} DriverDialect;

typedef struct {
    const char *name;
    const char *prefix, *suffix; /* around a literal; NULL when it is written bare */
} DriverTypeSpelling;

DriverTypeSpelling driver_dialect_spell_type(const DriverDialect *dialect, WireType type);

/* The type with a name such as "decimal(7,2)". One that is not known is a string. */
WireType driver_dialect_find_type(const DriverDialect *dialect, const char *name);
