/* Bytes as a value of any type on its way to any buffer, as a parameter, and as a statement. */
#include "tests/fuzz/fuzz.h"

#include "odbc/driver/protocols/protocol.h"
#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/sql/literal.h"
#include "odbc/driver/sql/scan.h"
#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/format.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/value.h"

#include <inttypes.h>
#include <math.h>

static const SQLSMALLINT c_types[] = { SQL_C_CHAR,      SQL_C_WCHAR,     SQL_C_BINARY,        SQL_C_BIT,
                                       SQL_C_STINYINT,  SQL_C_USHORT,    SQL_C_SLONG,         SQL_C_SBIGINT,
                                       SQL_C_UBIGINT,   SQL_C_FLOAT,     SQL_C_DOUBLE,        SQL_C_NUMERIC,
                                       SQL_C_TYPE_DATE, SQL_C_TYPE_TIME, SQL_C_TYPE_TIMESTAMP };

/* The buffer is no larger than the application would make it. */
static void store(DriverValue value, WireType type, SQLSMALLINT c_type, size_t capacity)
{
    g_autofree char *room = g_malloc(driver_type_c_size(c_type) ? driver_type_c_size(c_type) : capacity);
    DriverBuffer target = { c_type, DECIMAL_MAX_DIGITS, (int)capacity - 3, room, (SQLLEN)capacity };
    DriverTransfer transfer = { 0 };
    for (int calls = 0; calls < 20 && driver_value_store(value, type, &target, &transfer) == DRIVER_OUTCOME_TRUNCATED;)
        calls++;
    g_free(transfer.scratch.data);
}

static void check_numbers(int64_t integer, double real)
{
    char text[DRIVER_NUMBER_TEXT_SIZE];
    g_autofree char *expected = g_strdup_printf("%" PRId64, integer);
    text[driver_format_integer(text, integer)] = '\0';
    g_assert_cmpstr(text, ==, expected);
    text[driver_format_real(text, real)] = '\0';
    g_assert_true(isnan(real) || g_ascii_strtod(text, NULL) == real);
}

/* Whatever the parameter holds, the marker after it must be the only one, and still outside any quote or comment. */
static void check_parameter(const uint8_t *data, size_t size, SQLSMALLINT c_type, WireType type)
{
    const DriverDialect *dialect = driver_protocol_find(NULL)->dialect;
    g_autoptr(GString) sql = g_string_new("select 1-");
    SQLSMALLINT sql_type = driver_type_describe(&(WireColumn){ .type = type }, 0).sql_type;
    if (size < driver_type_c_size(c_type) ||
        driver_literal_append(dialect, sql, data, size, c_type, sql_type) != DRIVER_OUTCOME_EXACT)
        return;
    g_string_append(sql, ", ?");
    g_assert_cmpuint(driver_sql_find_marker(dialect->syntax, sql, 0), ==, sql->len - 1);
    g_assert_null(strstr(sql->str, "${"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { CHOICES = 3 };
    if (size < CHOICES)
        return 0;
    SQLSMALLINT c_type = c_types[data[0] % G_N_ELEMENTS(c_types)];
    WireType type = data[1] % WIRE_TYPE_COUNT;
    size_t capacity = data[2] % 48;
    data += CHOICES;
    size -= CHOICES;

    DriverValue number = { DRIVER_VALUE_INTEGER };
    memcpy(&number.integer, data, MIN(size, sizeof number.integer));
    check_numbers(number.integer, number.real);
    store(number, type, c_type, capacity);
    store((DriverValue){ DRIVER_VALUE_REAL, .real = number.real }, type, c_type, capacity);
    store((DriverValue){ DRIVER_VALUE_TEXT, (uint32_t)size, .text = (const char *)data }, type, c_type, capacity);
    check_parameter(data, size, c_type, type);
    g_autoptr(GString) sql = g_string_new_len((const char *)data, (gssize)size);
    driver_sql_only_reads(driver_protocol_find(NULL)->dialect->syntax, sql);
    return 0;
}
