/* Where a database is, and how to log in to it. */
#pragma once

#include "base/error.h"

typedef struct DbDialect DbDialect;

/* From weakest to strongest. Only DB_TLS_OFF and DB_TLS_PREFER can end in plain text. */
typedef enum { DB_TLS_OFF, DB_TLS_PREFER, DB_TLS_REQUIRE, DB_TLS_VERIFY_CA, DB_TLS_VERIFY_FULL } DbTls;

/* The usual limit on one statement, which is longer than any wait for a lock. */
enum { DB_STATEMENT_SECONDS = 15 * 60 };

typedef struct {
    char *host;    /* an IPv6 address has no brackets; SQL Server's may end in \INSTANCE */
    unsigned port; /* 0 for a named instance, whose port is looked up when connecting */
} DbServer;

/* The strings are owned, and NULL when unset. */
typedef struct {
    const DbDialect *dialect;
    GArray *servers; /* DbServer, in the order in which they are tried; at least one */
    char *database;
    char *search_path; /* PostgreSQL's currentSchema */
    char *user, *password;
    DbTls tls;
    char *ca_file, *certificate_file, *key_file, *key_password;
    char *server_options;  /* PostgreSQL's `options` */
    char *odbc_driver;     /* SQL Server: a name in odbcinst.ini, or a path */
    bool binds_channel;    /* PostgreSQL's channelBinding=require */
    bool fetch_public_key; /* MySQL's allowPublicKeyRetrieval */
    bool create_database;  /* the URL says createDatabaseIfNotExist */
    bool allows_cleartext; /* PostgreSQL may be sent the password itself, even without TLS */
    bool only_reads;       /* of several servers, a read-only one will do when no other answers */
    unsigned connect_seconds;
    unsigned statement_seconds; /* a statement that takes longer breaks the connection; 0 for no limit */
} DbAddress;

/* Reads the JDBC URL of any dialect. Faults are ERROR_USAGE, and never quote a password. */
MUST_CHECK DbAddress *db_address_parse(const char *jdbc_url, GError **error);

/* An address with no server yet. */
DbAddress *db_address_new(void);
void db_address_add_server(DbAddress *address, const char *host, unsigned port);
DbAddress *db_address_copy(const DbAddress *address);
void db_address_free(DbAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbAddress, db_address_free)

static inline const DbServer *db_address_server(const DbAddress *address, unsigned index)
{
    return &g_array_index(address->servers, DbServer, index);
}

/* Such as "a:3306,b:3307". */
char *db_address_list_servers(const DbAddress *address);

/* Replaces one of the address's strings with a copy of `value`, unless that is NULL. */
void db_address_set(char **field, const char *value);

/* Such as "PostgreSQL at host:5432, database hive, as user hive". */
char *db_address_describe(const DbAddress *address);
