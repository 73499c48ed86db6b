/* How many threads to generate with. */
#pragma once

#include <stdint.h>

/* One for each core, but no more than fit in `memory` bytes, and at least one. */
int threads_fitting(int cores, int64_t memory);

/* The number `asked` for; or if that is 0, as many as fit this process's cores and memory. */
int threads_choose(int64_t asked);
