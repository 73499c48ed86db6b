/* Bytes as a value of any type on its way to any buffer, as a parameter, and as a statement. */
#include "tests/fuzz/fuzz.h"

#include "odbc/driver/value.h"

#include <inttypes.h>
#include <math.h>

static const SQLSMALLINT c_types[] = { SQL_C_CHAR,      SQL_C_WCHAR,     SQL_C_BINARY,        SQL_C_BIT,
                                       SQL_C_STINYINT,  SQL_C_USHORT,    SQL_C_SLONG,         SQL_C_SBIGINT,
                                       SQL_C_UBIGINT,   SQL_C_FLOAT,     SQL_C_DOUBLE,        SQL_C_NUMERIC,
                                       SQL_C_TYPE_DATE, SQL_C_TYPE_TIME, SQL_C_TYPE_TIMESTAMP };

/* The buffer is no larger than the application would make it. */
static void store(Value value, Hs2Type type, SQLSMALLINT c_type, size_t capacity)
{
    g_autofree char *room = g_malloc(type_c_size(c_type) ? type_c_size(c_type) : capacity);
    Target target = { c_type, DECIMAL_MAX_DIGITS, (int)capacity - 3, room, (SQLLEN)capacity };
    Pieces pieces = { 0 };
    for (int calls = 0; calls < 20 && value_store(value, type, &target, &pieces) == OUTCOME_CUT;)
        calls++;
    g_free(pieces.scratch.data);
}

static void check_numbers(int64_t integer, double real)
{
    char text[NUMBER_TEXT_SIZE];
    g_autofree char *expected = g_strdup_printf("%" PRId64, integer);
    text[format_integer(text, integer)] = '\0';
    g_assert_cmpstr(text, ==, expected);
    text[format_real(text, real)] = '\0';
    g_assert_true(isnan(real) || g_ascii_strtod(text, NULL) == real);
}

/* Whatever the parameter holds, the marker after it must be the only one, and still outside any quote or comment. */
static void check_parameter(const uint8_t *data, size_t size, SQLSMALLINT c_type, Hs2Type type)
{
    g_autoptr(GString) sql = g_string_new("select 1-");
    SQLSMALLINT sql_type = column_type(&(Hs2Column){ .type = type }, 0).sql_type;
    if (size < type_c_size(c_type) || literal_append(sql, data, size, c_type, sql_type) != OUTCOME_EXACT)
        return;
    g_string_append(sql, ", ?");
    g_assert_cmpuint(marker_find(sql, 0), ==, sql->len - 1);
    g_assert_null(strstr(sql->str, "${"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { CHOICES = 3 };
    if (size < CHOICES)
        return 0;
    SQLSMALLINT c_type = c_types[data[0] % G_N_ELEMENTS(c_types)];
    Hs2Type type = data[1] % HS2_TYPE_COUNT;
    size_t capacity = data[2] % 48;
    data += CHOICES;
    size -= CHOICES;

    Value number = { VALUE_INTEGER };
    memcpy(&number.integer, data, MIN(size, sizeof number.integer));
    check_numbers(number.integer, number.real);
    store(number, type, c_type, capacity);
    store((Value){ VALUE_REAL, .real = number.real }, type, c_type, capacity);
    store((Value){ VALUE_TEXT, (uint32_t)size, .text = (const char *)data }, type, c_type, capacity);
    check_parameter(data, size, c_type, type);
    g_autoptr(GString) sql = g_string_new_len((const char *)data, (gssize)size);
    sql_only_reads(sql);
    return 0;
}
