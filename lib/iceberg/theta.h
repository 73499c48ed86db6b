/* A theta sketch estimates the number of a column's distinct values from the 4,096 smallest of their hashes. The next
 * smallest is called theta. Trino and Spark read such sketches, in the form of the Apache DataSketches library.
 *
 * A sketch depends on the set of its values alone: not on their order, their repeats, or how it was merged. Any number
 * of threads may share one. */
#pragma once

#include "base/error.h"
#include "format/batch.h"
#include "format/vector/int_vector.h"

enum { THETA_KEPT = 4096 };

typedef struct ThetaSketch ThetaSketch;

ThetaSketch *theta_new(void);
void theta_free(ThetaSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThetaSketch, theta_free)

void theta_add_numbers(ThetaSketch *sketch, IntVector numbers, FormatType type);

/* The strings must be padded as those of a batch are. As in DataSketches, an empty string does not count. */
void theta_add_strings(ThetaSketch *sketch, const FormatString *strings, size_t count);

/* It is exact up to THETA_KEPT values, and beyond that has a standard error of 1.6%. */
int64_t theta_estimate(ThetaSketch *sketch);

/* Appends the compact, ordered form, of up to 32 KB. */
void theta_serialize(ThetaSketch *sketch, GString *out);

/* Merges in the sketch that theta_serialize wrote at *cursor, and steps past it. False if the bytes before `end` do not
 * hold one. */
MUST_CHECK bool theta_merge_serialized(ThetaSketch *sketch, const uint8_t **cursor, const uint8_t *end);
