/* Bytes as the statement of an ODBC program: its escapes, its final semicolon, and the places of its markers. */
#include "tests/fuzz/fuzz.h"

#include "odbc/driver/protocols/protocol.h"
#include "odbc/driver/sql/escape.h"
#include "odbc/driver/sql/markers.h"
#include "odbc/driver/sql/scan.h"

static size_t count_markers(const GString *sql)
{
    size_t count = 0;
    for (size_t at = 0; (at = driver_sql_find_marker(&sql_syntax_hive, sql, at)) < sql->len; at++)
        count++;
    return count;
}

/* The driver indexes one list by the other's count. */
static void check_markers(const GString *sql)
{
    g_auto(DriverMarkers) markers = driver_markers_locate(&sql_syntax_hive, sql);
    g_assert_cmpuint(markers.places->len, ==, count_markers(sql));
    for (unsigned i = 0; i < markers.places->len; i++)
        g_assert_true(markers.column_query || g_array_index(markers.places, int, i) < 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) sql = g_string_new_len((const char *)data, (gssize)size);
    check_markers(sql);
    driver_escape_has_doubled_quote(&sql_syntax_hive, sql);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) native = driver_escape_translate(driver_protocol_find(NULL)->dialect, sql, &error);
    g_assert_true(!native == !!error);
    if (!memchr(data, '{', size)) {
        g_assert_true(native && native->len <= size && memcmp(native->str, data, native->len) == 0);
        g_assert_true(native->len == size || data[native->len] == ';');
    }
    if (!native)
        return 0;
    check_markers(native);
    /* Only {escape '\'} is read otherwise than the server would read it. */
    if (!memchr(data, '\\', size))
        g_assert_cmpuint(count_markers(native), ==, count_markers(sql));
    return 0;
}
