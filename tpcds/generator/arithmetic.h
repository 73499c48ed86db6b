/* The generator's vector loops. Arrays never overlap unless a comment says so, and have BATCH_PADDING to spare. */
#pragma once

#include "base/cpu.h"
#include "format/column.h"

#define RANDOM_MODULUS 0x7FFFFFFFu

enum { MAX_LINES = 16, PRICE_DRAWS = 8, REFUND_DRAWS = 5 };

/* The product modulo 2^31 - 1, of two numbers from 1 to 2^31 - 2. */
static inline uint32_t random_multiply(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b % RANDOM_MODULUS);
}

/* Division by multiplying, which unlike the divide instruction has a vector form. Exact below 2^31. */
typedef struct {
    uint32_t value, magic, shift;
} Divisor;

static inline Divisor divisor_new(int32_t value)
{
    uint32_t divisor = (uint32_t)value, shift = divisor > 1 ? g_bit_storage(divisor - 1) : 0;
    return (Divisor){ divisor, (uint32_t)(((UINT64_C(1) << (31 + shift)) + divisor - 1) / divisor), shift };
}

/* A sale line's amounts, in cents, in the order in which the catalog and web tables have them. */
typedef enum {
    QUANTITY,
    WHOLESALE_COST,
    LIST_PRICE,
    SALES_PRICE,
    EXT_DISCOUNT,
    EXT_SALES_PRICE,
    EXT_WHOLESALE_COST,
    EXT_LIST_PRICE,
    EXT_TAX,
    COUPON,
    EXT_SHIP_COST,
    NET_PAID,
    NET_PAID_WITH_TAX,
    NET_PAID_WITH_SHIP,
    NET_PAID_WITH_SHIP_AND_TAX,
    NET_PROFIT,
    TAX_PERCENT,
    PRICE_COUNT
} Price;

/* A return's amounts, in the order of every returns table. */
typedef enum {
    RETURN_QUANTITY,
    RETURN_AMOUNT,
    RETURN_TAX,
    RETURN_AMOUNT_WITH_TAX,
    RETURN_FEE,
    RETURN_SHIP_COST,
    REFUNDED_CASH,
    REVERSED_CHARGE,
    ACCOUNT_CREDIT,
    NET_LOSS,
    REFUND_COUNT
} Refund;

typedef int32_t Numbers[BATCH_CAPACITY + BATCH_PADDING];

/* A sale's date comes from two draws: one of five years, then a level among the weights of that year's days.
 * Its key is the two side by side, and dates never fall as keys rise. */
enum { SALE_YEARS = 5, LEAP_YEAR_INDEX = 2, DATE_KEY_SHIFT = 15 };
typedef struct {
    uint32_t year_seed, day_seed;
    Divisor common_total, leap_total;
} DateDraws;

/* A line passes when its draw modulo `range`, plus the lane's addend, is among `limit` numbers from `low` on. */
typedef struct {
    uint32_t seeds[MAX_LINES];
    int lines;
    Divisor range;
    uint32_t limit;
    int32_t low;
    const int32_t *addends; /* NULL for zeros */
} LineTest;

/* A "factor" is the power of the multiplier that belongs to a lane; times a stream's seed it gives the lane's draw. */
typedef struct {
    void (*multiply)(const uint32_t *a, const uint32_t *b, uint32_t *out, size_t count);
    void (*scale)(const uint32_t *factors, uint32_t by, uint32_t *out, size_t count);
    void (*uniform)(const uint32_t *factors, uint32_t seed, Divisor range, int32_t min, int32_t *out, size_t count);
    /* out[i] = min + (first + i) / step % range */
    void (*count)(uint32_t first, Divisor step, Divisor range, int32_t min, int32_t *out, size_t count);
    /* out[i] = a[i] + b[i] */
    void (*add)(const int32_t *a, const int32_t *b, int32_t *out, size_t count);
    /* out[i] = test[i] < limit ? below[i] : otherwise[i] */
    void (*choose)(const int32_t *test, int32_t limit, const int32_t *below, const int32_t *otherwise, int32_t *out,
                   size_t count);
    /* The row of a versioned table that holds each entity on each date. */
    void (*revise)(const int32_t *entities, const int32_t *dates, int32_t rows, int32_t *out, size_t count);
    /* Keeps bit j of masks[i] only where line j passes. */
    void (*keep_lines)(const uint32_t *factors, const LineTest *test, uint32_t *masks, size_t count);
    /* Writes values[i] to out[starts[i]] and the places up to starts[i + 1], which is 1 to MAX_LINES further. */
    void (*repeat)(const int32_t *values, const int32_t *starts, int32_t *out, size_t count);
    /* Sets the nulls of every column; bits[c] is the bit of the mask that column c follows. */
    void (*spread_nulls)(const uint32_t *factors, const uint32_t seeds[2], uint32_t per_10000, uint32_t nullable,
                         const uint8_t *bits, Batch *batch);
    void (*date_keys)(const uint32_t *factors, const DateDraws *draws, int32_t *out, size_t count);
    /* Lists the indexes of the values from `low` up to but not including `high`, and returns how many there are. */
    size_t (*select_between)(const int32_t *values, int32_t low, int32_t high, int32_t *out, size_t count);
    void (*price_sales)(const uint32_t *factors, const uint32_t seeds[PRICE_DRAWS], Divisor markups, Numbers *prices,
                        size_t count);
    void (*price_returns)(const uint32_t *factors, const uint32_t seeds[REFUND_DRAWS], Numbers *prices,
                          Numbers *refunds, size_t count);
} Arithmetic;

KERNEL_DECLARE(Arithmetic, arithmetic);
