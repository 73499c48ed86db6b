#include "odbc/driver/values/convert.h"

#include "odbc/driver/values/format.h"
#include "odbc/driver/values/parse.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/utf16.h"

#include <math.h>
#include <time.h>

static void store_length(const DriverBuffer *target, SQLLEN length)
{
    if (target->indicator)
        memset(target->indicator, 0, sizeof(SQLLEN));
    if (target->length)
        memcpy(target->length, &length, sizeof length);
}

static DriverOutcome store_fixed(const DriverBuffer *target, const void *data, size_t size, DriverOutcome outcome)
{
    if (outcome >= DRIVER_OUTCOME_OUT_OF_RANGE)
        return outcome;
    if (target->data)
        memcpy(target->data, data, size);
    store_length(target, (SQLLEN)size);
    return outcome;
}

/* `room` has DRIVER_NUMBER_TEXT_SIZE bytes. */
static DriverValue as_text(DriverValue value, char *room)
{
    if (value.kind == DRIVER_VALUE_TEXT)
        return value;
    size_t length = value.kind == DRIVER_VALUE_REAL ? driver_format_real(room, value.real)
                                                    : driver_format_integer(room, value.integer);
    return driver_value_text(room, length);
}

static bool is_number_or_time(WireType type)
{
    return wire_type_is_machine_number(type) || type == WIRE_DECIMAL || wire_type_is_date_or_time(type);
}

/* The characters that a buffer must have room for. Text may be truncated anywhere, but a number or a time only in its
 * fraction. */
static size_t essential_length(DriverValue text, WireType type)
{
    if (!is_number_or_time(type))
        return 0;
    const char *point = memchr(text.text, 'e', text.length) ? NULL : memchr(text.text, '.', text.length);
    return point ? (size_t)(point - text.text) : text.length;
}

static size_t terminator_size(SQLSMALLINT c_type)
{
    return c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : c_type == SQL_C_CHAR;
}

/* Points the transfer at the whole value, in the buffer's encoding. The scratch space holds the narrow text, if that
 * has to be written, and then the wide text. */
static DriverOutcome encode(DriverValue value, WireType type, const DriverBuffer *target, DriverTransfer *transfer)
{
    bool wide = target->c_type == SQL_C_WCHAR, hexadecimal = type == WIRE_BINARY && target->c_type != SQL_C_BINARY;
    size_t narrow_size = 0;
    if (value.kind != DRIVER_VALUE_TEXT)
        narrow_size = DRIVER_NUMBER_TEXT_SIZE;
    else if (hexadecimal)
        narrow_size = 2 * (size_t)value.length;
    size_t wide_size = wide ? sizeof(SQLWCHAR) * MAX(narrow_size, value.length) : 0;
    if (narrow_size + wide_size >= transfer->scratch.capacity &&
        !net_buffer_reserve(&transfer->scratch, narrow_size + wide_size + 1, NULL))
        return DRIVER_OUTCOME_NO_MEMORY;
    char *room = (char *)transfer->scratch.data;
    if (hexadecimal && value.kind == DRIVER_VALUE_TEXT)
        value = driver_value_text(room, driver_format_hexadecimal(room, value.text, value.length));
    value = as_text(value, room);
    transfer->rest = wide ? room + narrow_size : value.text;
    transfer->left =
        wide ? sizeof(SQLWCHAR) * driver_utf16_from_utf8(value.text, value.length, (SQLWCHAR *)(room + narrow_size))
             : value.length;

    /* A call without room only asks for the length. */
    size_t unit = terminator_size(target->c_type), capacity = target->data ? (size_t)target->capacity : 0;
    bool is_truncated = capacity > unit && transfer->left + unit > capacity;
    return is_truncated && (essential_length(value, type) + 1) * unit > capacity ? DRIVER_OUTCOME_OUT_OF_RANGE
                                                                                 : DRIVER_OUTCOME_EXACT;
}

