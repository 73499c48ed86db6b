#include "base/error.h"

#include <errno.h>

GQuark error_domain(void)
{
    return g_quark_from_static_string("mr3ctl");
}

void error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(MR3_ERROR, (int)code, format, arguments));
    va_end(arguments);
}

void error_set_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(error, cause == ENOENT ? ERROR_NOT_FOUND : ERROR_FAILED, "%s: %s", action, g_strerror(cause));
}

bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, MR3_ERROR, (int)code);
}

int error_exit_status(const GError *error)
{
    if (error_is(error, ERROR_USAGE))
        return 2;
    if (error_is(error, ERROR_CONNECT) || error_is(error, ERROR_LOGIN))
        return 3;
    if (error_is(error, ERROR_UNDECIDED))
        return 4;
    if (error_is(error, ERROR_INTERRUPTED))
        return 130;
    return 1;
}
