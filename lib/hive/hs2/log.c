/* Fetches an operation's log, which comes as a result with one column of strings. */
#include "hive/hs2/internal.h"

enum { ENTRIES_AT_ONCE = 10000, MOST_ENTRIES = 1000000 };

/* Returns how many entries came. */
static size_t read_some(Hs2Operation *operation, int orientation, DriverLogReader reader)
{
    ThriftClient *client = operation->session->client;
    if (thrift_client_pending(client))
        return 0;
    ThriftWriter *request = hs2_call_begin(client, "FetchResults", &operation->handle);
    thrift_write_i32(request, TCLI_FETCH_ORIENTATION, orientation);
    thrift_write_i64(request, TCLI_FETCH_MAX_ROWS, ENTRIES_AT_ONCE);
    thrift_write_i16(request, TCLI_FETCH_TYPE, TCLI_FETCH_TYPE_LOG);
    const ThriftValue *response = hs2_call(client, request, operation->wait, NULL);
    WireColumn column = { 0 };
    WireResult log = { .columns = &column, .width = 1 };
    if (!hs2_result_load(&log, thrift_field(response, TCLI_FETCHED_ROW_SET), NULL) ||
        column.values.item != WIRE_ITEM_STRING)
        return 0;
    for (size_t row = 0, length; row < log.rows; row++) {
        const char *text = wire_vector_string_unchecked(&column.values, row, &length);
        g_autofree char *entry = g_utf8_make_valid(text, (gssize)length);
        reader.read(entry, reader.context);
    }
    return log.rows;
}

void hs2_log_read(Hs2Operation *operation, bool from_start, DriverLogReader reader)
{
    size_t latest = read_some(operation, from_start ? TCLI_ORIENTATION_FIRST : TCLI_ORIENTATION_NEXT, reader);
    for (size_t total = latest; latest > 0 && total < MOST_ENTRIES; total += latest)
        latest = read_some(operation, TCLI_ORIENTATION_NEXT, reader);
}
