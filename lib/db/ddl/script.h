/* SQL in one dialect, gathered before any of it runs. Each `const char *` that is returned here is pooled. */
#pragma once

#include "db/ddl/structure.h"

typedef struct {
    const DbDialect *dialect;
    GPtrArray *statements;
    const char *home;    /* the schema in which tables are created; NULL for the login's default */
    const char *altered; /* the table of the last statement, when that is an ALTER TABLE that can take more changes */
} DbScript;

DbScript *db_script_new(const DbDialect *dialect);
void db_script_free(DbScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbScript, db_script_free)

void db_script_add(DbScript *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Does nothing when `statement` is NULL, as many of a dialect's are. */
void db_script_add_optional(DbScript *script, const char *statement);

void db_script_add_all(DbScript *script, const DbScript *other);

/* Adds statements of our own; sql/upgrade/3.0.0.sql gives the conventions. */
void db_script_add_text(DbScript *script, const char *text);

/* The same for a built-in file, if there is one. */
void db_script_add_file(DbScript *script, const char *path);

/* The statements as the dialect's command-line client takes them. Free the result with g_free. */
char *db_script_format(const DbScript *script);

/* The same for a few statements that the user is advised to run, with no line end after the last. */
const char *db_script_format_repair(const DbScript *script);

MUST_CHECK bool db_script_run(const DbScript *script, Db *db, GError **error);

/* A name, a text, and a list of names with commas between, each quoted for SQL. */
const char *db_sql_name(const DbDialect *dialect, const char *name);
const char *db_sql_text(const DbDialect *dialect, const char *text);
const char *db_sql_names(const DbDialect *dialect, const char *list);

/* Turns the double quotes in our own SQL into the dialect's. */
const char *db_sql_requote(const DbDialect *dialect, const char *sql);
