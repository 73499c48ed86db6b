/* Why SQL Server refused a login. Its words may be in any language, and the drivers disagree on the SQLSTATE, but the
 * numbers of its errors are fixed. */
#include "base/interrupt.h"
#include "db/mssql/mssql.h"
#include "net/net.h"

enum {
    CANNOT_OPEN_DATABASE = 4060,
    AZURE_FIREWALL = 40615,
    FREETDS_CONNECTION_FAILED = 20002,
    MICROSOFT_NO_ENCRYPTION = 20,
};

/* Trying later, or the other server, may help. */
static const int temporary[] = {
    922,   927,                 /* The database is being recovered or restored. */
    952,   954,   955,          /* It is changing state, is a mirror, or lacks a quorum. */
    976,   978,   983,          /* Its availability replica takes no connections. */
    6005,                       /* The server is shutting down. */
    17142, 17187, 17809,        /* It is paused, not ready, or full. */
    18401, 18461,               /* It is running upgrade scripts, or is in single-user mode. */
    4221,  10928, 10929,        /* Azure: a replica is not ready, or a limit is reached. */
    40197, 40501, 40613, 49918, /* Azure: the service is moving, busy or paused. */
};

static const int wrong_login[] = {
    18452, 18456, 40607,        /* The name or the password is wrong. */
    18463, 18464, 18465, 18466, /* The password does not meet the policy. */
    18470, 18486, 18487, 18488, /* The account is disabled or locked, or its password has expired. */
    17892,                      /* A logon trigger refused it. */
};

static bool has_any(const GArray *numbers, const int *wanted, size_t count)
{
    for (guint i = 0; i < numbers->len; i++) {
        for (size_t j = 0; j < count; j++) {
            if (g_array_index(numbers, int, i) == wanted[j])
                return true;
        }
    }
    return false;
}

static bool has(const GArray *numbers, int wanted)
{
    return has_any(numbers, &wanted, 1);
}

bool db_mssql_refusal_lacks_cause(const GArray *numbers)
{
    for (guint i = 0; i < numbers->len; i++) {
        int number = g_array_index(numbers, int, i);
        if (number != 0 && number != FREETDS_CONNECTION_FAILED)
            return false;
    }
    return has(numbers, FREETDS_CONNECTION_FAILED);
}

bool db_mssql_answers_greeting(const DbServer *server, unsigned seconds)
{
    /* A named instance has already answered, in order to tell its port. */
    if (!server->port)
        return true;
    enum { PRELOGIN = 18, REPLY = 4 };
    /* clang-format off */
    static const uint8_t greeting[] = {
        PRELOGIN, 1, 0, 26, 0, 0, 0, 0,       /* The last packet of a message, and its length. */
        0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, /* Where the two values are. */
        9, 0, 0, 0, 0, 0,                     /* The client's version. */
        1,                                    /* Encryption is wanted. */
    };
    /* clang-format on */
    NetWait wait = net_wait(seconds, interrupt_descriptor());
    g_autoptr(NetTransport) transport =
        net_open(&(NetSettings){ .host = server->host, .port = (int)server->port }, wait, NULL);
    if (!transport || !transport->send(transport, greeting, sizeof greeting, wait, NULL))
        return false;
    uint8_t kind;
    return transport->read(transport, &kind, 1, wait, NULL) == 1 && kind == REPLY;
}

static bool failed_at_tls(const GArray *numbers, const char *message)
{
    /* Microsoft's driver has no number for a bad certificate, but passes on OpenSSL's words, which are in English. */
    return db_mssql_refusal_lacks_cause(numbers) || has(numbers, MICROSOFT_NO_ENCRYPTION) ||
           strstr(message, "certificate verify failed");
}

static void add_advice(GError *refusal, const char *advice)
{
    g_autofree char *cause = refusal->message;
    refusal->message = g_strconcat(cause, DB_ADVICE_MARK, advice, NULL);
    refusal->code = ERROR_LOGIN;
}

void db_mssql_classify_refusal(GError *refusal, const GArray *numbers, DbTls tls)
{
    /* After the number of the real cause, the server also sends that of a failed login. So look for causes first. */
    if (has_any(numbers, temporary, G_N_ELEMENTS(temporary)))
        refusal->code = ERROR_CONNECT;
    else if (has(numbers, CANNOT_OPEN_DATABASE))
        refusal->code = ERROR_NOT_FOUND;
    else if (has(numbers, AZURE_FIREWALL))
        add_advice(refusal, "Add this machine's address to the firewall rules of the Azure SQL server");
    else if (has_any(numbers, wrong_login, G_N_ELEMENTS(wrong_login)))
        refusal->code = ERROR_LOGIN;
    else if (tls >= DB_TLS_VERIFY_CA && failed_at_tls(numbers, refusal->message))
        add_advice(refusal, "The server has no TLS, or its certificate is not trusted for this host name. Add the "
                            "certificate to the system's, or with FreeTDS name it with --ca-file; or put "
                            "trustServerCertificate=true in the URL to leave it unchecked");
    else if (tls == DB_TLS_REQUIRE && failed_at_tls(numbers, refusal->message))
        add_advice(refusal, "The URL asks for TLS; see that the server has it, in version 1.2 or later");
}
