/* Finds each date's tickets by drawing nothing but dates, and sorts them into buckets. */
#include "tpcds/generator/index.h"

#include "base/pool.h"

/* Tickets are scanned in segments, each with its own buckets. That gives threads their tasks, keeps the sort in the
 * cache, and lets 32 bits hold an entry: the ticket's offset in the segment, then for a return its line and its number
 * among the ticket's returns. */
enum { SEGMENT_TICKETS = 1 << 18, LINE_BITS = 4, LINE_MASK = (1 << LINE_BITS) - 1, OFFSET_SHIFT = 2 * LINE_BITS };

typedef struct {
    uint32_t *starts; /* of each day's entries, and one more */
    uint32_t *entries;
} Segment;

struct TpcdsIndex {
    const Tpcds *tpcds;
    const TableDefinition *table;
    const Ledger *ledger;
    int32_t first_date, days;
    int64_t first_ticket, end_ticket; /* no ticket outside them has a row in the window */
    size_t segment_count;
    Segment *segments;
};

typedef struct {
    uint32_t entry;
    int32_t day;
} Finding;

typedef struct {
    Fill fill;
    Choice near, chosen;
    size_t chosen_rows;
    int64_t first_ticket; /* of the segment in hand */
    GArray *findings;
} Scanner;

typedef struct {
    TpcdsIndex *index;
    Scanner **scanners;
    int32_t low_key, high_key; /* the sales whose rows may fall in the window */
} Scan;

static Finding *reserve_findings(Scanner *scanner, size_t count)
{
    guint before = scanner->findings->len;
    g_array_set_size(scanner->findings, before + (guint)count);
    return &g_array_index(scanner->findings, Finding, before);
}

static void date_chosen_returns(const TpcdsIndex *index, Scanner *scanner)
{
    if (scanner->chosen.count == 0)
        return;
    Sales sales;
    workspace_reset(&scanner->fill.workspace);
    sales_open(&sales, &scanner->fill, index->table, &scanner->chosen);
    int32_t *dates = sales_return_dates(&sales), *undated = lanes_constant(&sales.returns, 1);
    keep_undated(&sales.returns, &index->table->nulls, 1, 1, (uint32_t *)undated);
    dates = lanes_choose(&sales.returns, undated, 1, dates, lanes_constant(&sales.returns, 0));
    int32_t *offsets = lanes_array(&sales.tickets), *inside = lanes_array(&sales.lines);
    for (size_t i = 0; i < scanner->chosen.count; i++)
        offsets[i] = (int32_t)(scanner->chosen.tickets[i] - scanner->first_ticket);
    offsets = per_line(&sales, offsets);

    size_t count = scanner->fill.workspace.arithmetic->select_between(
        dates, index->first_date, index->first_date + index->days, inside, sales.lines.count);
    Finding *findings = reserve_findings(scanner, count);
    for (size_t i = 0; i < count; i++) {
        int32_t row = inside[i];
        int32_t entry = offsets[row] << OFFSET_SHIFT | sales.line_numbers[row] << LINE_BITS | sales.return_numbers[row];
        findings[i] = (Finding){ (uint32_t)entry, dates[row] - index->first_date };
    }
    scanner->chosen.count = scanner->chosen_rows = 0;
}

static void choose_near_returns(const TpcdsIndex *index, Scanner *scanner)
{
    if (scanner->near.count == 0)
        return;
    Lanes tickets;
    workspace_reset(&scanner->fill.workspace);
    lanes_at(&tickets, &scanner->fill.workspace, scanner->near.tickets, scanner->near.count);
    choice_find_lines(&scanner->near, &tickets, index->table, ALL_LINES);
    const int32_t *sold = date_tickets(&scanner->near, &tickets, index->table->channel, index->ledger);
    choice_keep_timely(&scanner->near, &tickets, index->table, sold, index->first_date, index->days);
    for (size_t next = 0; !choice_move(&scanner->near, &next, &scanner->chosen, &scanner->chosen_rows);)
        date_chosen_returns(index, scanner);
    scanner->near.count = 0;
}

