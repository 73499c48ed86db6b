#include "base/backoff.h"

#include <math.h>

#include "base/interrupt.h"

bool backoff_is_worthwhile(const GError *cause)
{
    return error_is(cause, ERROR_CONNECT) || error_is(cause, ERROR_LOST) || error_is(cause, ERROR_TIMEOUT);
}

double backoff_next(Backoff *backoff)
{
    double pause = fmin(backoff->first * pow(backoff->growth, backoff->pauses), backoff->longest);
    if (backoff->pauses < INT_MAX)
        backoff->pauses++;
    return backoff->jitter ? g_random_double_range(pause / 2, pause) : pause;
}

bool backoff_sleep(Backoff *backoff, GError **error)
{
    return interrupt_sleep(backoff_next(backoff), error);
}
