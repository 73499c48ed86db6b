/* Trying again after a failure, with pauses that grow. Times are in seconds.
 *
 *     Backoff backoff = { .first = 0.1, .longest = 5, .growth = 2 };
 *     while (!connect(&cause) && backoff_is_worthwhile(cause) && backoff_sleep(&backoff, error))
 *         g_clear_error(&cause);
 */
#pragma once

#include "base/error.h"

typedef struct {
    double first, longest;
    double growth; /* what each pause is multiplied by to give the next */
    bool jitter;   /* take up to half off at random, so that callers who failed together do not return together */
    int pauses;    /* how many there have been */
} Backoff;

/* Whether the failure may pass by itself: the server is away, the connection broke, or a deadline passed. */
bool backoff_is_worthwhile(const GError *cause);

/* Returns the length of the next pause, for a caller that does its own sleeping. */
double backoff_next(Backoff *backoff);

/* Sleeps for the next pause, and fails as soon as the process is interrupted. */
MUST_CHECK bool backoff_sleep(Backoff *backoff, GError **error);