static void scan_tickets(const Scan *scan, Scanner *scanner, int64_t first, size_t count)
{
    const TpcdsIndex *index = scan->index;
    Workspace *workspace = &scanner->fill.workspace;
    const int32_t *keys = NULL;
    int32_t inside[BATCH_CAPACITY + BATCH_PADDING];
    if (index->table->channel->date.id) {
        Lanes tickets;
        workspace_reset(workspace);
        lanes_from(&tickets, workspace, first, count);
        keys = draw_date_keys(&tickets, index->table->channel, index->ledger);
        count = workspace->arithmetic->select_between(keys, scan->low_key, scan->high_key, inside, count);
    } else {
        for (size_t i = 0; i < count; i++)
            inside[i] = (int32_t)i;
    }

    if (!index->table->returns) {
        Finding *findings = reserve_findings(scanner, count);
        for (size_t i = 0; i < count; i++)
            findings[i] = (Finding){ (uint32_t)(first - scanner->first_ticket + inside[i]) << OFFSET_SHIFT,
                                     ledger_date_of_key(index->ledger, keys[inside[i]]) - index->first_date };
        return;
    }
    if (scanner->near.count + count > BATCH_CAPACITY)
        choose_near_returns(index, scanner);
    for (size_t i = 0; i < count; i++)
        scanner->near.tickets[scanner->near.count + i] = first + inside[i];
    scanner->near.count += count;
}

static Segment sort_by_day(const GArray *array, int32_t days)
{
    const Finding *findings = (const void *)array->data;
    Segment segment = { g_new0(uint32_t, (size_t)days + 1), g_new(uint32_t, array->len) };
    for (guint i = 0; i < array->len; i++)
        segment.starts[findings[i].day]++;
    for (int32_t day = 1; day <= days; day++)
        segment.starts[day] += segment.starts[day - 1];
    for (guint i = array->len; i-- > 0;)
        segment.entries[--segment.starts[findings[i].day]] = findings[i].entry;
    return segment;
}

static bool scan_segment(void *context, size_t segment, int worker, GError **error G_GNUC_UNUSED)
{
    Scan *scan = context;
    TpcdsIndex *index = scan->index;
    Scanner *scanner = scan->scanners[worker];
    if (!scanner) {
        scanner = scan->scanners[worker] = g_new0(Scanner, 1);
        fill_open(&scanner->fill, index->tpcds, &(TpcdsTable){ 0 });
        scanner->findings = g_array_new(false, false, sizeof(Finding));
    }
    g_array_set_size(scanner->findings, 0);
    scanner->first_ticket = index->first_ticket + (int64_t)segment * SEGMENT_TICKETS;
    int64_t end = MIN(scanner->first_ticket + SEGMENT_TICKETS, index->end_ticket);
    for (int64_t first = scanner->first_ticket; first < end; first += BATCH_CAPACITY)
        scan_tickets(scan, scanner, first, (size_t)MIN(end - first, BATCH_CAPACITY));
    if (index->table->returns) {
        choose_near_returns(index, scanner);
        date_chosen_returns(index, scanner);
    }
    index->segments[segment] = sort_by_day(scanner->findings, index->days);
    return true;
}

static bool is_ranges(const TableDefinition *table)
{
    return !table->channel->date.id && !table->returns;
}

