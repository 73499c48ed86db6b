/* A status line with the rate and the time left, fed by any number of threads. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    const char *verb;
    double total; /* of work, in any unit */
    int64_t start;
    atomic_int_least64_t work, bytes;
} Progress;

void progress_start(Progress *progress, const char *verb, double total);
void progress_add(Progress *progress, int64_t work, int64_t bytes);
