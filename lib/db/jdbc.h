/* The parts from which each dialect builds its reader of JDBC URLs. A URL is read as the vendor's own driver reads it.
 * An option that we cannot follow is ignored, unless that would reach another server or weaken the connection. */
#pragma once

#include "db/dialect.h"

/* A URL that is being read. */
typedef struct {
    const char *scheme; /* as it was written */
    DbAddress *address;
    GHashTable *options; /* the keys are in lower case, so that no spelling of a TLS option is overlooked */
    GError *fault;       /* the first option with a bad value, which is reported once the whole URL is read */
} DbJdbcUrl;

typedef struct DbJdbcSyntax {

    bool has_instances; /* a server may be written HOST\INSTANCE */
    /* Fills the address from `rest`, which follows "jdbc:SCHEME:" and may be overwritten. The caller reads the user,
     * the password and the other options that all drivers share. */
    bool (*read)(DbJdbcUrl *url, char *rest, GError **error);
} DbJdbcSyntax;

/* db_address_parse, once the dialect is known. */
MUST_CHECK DbAddress *db_jdbc_read(const DbDialect *dialect, const char *scheme, char *rest, GError **error);

/* ---- Servers */

/* Adds HOST or HOST:PORT. An empty host is localhost. */
MUST_CHECK bool db_jdbc_add_server(DbAddress *address, const char *server, GError **error);

/* The same from its two parts. `port` may be NULL, and an IPv6 address needs no brackets. */
MUST_CHECK bool db_jdbc_add_host(DbAddress *address, const char *host, const char *port, GError **error);

/* ---- The common form, //SERVER,SERVER/DATABASE?KEY=VALUE&KEY=VALUE */

typedef struct {
    bool has_escapes;      /* the driver decodes %XX and + */
    bool may_omit_servers; /* the URL may start with the database */
    bool (*add_server)(DbAddress *address, const char *server, GError **error);
} DbJdbcPathForm;

MUST_CHECK bool db_jdbc_read_path(DbJdbcUrl *url, char *rest, DbJdbcPathForm form, GError **error);

/* ---- Options */

enum { DB_JDBC_UNSET = -1 };

/* Takes over `value`. */
void db_jdbc_set(DbJdbcUrl *url, const char *key, size_t key_length, char *value);

/* NULL when it is not set. */
const char *db_jdbc_get(const DbJdbcUrl *url, const char *key);

/* The index of the value among `choices`, which have | between them, or DB_JDBC_UNSET. Any other value is a fault. */
int db_jdbc_get_choice(DbJdbcUrl *url, const char *key, const char *choices);

/* These return 1, 0 or DB_JDBC_UNSET. The second reads the option `encrypt`, which has spellings of its own. */
int db_jdbc_get_flag(DbJdbcUrl *url, const char *key);
int db_jdbc_get_encrypt(DbJdbcUrl *url);

/* Sets the address's connect_seconds, if the option holds a number. */
void db_jdbc_read_timeout(DbJdbcUrl *url, const char *key, unsigned units_per_second);

/* Makes it a fault to set any of `keys`, which have | between them. */
void db_jdbc_refuse(DbJdbcUrl *url, const char *keys, const char *advice);

/* Whether a value runs on into another option, because the URL has the wrong separator there. A TLS option would then
 * go unseen, or a password would be shown as part of a name. */
bool db_jdbc_hides_option(const char *value);
