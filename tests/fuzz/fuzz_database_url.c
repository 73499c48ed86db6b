/* Text as the JDBC URL of a database, and as a password inside one. */
#include "tests/fuzz/fuzz.h"

#include "db/db.h"
#include "db/jdbc.h"

static void parse(const char *start, const char *rest)
{
    g_autofree char *url = g_strconcat(start, rest, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(DbAddress) address = db_address_parse(url, &error);
    g_assert(address ? !error : error_is(error, ERROR_USAGE));
    if (!address)
        return;
    g_assert(address->servers->len > 0 && *address->database);
    for (unsigned i = 0; i < address->servers->len; i++) {
        const DbServer *server = db_address_server(address, i);
        g_assert(*server->host && !strpbrk(server->host, " \n#;=/,()"));
        g_assert(server->port || (address->dialect->url->has_instances && strchr(server->host, '\\')));
    }
    db_address_free(db_address_copy(address));
}

static void carry_password(const char *url, const char *password)
{
    g_autoptr(DbAddress) address = db_address_parse(url, NULL);
    g_assert_nonnull(address);
    g_assert_cmpstr(address->password, ==, password);
    g_assert_cmpint(address->tls, ==, DB_TLS_VERIFY_FULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const starts[] = { "",
                                          "jdbc:postgresql:",
                                          "jdbc:postgresql://h/d?",
                                          "jdbc:mysql://",
                                          "jdbc:mysql:replication://address=(host=",
                                          "jdbc:mysql://h/d?",
                                          "jdbc:mariadb://h/d?",
                                          "jdbc:sqlserver://",
                                          "jdbc:sqlserver://h;database=d;" };
    if (!size)
        return 0;
    g_autofree char *text = g_strndup((const char *)data + 1, size - 1);
    size_t choice = data[0] % (G_N_ELEMENTS(starts) + 2);
    if (choice < G_N_ELEMENTS(starts)) {
        parse(starts[choice], text);
        return 0;
    }
    g_autofree char *escaped = g_uri_escape_string(text, NULL, false);
    g_autoptr(GString) braced = g_string_new(text);
    g_string_replace(braced, "}", "}}", 0);
    g_autofree char *url = choice % 2 ? g_strdup_printf("jdbc:postgresql://h/d?password=%s&ssl", escaped)
                                      : g_strdup_printf("jdbc:sqlserver://h;password={%s};database=d", braced->str);
    carry_password(url, text);
    return 0;
}
