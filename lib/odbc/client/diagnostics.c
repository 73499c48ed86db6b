/* Turning a driver's messages into text that is safe to show. */
#include "base/log.h"
#include "base/secret.h"
#include "base/text.h"
#include "odbc/client/internal.h"

enum { MAX_MESSAGE = 8192 };
static const SQLSMALLINT max_records = 8;

char *odbc_mask_secrets(const OdbcConnection *connection, const char *statement, const char *text)
{
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < connection->secrets->len; i++)
        g_ptr_array_add(secrets, g_strdup(connection->secrets->pdata[i]));
    if (statement)
        secret_collect(secrets, statement);
    return secret_mask(text, secrets);
}

char *odbc_diagnostics(const OdbcConnection *connection, SQLSMALLINT type, SQLHANDLE handle, char state[static 6])
{
    GString *messages = g_string_new(NULL);
    char record_state[6], message[MAX_MESSAGE];
    SQLINTEGER native;
    SQLSMALLINT length;
    *state = '\0';
    for (SQLSMALLINT record = 1; record <= max_records; record++) {
        if (!SQL_SUCCEEDED(SQLGetDiagRec(type, handle, record, (SQLCHAR *)record_state, &native, (SQLCHAR *)message,
                                         sizeof message, &length)))
            break;
        if (record == 1)
            g_strlcpy(state, record_state, 6);
        /* Each layer that a message passes through puts its [name] in front. */
        char *text = message;
        while (*text == '[' && strchr(text, ']'))
            text = strchr(text, ']') + 1;
        g_autofree char *masked = odbc_mask_secrets(connection, connection->statement, g_strstrip(text));
        /* A server quotes data in its messages, and that must not steer the terminal. */
        g_autofree char *valid = text_replace_controls(masked, ' ', "\n\t");
        /* Our driver's later records are the server's stack trace. */
        if (record > 1 && connection->own_driver)
            log_debug("%s", valid);
        else
            g_string_append_printf(messages, "%s%s", messages->len ? "\n" : "", valid);
    }
    if (!messages->len)
        g_string_append(messages, "the ODBC driver failed and gave no reason");
    return g_string_free(messages, false);
}
