/* What a dialect's client library gives to db.c, and what db.c gives to it. */
#pragma once

#include "db/db.h"

typedef struct DbClient {
    /* Returns the library's own connection, or fails as db_open promises. */
    void *(*open)(const DbAddress *address, const DbServer *server, GError **error);
    /* A statement that each session runs first, and that a printed script therefore starts with. May be NULL. */
    const char *session_setup;
    /* Sets up a new session further. May be NULL. */
    bool (*prepare)(Db *db, const DbAddress *address, GError **error);
    /* A query that gives a row on a replica. NULL when a replica refuses the login instead. */
    const char *read_only_query;
    /* The connection's socket. NULL when the library itself keeps it alive, and keeps to statement_seconds. */
    int (*socket)(void *connection);
    /* Adds the result's rows to `rows`, unless that is NULL. */
    bool (*run)(void *connection, const char *sql, GPtrArray *rows, GError **error);
    /* A password as CREATE USER takes it, hashed so that the server's log cannot show it. May be NULL. */
    char *(*hash_password)(void *connection, const char *user, const char *password);
    void (*close)(void *connection);
} DbClient;

/* Sets the error for a server that wants the password itself on a connection without TLS. */
void db_refuse_cleartext(const char *advice, GError **error);

/* Adds a row of `width` values, all still NULL, for the caller to fill. */
char **db_add_row(GPtrArray *rows, size_t width);

/* The file of the certificates that the system trusts. */
const char *db_system_ca_file(void);
