/* The body of a reply, read in pieces and then put to every use that the client has for one. */
#include "tests/fuzz/fuzz.h"

#include "hive/hs2/internal.h"
#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/types.h"
#include "tests/unit/net/recording.h"

static void use_rows(const ThriftValue *body)
{
    WireResult result = { 0 };
    if (hs2_result_describe(&result, thrift_field(body, 1), NULL) &&
        hs2_result_load(&result, thrift_field(body, 2), NULL)) {
        DriverTransfer transfer = { 0 };
        for (size_t cell = 0; cell < result.rows * result.width; cell++) {
            const WireColumn *column = &result.columns[cell % result.width];
            char room[64];
            DriverBuffer target = { driver_type_describe(column, 0).c_type, .data = room, .capacity = sizeof room };
            transfer.started = false;
            driver_value_store(driver_value_at(&column->values, cell / result.width), column->type, &target, &transfer);
        }
        g_free(transfer.scratch.data);
    }
    wire_result_clear(&result);
}

static void use(const ThriftValue *value)
{
    WireFault fault = { 0 };
    hs2_failure_read(value, &fault, NULL);
    g_free(fault.trace);
    G_GNUC_UNUSED bool found = hs2_handle_read(&(Hs2Handle){ 0 }, value, NULL) || hs2_call_response(value, NULL, NULL);
    hs2_progress_read(&(DriverProgress){ 0 }, value);
    thrift_int(thrift_lookup(value, "k"));
    use_rows(value);
    THRIFT_FOREACH (child, value)
        use(child);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char header[] = "\x80\x01\x00\x02\0\0\0\0\0\0\0\0";
    /* One input in eight brings its own header. */
    g_autoptr(GString) bytes = g_string_new_len(header, size % 8 == 7 ? 0 : sizeof header - 1);
    g_string_append_len(bytes, (const char *)data, (gssize)size);
    g_autoptr(NetTransport) from = recording_open(bytes->str, bytes->len, 1 + size % 61, false, NULL);
    ThriftMessage message = { 0 };
    use(thrift_message_read(&message, from, net_wait(0, -1), NULL));
    thrift_message_clear(&message);
    return 0;
}