static DriverOutcome store_next_part(DriverValue value, WireType type, const DriverBuffer *target,
                                     DriverTransfer *transfer)
{
    if (target->c_type == SQL_C_BINARY && value.kind != DRIVER_VALUE_TEXT)
        return DRIVER_OUTCOME_NO_CONVERSION;
    DriverOutcome outcome = transfer->started ? DRIVER_OUTCOME_EXACT : encode(value, type, target, transfer);
    if (outcome != DRIVER_OUTCOME_EXACT)
        return outcome;
    transfer->started = true;
    store_length(target, (SQLLEN)transfer->left);
    size_t unit = terminator_size(target->c_type), capacity = target->data ? (size_t)target->capacity : 0;
    if (capacity < MAX(unit, 1))
        return transfer->left || unit ? DRIVER_OUTCOME_TRUNCATED : DRIVER_OUTCOME_EXACT;
    /* The two digits of a byte stay together. */
    size_t step = MAX(unit * (type == WIRE_BINARY ? 2 : 1), 1);
    size_t taken = MIN(transfer->left, (capacity - unit) / step * step);
    memcpy(target->data, transfer->rest, taken);
    for (size_t i = 0; i < unit; i++)
        target->data[taken + i] = '\0';
    transfer->rest += taken;
    transfer->left -= taken;
    return transfer->left ? DRIVER_OUTCOME_TRUNCATED : DRIVER_OUTCOME_EXACT;
}

static DriverOutcome as_decimal(DriverValue value, int scale, DecimalUnscaled *decimal)
{
    if (value.kind == DRIVER_VALUE_INTEGER && scale == 0) {
        *decimal = decimal_from_int64(value.integer);
        return DRIVER_OUTCOME_EXACT;
    }
    char room[DRIVER_NUMBER_TEXT_SIZE];
    DriverValue text = as_text(value, room);
    DriverOutcome outcome = driver_parse_decimal(text.text, text.length, scale, decimal);
    return outcome == DRIVER_OUTCOME_MALFORMED && value.kind == DRIVER_VALUE_REAL ? DRIVER_OUTCOME_OUT_OF_RANGE
                                                                                  : outcome;
}

static DriverOutcome store_integer(DriverValue value, const DriverBuffer *target)
{
    DecimalUnscaled decimal;
    DriverOutcome outcome = as_decimal(value, 0, &decimal);
    size_t size = driver_type_c_size(target->c_type);
    uint64_t all = target->c_type == SQL_C_BIT ? 1 : UINT64_MAX >> (64 - 8 * size);
    uint64_t limit = all / 2 + decimal.negative; /* of the magnitude */
    if (driver_type_c_is_unsigned(target->c_type))
        limit = decimal.negative ? 0 : all;
    if (decimal.magnitude > limit || (target->c_type == SQL_C_BIT && decimal.negative))
        outcome = MAX(outcome, DRIVER_OUTCOME_OUT_OF_RANGE);
    uint64_t bits = decimal.negative ? -(uint64_t)decimal.magnitude : (uint64_t)decimal.magnitude;
    return store_fixed(target, (const char *)&bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? 8 - size : 0), size, outcome);
}

static DriverOutcome store_numeric(DriverValue value, const DriverBuffer *target)
{
    DecimalUnscaled decimal;
    DriverOutcome outcome = as_decimal(value, target->scale, &decimal);
    unsigned __int128 rest = decimal.magnitude;
    for (int i = 0; i < target->precision && rest > 0; i++)
        rest /= 10;
    SQL_NUMERIC_STRUCT numeric = {
        .precision = (SQLCHAR)target->precision,
        .scale = (SQLSCHAR)target->scale,
        .sign = !decimal.negative || !decimal.magnitude,
    };
    for (size_t i = 0; i < sizeof numeric.val; i++)
        numeric.val[i] = (SQLCHAR)(decimal.magnitude >> 8 * i);
    return store_fixed(target, &numeric, sizeof numeric,
                       rest > 0 ? MAX(outcome, DRIVER_OUTCOME_OUT_OF_RANGE) : outcome);
}

static DriverOutcome store_real(DriverValue value, const DriverBuffer *target)
{
    double real = value.kind == DRIVER_VALUE_INTEGER ? (double)value.integer : value.real;
    if (value.kind == DRIVER_VALUE_TEXT) {
        g_autofree char *text = g_strstrip(g_strndup(value.text, value.length));
        char *end;
        real = g_ascii_strtod(text, &end);
        if (*end || end == text || strpbrk(text, "xX") || memchr(value.text, '\0', value.length))
            return DRIVER_OUTCOME_MALFORMED;
        if (isinf(real) && !strpbrk(text, "iI"))
            return DRIVER_OUTCOME_OUT_OF_RANGE;
    }
    if (target->c_type == SQL_C_DOUBLE)
        return store_fixed(target, &real, sizeof real, DRIVER_OUTCOME_EXACT);
    float single = (float)real;
    return store_fixed(target, &single, sizeof single,
                       isinf(single) && !isinf(real) ? DRIVER_OUTCOME_OUT_OF_RANGE : DRIVER_OUTCOME_EXACT);
}

