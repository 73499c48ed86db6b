#include "odbc/driver/text.h"

#include "odbc/driver/diagnostics.h"
#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/utf16.h"
#include "odbc/driver/values/value.h"

GString *driver_text_read(const void *text, SQLLEN length, DriverEncoding encoding)
{
    if (!text)
        return NULL;
    if (encoding == DRIVER_NARROW)
        return g_string_new_len(text, length < 0 ? (gssize)strlen(text) : length);
    size_t per_unit = encoding == DRIVER_WIDE_IN_BYTES ? sizeof(SQLWCHAR) : 1;
    size_t units = length < 0 ? driver_utf16_length(text) : (size_t)length / per_unit;
    g_autoptr(GString) narrow = g_string_sized_new(units);
    return driver_utf16_append_as_utf8(narrow, text, units) ? g_steal_pointer(&narrow) : NULL;
}

char *driver_text_dup(const void *text, SQLLEN length, DriverEncoding encoding)
{
    GString *read = driver_text_read(text, length, encoding);
    return read ? g_string_free(read, false) : NULL;
}

SQLRETURN driver_text_write(void *handle, const char *text, DriverTextOut out)
{
    SQLLEN scale = out.encoding == DRIVER_WIDE ? sizeof(SQLWCHAR) : 1, length = 0;
    DriverBuffer target = { .c_type = out.encoding == DRIVER_NARROW ? SQL_C_CHAR : SQL_C_WCHAR,
                            .data = out.buffer,
                            .capacity = MAX(out.capacity, 0) * scale,
                            .length = &length };
    DriverTransfer transfer = { 0 };
    DriverOutcome outcome = driver_value_store(driver_value_text(text, strlen(text)), WIRE_STRING, &target, &transfer);
    g_free(transfer.scratch.data);
    if (out.length)
        *out.length = (SQLSMALLINT)MIN(length / scale, G_MAXINT16);
    if (out.long_length)
        *out.long_length = (SQLINTEGER)(length / scale);
    if (outcome == DRIVER_OUTCOME_EXACT || !out.buffer)
        return SQL_SUCCESS;
    if (handle)
        driver_report(handle, "01004", "the text is longer than its buffer");
    return SQL_SUCCESS_WITH_INFO;
}
