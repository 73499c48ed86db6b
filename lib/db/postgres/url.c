/* PostgreSQL's JDBC URLs. */
#include "db/postgres/postgres.h"

static void read_tls(DbJdbcUrl *url, DbAddress *address)
{
    static const DbTls modes[] = { DB_TLS_OFF,     DB_TLS_PREFER,    DB_TLS_PREFER,
                                   DB_TLS_REQUIRE, DB_TLS_VERIFY_CA, DB_TLS_VERIFY_FULL };
    int mode = db_jdbc_get_choice(url, "sslmode", "disable|allow|prefer|require|verify-ca|verify-full");
    bool ssl = db_jdbc_get_choice(url, "ssl", "false|true|") > 0;
    if (mode != DB_JDBC_UNSET)
        address->tls = modes[mode];
    else
        address->tls = ssl ? DB_TLS_VERIFY_FULL : DB_TLS_PREFER;

    enum { TRUSTS_ALL, TRUSTS_SYSTEM };
    int factory = db_jdbc_get_choice(url, "sslfactory",
                                     "org.postgresql.ssl.NonValidatingFactory|org.postgresql.ssl.DefaultJavaSSLFactory|"
                                     "org.postgresql.ssl.LibPQFactory");
    if (factory == TRUSTS_ALL && mode == DB_JDBC_UNSET)
        address->tls = MIN(address->tls, DB_TLS_REQUIRE);
    db_address_set(&address->ca_file, factory == TRUSTS_SYSTEM ? db_system_ca_file() : db_jdbc_get(url, "sslrootcert"));
    db_address_set(&address->certificate_file, db_jdbc_get(url, "sslcert"));
    db_address_set(&address->key_file, db_jdbc_get(url, "sslkey"));
    db_address_set(&address->key_password, db_jdbc_get(url, "sslpassword"));
}

static bool read_url(DbJdbcUrl *url, char *rest, GError **error)
{
    DbJdbcPathForm form = { .has_escapes = true, .may_omit_servers = true, .add_server = db_jdbc_add_server };
    if (!db_jdbc_read_path(url, rest, form, error))
        return false;
    DbAddress *address = url->address;
    read_tls(url, address);
    db_address_set(&address->search_path, db_jdbc_get(url, "currentSchema"));
    db_address_set(&address->server_options, db_jdbc_get(url, "options"));
    address->binds_channel = db_jdbc_get_choice(url, "channelBinding", "require|prefer|disable") == 0;
    db_jdbc_get_choice(url, "gssEncMode", "disable|allow|prefer"); /* Any other value is a fault. */
    db_jdbc_refuse(url, "requireAuth", "channelBinding=require demands SCRAM over TLS");
    db_jdbc_read_timeout(url, "connectTimeout", 1);
    return true;
}

const DbJdbcSyntax db_postgres_url = {
    .read = read_url,
};
