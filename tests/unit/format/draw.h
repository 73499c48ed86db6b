/* Random columns for the tests of the formats. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Draws noise, runs or rising steps, of any width up to `most_bits` and not negative. */
void draw_numbers(GRand *random, int64_t *numbers, size_t count, int most_bits);
