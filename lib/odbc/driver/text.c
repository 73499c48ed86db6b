#include "odbc/driver/driver.h"

GString *text_read(const void *text, SQLLEN length, Encoding encoding)
{
    if (!text)
        return NULL;
    if (encoding == NARROW)
        return g_string_new_len(text, length < 0 ? (gssize)strlen(text) : length);
    size_t units = length < 0 ? wide_length(text) : (size_t)length / (encoding == WIDE ? 1 : sizeof(SQLWCHAR));
    g_autoptr(GString) narrow = g_string_sized_new(units);
    return utf8_append_wide(narrow, text, units) ? g_steal_pointer(&narrow) : NULL;
}

char *text_dup(const void *text, SQLLEN length, Encoding encoding)
{
    GString *read = text_read(text, length, encoding);
    return read ? g_string_free(read, false) : NULL;
}

SQLRETURN text_write(void *handle, const char *text, TextOut out)
{
    SQLLEN scale = out.encoding == WIDE ? sizeof(SQLWCHAR) : 1, length = 0;
    Target target = { out.encoding == NARROW ? SQL_C_CHAR : SQL_C_WCHAR, .data = out.buffer,
                      .capacity = MAX(out.capacity, 0) * scale, .length = &length };
    Pieces pieces = { 0 };
    Outcome outcome =
        value_store((Value){ VALUE_TEXT, (uint32_t)strlen(text), .text = text }, HS2_STRING, &target, &pieces);
    g_free(pieces.scratch.data);
    if (out.length)
        *out.length = (SQLSMALLINT)MIN(length / scale, G_MAXINT16);
    if (out.long_length)
        *out.long_length = (SQLINTEGER)(length / scale);
    if (outcome == OUTCOME_EXACT || !out.buffer)
        return SQL_SUCCESS;
    if (handle)
        report(handle, "01004", "the text is longer than its buffer");
    return SQL_SUCCESS_WITH_INFO;
}
