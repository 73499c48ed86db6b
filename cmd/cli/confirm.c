#include "cmd/cli/confirm.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/interrupt.h"

/* A read would go on after a Ctrl-C that is caught. */
static bool await_answer(GError **error)
{
    struct pollfd waits[] = { { .fd = STDIN_FILENO, .events = POLLIN },
                              { .fd = interrupt_descriptor(), .events = POLLIN } };
    while (poll(waits, G_N_ELEMENTS(waits), -1) < 0 && errno == EINTR)
        continue;
    return interrupt_check(error);
}

bool confirm_or_fail(const char *question, const char *verb, GError **error)
{
    if (!isatty(STDIN_FILENO))
        return fail(error, ERROR_USAGE, "nothing was changed; pass --yes to %s without a question", verb);
    fflush(stdout);
    fprintf(stderr, "%s [y/N] ", question);
    if (!await_answer(error))
        return false;
    char answer[16];
    if (fgets(answer, sizeof answer, stdin)) {
        g_strstrip(answer);
        if (g_ascii_strcasecmp(answer, "y") == 0 || g_ascii_strcasecmp(answer, "yes") == 0)
            return true;
    }
    return fail(error, ERROR_FAILED, "nothing was changed");
}
