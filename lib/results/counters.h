/* The counters of a statement's work, under names that are the same for every engine. */
#pragma once

#include <stdbool.h>

#include "wire/driver_attributes.h"

typedef enum { RUN_COUNTER_IN_ITEMS, RUN_COUNTER_IN_BYTES, RUN_COUNTER_IN_SECONDS } RunCounterUnit;

typedef struct {
    const char *key;         /* in files */
    const char *verb, *noun; /* as in "reads 40x the bytes" */
    RunCounterUnit unit;
    double least;    /* a difference below this says nothing of a statement's time */
    bool is_effect;  /* it follows the time whatever the cause is */
    bool is_uniform; /* all engines count it alike */
} RunCounter;

/* Indexed by DriverCounter. */
extern const RunCounter run_counters[DRIVER_COUNTER_COUNT];

/* Such as "1.2 MB", "3.41 s" or "240,485". Free it with g_free. */
char *run_counter_format(RunCounterUnit unit, double amount);
