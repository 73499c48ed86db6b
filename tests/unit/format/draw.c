#include "tests/unit/format/draw.h"

static uint64_t draw_bits(GRand *random, int bits)
{
    return ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> (64 - bits);
}

void draw_numbers(GRand *random, int64_t *numbers, size_t count, int most_bits)
{
    int bits = g_rand_int_range(random, 1, most_bits + 1), spread = g_rand_int_range(random, 1, bits + 1);
    int run = 1 << 2 * g_rand_int_range(random, 0, 6), shape = g_rand_int_range(random, 0, 4);
    uint64_t base = draw_bits(random, bits), value = base;
    for (size_t i = 0; i < count; i++) {
        if (shape == 0 || (shape == 1 && g_rand_int_range(random, 0, run) == 0))
            value = base ^ draw_bits(random, spread);
        else if (shape > 1)
            value += shape == 2 ? (uint64_t)run : draw_bits(random, MAX(1, spread - 12));
        numbers[i] = (int64_t)(value & UINT64_MAX >> (64 - most_bits));
    }
}