static void set_today(SQL_TIMESTAMP_STRUCT *datetime)
{
    struct tm now;
    localtime_r(&(time_t){ time(NULL) }, &now);
    datetime->year = (SQLSMALLINT)(now.tm_year + 1900);
    datetime->month = (SQLUSMALLINT)(now.tm_mon + 1);
    datetime->day = (SQLUSMALLINT)now.tm_mday;
}

static DriverOutcome store_datetime(DriverValue value, WireType type, const DriverBuffer *target)
{
    bool wants_time = target->c_type == SQL_C_TYPE_TIME, wants_date = target->c_type == SQL_C_TYPE_DATE;
    if (value.kind != DRIVER_VALUE_TEXT || type == WIRE_DECIMAL || (type == WIRE_DATE && wants_time) ||
        (type == WIRE_TIME && wants_date))
        return DRIVER_OUTCOME_NO_CONVERSION;
    SQL_TIMESTAMP_STRUCT datetime;
    DriverOutcome outcome = driver_parse_datetime(value.text, value.length, &datetime);
    if (outcome == DRIVER_OUTCOME_MALFORMED || (wants_date && !datetime.month) ||
        (wants_time && !memchr(value.text, ':', value.length)))
        return DRIVER_OUTCOME_MALFORMED;
    if (!datetime.month)
        set_today(&datetime);
    SQL_DATE_STRUCT date = { .year = datetime.year, .month = datetime.month, .day = datetime.day };
    SQL_TIME_STRUCT time = { .hour = datetime.hour, .minute = datetime.minute, .second = datetime.second };
    bool has_time = time.hour || time.minute || time.second || datetime.fraction;
    if (wants_date)
        return store_fixed(target, &date, sizeof date, has_time ? DRIVER_OUTCOME_FRACTION_LOST : outcome);
    if (wants_time)
        return store_fixed(target, &time, sizeof time, datetime.fraction ? DRIVER_OUTCOME_FRACTION_LOST : outcome);
    return store_fixed(target, &datetime, sizeof datetime, outcome);
}

static DriverOutcome store_not_null(DriverValue value, WireType type, const DriverBuffer *target,
                                    DriverTransfer *transfer)
{
    SQLSMALLINT c_type = target->c_type;
    if (c_type == SQL_C_CHAR || c_type == SQL_C_WCHAR || c_type == SQL_C_BINARY)
        return store_next_part(value, type, target, transfer);
    if (type == WIRE_BINARY)
        return DRIVER_OUTCOME_NO_CONVERSION;
    if (c_type >= SQL_C_TYPE_DATE && c_type <= SQL_C_TYPE_TIMESTAMP)
        return store_datetime(value, type, target);
    if (wire_type_is_date_or_time(type))
        return DRIVER_OUTCOME_NO_CONVERSION;
    if (c_type == SQL_C_DOUBLE || c_type == SQL_C_FLOAT)
        return store_real(value, target);
    if (c_type == SQL_C_NUMERIC)
        return store_numeric(value, target);
    if (driver_type_c_is_integer(c_type))
        return store_integer(value, target);
    return DRIVER_OUTCOME_NO_CONVERSION;
}

/* For SQL_C_BINARY, a number or a time has the bytes that SQL_C_DEFAULT would give, and is never truncated. */
static DriverOutcome store_whole_bytes(DriverValue value, WireType type, const DriverBuffer *target,
                                       DriverTransfer *transfer)
{
    DriverBuffer native = *target;
    SQLSMALLINT c_type = driver_type_describe(&(WireColumn){ .type = type }, 0).c_type;
    size_t size = driver_type_c_size(c_type);
    if (size)
        native.c_type = c_type;
    if ((size ? size : value.length) > (size_t)target->capacity)
        return DRIVER_OUTCOME_OUT_OF_RANGE;
    return store_not_null(value, type, &native, transfer);
}

DriverOutcome driver_value_store(DriverValue value, WireType type, const DriverBuffer *target, DriverTransfer *transfer)
{
    DriverOutcome outcome = DRIVER_OUTCOME_EXACT;
    if (value.kind != DRIVER_VALUE_NULL && target->c_type == SQL_C_BINARY && is_number_or_time(type))
        outcome = store_whole_bytes(value, type, target, transfer);
    else if (value.kind != DRIVER_VALUE_NULL)
        outcome = store_not_null(value, type, target, transfer);
    else if (target->indicator)
        memcpy(target->indicator, &(SQLLEN){ SQL_NULL_DATA }, sizeof(SQLLEN));
    else
        outcome = DRIVER_OUTCOME_NO_INDICATOR;
    transfer->finished = outcome == DRIVER_OUTCOME_EXACT || outcome == DRIVER_OUTCOME_FRACTION_LOST;
    return outcome;
}
