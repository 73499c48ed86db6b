/* Which lines of a ticket are rows of a table. Each test runs across tickets, one line at a time. */
#include "tpcds/generator/sales.h"

#define BITS_2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define BITS_4(n) BITS_2(n), BITS_2((n) + 1), BITS_2((n) + 1), BITS_2((n) + 2)
#define BITS_6(n) BITS_4(n), BITS_4((n) + 1), BITS_4((n) + 1), BITS_4((n) + 2)
const uint8_t bits_in_byte[256] = { BITS_6(0), BITS_6(1), BITS_6(1), BITS_6(2) };

/* A lane has `stride` positions in the stream, of which the test takes the first. */
static void keep_lines(Lanes *lanes, int stride, Stream stream, LineTest test, uint32_t *masks)
{
    lanes_seeds(lanes, stream, stream.budget, test.seeds, test.lines);
    lanes->workspace->arithmetic->keep_lines(lanes_factors(lanes, stream.budget * stride), &test, masks, lanes->count);
}

void keep_undated(Lanes *lanes, const NullRule *rule, int stride, int positions, uint32_t *masks)
{
    /* The date is bit 0 of a mask that is the second draw plus one, so it is NULL when that draw is even. */
    LineTest has_nulls = { .lines = rule->never & 1 ? 0 : positions, divisor_new(10000), rule->per_10000 };
    keep_lines(lanes, stride, rule->stream, has_nulls, masks);
    keep_lines(lanes, stride, later(rule->stream, 1), (LineTest){ .lines = has_nulls.lines, divisor_new(2), 1 }, masks);
}

/* The positions that each ticket's rows take in the table's own streams. Sets *most to how many any ticket needs. */
static uint32_t *find_positions(const Choice *choice, Lanes *tickets, const TableDefinition *table, int *most)
{
    uint32_t *positions = (uint32_t *)lanes_array(tickets), any = 0;
    for (size_t i = 0; i < choice->count; i++)
        any |= positions[i] = table->returns ? (1u << count_lines(choice->masks[i])) - 1 : choice->masks[i];
    *most = (int)g_bit_storage(any);
    return positions;
}

/* Gives bit n of `packed` the place of the nth set bit of `places`. */
static uint32_t deposit(uint32_t packed, uint32_t places)
{
    uint32_t result = 0;
    for (; packed; packed >>= 1, places &= places - 1)
        result |= packed & 1 ? places & -places : 0;
    return result;
}

static const uint32_t *find_undated(const Choice *choice, Lanes *tickets, const TableDefinition *table)
{
    int positions;
    uint32_t *undated = find_positions(choice, tickets, table, &positions);
    keep_undated(tickets, &table->nulls, table->channel->max_lines, positions, undated);
    for (size_t i = 0; table->returns && i < choice->count; i++)
        undated[i] = deposit(undated[i], choice->masks[i]);
    return undated;
}

void choice_find_lines(Choice *choice, Lanes *tickets, const TableDefinition *table, LineFilter filter)
{
    const Channel *channel = table->channel;
    const int32_t *lines = draw_uniform(tickets, channel->line_count, channel->min_lines, channel->max_lines);
    for (size_t i = 0; i < choice->count; i++)
        choice->masks[i] = (1u << lines[i]) - 1;
    if (table->returns) {
        LineTest returned = { .lines = channel->max_lines, divisor_new(100), RETURN_PERCENT };
        keep_lines(tickets, channel->max_lines, channel->returned, returned, choice->masks);
        memcpy(choice->returned, choice->masks, choice->count * sizeof *choice->masks);
    }
    if (filter == ALL_LINES)
        return;
    const uint32_t *undated = find_undated(choice, tickets, table);
    for (size_t i = 0; i < choice->count; i++)
        choice->masks[i] &= filter == UNDATED_LINES ? undated[i] : ~undated[i];
}

void choice_keep_timely(Choice *choice, Lanes *tickets, const TableDefinition *table, const int32_t *sale_dates,
                        int32_t first_date, int32_t days)
{
    const Channel *channel = table->channel;
    LineTest test = {
        .range = divisor_new(channel->max_return_delay - channel->min_return_delay + 1),
        .limit = (uint32_t)(days + channel->max_ship_delay - channel->min_ship_delay),
        .low = first_date - channel->max_ship_delay - channel->min_return_delay,
        .addends = sale_dates,
    };
    uint32_t *timely = find_positions(choice, tickets, table, &test.lines);
    keep_lines(tickets, channel->max_lines, channel->return_delay, test, timely);
    for (size_t i = 0; i < choice->count; i++)
        choice->masks[i] &= -(uint32_t)(timely[i] != 0);
}

bool choice_move(const Choice *from, size_t *next, Choice *to, size_t *rows)
{
    size_t i = *next, count = to->count, total = *rows;
    for (; i < from->count && total + MAX_LINES <= BATCH_CAPACITY; i++) {
        to->tickets[count] = from->tickets[i];
        to->masks[count] = from->masks[i];
        to->returned[count] = from->returned[i];
        count += from->masks[i] != 0;
        total += count_lines(from->masks[i]);
    }
    *next = i;
    *rows = total;
    to->count = count;
    return i == from->count;
}
