#include "odbc/client/client.h"

char *odbc_find_own_driver(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    static const char *const places[] = { DRIVER_NAME, "../lib/" DRIVER_NAME };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    error_set(error, ERROR_USAGE, "the ODBC driver %s is neither in %s nor in %s/../lib; install it with the program",
              DRIVER_NAME, folder, folder);
    return NULL;
}

void odbc_append_attribute(GString *connection_string, const char *key, const char *value)
{
    if (!value)
        return;
    if (connection_string->len && connection_string->str[connection_string->len - 1] != ';')
        g_string_append_c(connection_string, ';');
    /* Some drivers take braces off only a few of their keys, so plain values go without. */
    if (!strpbrk(value, ";{}= \t\r\n")) {
        g_string_append_printf(connection_string, "%s=%s;", key, value);
        return;
    }
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, "}", "}}", 0);
    g_string_append_printf(connection_string, "%s={%s};", key, escaped->str);
}
