#include "db/address.h"

#include "db/dialect.h"
#include "hive/url/url.h"

enum { CONNECT_SECONDS = 10 };

#define AT(field) offsetof(DbAddress, field)
static const size_t string_fields[] = { AT(database),       AT(search_path),      AT(user),     AT(password),
                                        AT(ca_file),        AT(certificate_file), AT(key_file), AT(key_password),
                                        AT(server_options), AT(odbc_driver) };

static void server_clear(void *server)
{
    g_free(((DbServer *)server)->host);
}

DbAddress *db_address_new(void)
{
    DbAddress *address = g_new(DbAddress, 1);
    *address = (DbAddress){ .servers = g_array_new(false, false, sizeof(DbServer)),
                            .connect_seconds = CONNECT_SECONDS,
                            .statement_seconds = DB_STATEMENT_SECONDS };
    g_array_set_clear_func(address->servers, server_clear);
    return address;
}

void db_address_add_server(DbAddress *address, const char *host, unsigned port)
{
    DbServer server = { .host = g_strdup(host), .port = port };
    g_array_append_val(address->servers, server);
}

void db_address_set(char **field, const char *value)
{
    if (!value)
        return;
    char *copy = g_strdup(value);
    g_free(*field);
    *field = copy;
}

DbAddress *db_address_copy(const DbAddress *address)
{
    DbAddress *copy = g_memdup2(address, sizeof *address);
    g_array_ref(copy->servers); /* They never change once the URL is read. */
    for (size_t i = 0; i < G_N_ELEMENTS(string_fields); i++)
        G_STRUCT_MEMBER(char *, copy, string_fields[i]) = g_strdup(G_STRUCT_MEMBER(char *, copy, string_fields[i]));
    return copy;
}

void db_address_free(DbAddress *address)
{
    if (!address)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(string_fields); i++)
        g_free(G_STRUCT_MEMBER(char *, address, string_fields[i]));
    g_array_unref(address->servers);
    g_free(address);
}

char *db_address_list_servers(const DbAddress *address)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < address->servers->len; i++) {
        const DbServer *server = db_address_server(address, i);
        g_autofree char *item = hive_address_format(server->host, (int)server->port);
        g_string_append_printf(list, "%s%s", i ? "," : "", item);
    }
    return g_string_free(list, false);
}

char *db_address_describe(const DbAddress *address)
{
    g_autofree char *servers = db_address_list_servers(address);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s at %s", address->dialect->product, servers);
    g_string_append_printf(text, ", database %s", address->database);
    if (address->user)
        g_string_append_printf(text, ", as user %s", address->user);
    return g_string_free(text, false);
}