TpcdsIndex *tpcds_index_new(const Tpcds *tpcds, const TpcdsTable *table, int32_t first_date, int32_t last_date,
                            int threads, GError **error)
{
    const TableDefinition *definition = table_definition(table_id(table));
    const Channel *channel = definition->channel;
    const Ledger *ledger = tpcds->ledgers[channel->number];
    g_autoptr(TpcdsIndex) index = g_new(TpcdsIndex, 1);
    *index = (TpcdsIndex){ tpcds, definition, ledger, first_date, last_date - first_date + 1 };
    if (is_ranges(definition))
        return g_steal_pointer(&index);

    int32_t first_sale = first_date - (definition->returns ? channel->max_ship_delay + channel->max_return_delay : 0);
    int32_t last_sale = last_date - (definition->returns ? channel->min_ship_delay + channel->min_return_delay : 0);
    index->first_ticket = channel->date.id ? 0 : ledger_first_ticket(ledger, first_sale);
    index->end_ticket = channel->date.id ? tpcds->sizes[channel->sales] : ledger_first_ticket(ledger, last_sale + 1);
    index->segment_count = (size_t)(index->end_ticket - index->first_ticket + SEGMENT_TICKETS - 1) / SEGMENT_TICKETS;
    index->segments = g_new0(Segment, index->segment_count);

    g_autofree Scanner **scanners = g_new0(Scanner *, (size_t)threads);
    Scan scan = { index, scanners, ledger_first_key(ledger, first_sale), ledger_first_key(ledger, last_sale + 1) };
    bool done = pool_run(threads, index->segment_count, scan_segment, &scan, error);
    for (int i = 0; i < threads; i++) {
        if (scanners[i]) {
            fill_close(&scanners[i]->fill);
            g_array_unref(scanners[i]->findings);
            g_free(scanners[i]);
        }
    }
    return done ? g_steal_pointer(&index) : NULL;
}

void tpcds_index_free(TpcdsIndex *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < index->segment_count; i++) {
        g_free(index->segments[i].starts);
        g_free(index->segments[i].entries);
    }
    g_free(index->segments);
    g_free(index);
}

double tpcds_index_bytes_per_row(const TpcdsTable *table)
{
    const TableDefinition *definition = table_definition(table_id(table));
    const Channel *channel = definition->channel;
    if (is_ranges(definition))
        return 0;
    /* A tenth is added for the buckets' starts and for the rows whose date is NULL. */
    return 1.1 * sizeof(uint32_t) / (definition->returns ? 1 : (channel->min_lines + channel->max_lines) / 2.0);
}

static int64_t entries_of(const IndexReader *reader, size_t segment)
{
    const uint32_t *starts = reader->index->segments[segment].starts;
    return starts[reader->day + 1] - starts[reader->day];
}

bool index_seek(IndexReader *reader, const TpcdsIndex *index, int32_t date, int part, int parts)
{
    *reader = (IndexReader){ .index = index, .day = date - index->first_date };
    g_assert(reader->day >= 0 && reader->day < index->days);
    int64_t first = 0, count = 0;
    if (is_ranges(index->table)) {
        first = ledger_first_ticket(index->ledger, date);
        count = ledger_first_ticket(index->ledger, date + 1) - first;
    }
    for (size_t segment = 0; segment < index->segment_count; segment++)
        count += entries_of(reader, segment);
    reader->offset = first + count * part / parts;
    reader->remaining = first + count * (part + 1) / parts - reader->offset;
    return !is_ranges(index->table);
}

void index_read(IndexReader *reader, Choice *choice)
{
    const TpcdsIndex *index = reader->index;
    size_t wanted = (size_t)MIN(reader->remaining, BATCH_CAPACITY), count = 0;
    while (count < wanted) {
        while (reader->offset >= entries_of(reader, reader->segment))
            reader->offset -= entries_of(reader, reader->segment++);
        const Segment *segment = &index->segments[reader->segment];
        const uint32_t *entries = segment->entries + segment->starts[reader->day] + reader->offset;
        int64_t first_ticket = index->first_ticket + (int64_t)reader->segment * SEGMENT_TICKETS;
        size_t taken = MIN((size_t)(entries_of(reader, reader->segment) - reader->offset), wanted - count);
        for (size_t i = 0; i < taken; i++) {
            choice->tickets[count + i] = first_ticket + (entries[i] >> OFFSET_SHIFT);
            choice->masks[count + i] = 1u << (entries[i] >> LINE_BITS & LINE_MASK);
            choice->returned[count + i] = (1u << (entries[i] & LINE_MASK)) - 1;
        }
        count += taken;
        reader->offset += (int64_t)taken;
    }
    choice->count = count;
    reader->remaining -= (int64_t)count;
}
