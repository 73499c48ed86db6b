/* Stores values in applications' buffers, by the conversion rules of ODBC's appendix D. Buffers need not be aligned. */
#include "odbc/driver/value.h"

#include <math.h>
#include <time.h>

/* Bytes that are not UTF-8 become U+FFFD. `wide` needs room for `length` units; returns how many it took. */
static size_t utf8_to_wide(const char *text, size_t length, SQLWCHAR *wide)
{
    size_t units = 0;
    for (const char *end = text + length; text < end;) {
        gunichar character = (guchar)*text;
        if (character >= 0x80)
            character = g_utf8_get_char_validated(text, end - text);
        if (character > 0x10FFFF) {
            wide[units++] = 0xFFFD;
            text++;
            continue;
        }
        text += character < 0x80 ? 1 : g_utf8_skip[(guchar)*text];
        if (character > 0xFFFF) {
            wide[units++] = (SQLWCHAR)(0xD800 + ((character - 0x10000) >> 10));
            character = 0xDC00 + (character & 0x3FF);
        }
        wide[units++] = (SQLWCHAR)character;
    }
    return units;
}

static gunichar unit_at(const void *wide, size_t index)
{
    SQLWCHAR unit;
    memcpy(&unit, (const char *)wide + index * sizeof unit, sizeof unit);
    return unit;
}

size_t wide_length(const void *wide)
{
    size_t units = 0;
    while (unit_at(wide, units))
        units++;
    return units;
}

/* GLib's own conversion stops at a NUL, which a value may hold. */
bool utf8_append_wide(GString *text, const void *wide, size_t units)
{
    for (size_t i = 0; i < units; i++) {
        gunichar character = unit_at(wide, i);
        if ((character & 0xFC00) == 0xD800 && i + 1 < units && (unit_at(wide, i + 1) & 0xFC00) == 0xDC00)
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit_at(wide, ++i) & 0x3FF));
        if (!g_unichar_validate(character))
            return false;
        g_string_append_unichar(text, character);
    }
    return true;
}

static void store_length(const Target *target, SQLLEN length)
{
    if (target->indicator)
        memset(target->indicator, 0, sizeof(SQLLEN));
    if (target->length)
        memcpy(target->length, &length, sizeof length);
}

static Outcome store_fixed(const Target *target, const void *data, size_t size, Outcome outcome)
{
    if (outcome >= OUTCOME_OUT_OF_RANGE)
        return outcome;
    if (target->data)
        memcpy(target->data, data, size);
    store_length(target, (SQLLEN)size);
    return outcome;
}

/* `room` has NUMBER_TEXT_SIZE bytes. */
static Value as_text(Value value, char *room)
{
    if (value.kind == VALUE_TEXT)
        return value;
    size_t length = value.kind == VALUE_REAL ? format_real(room, value.real) : format_integer(room, value.integer);
    return (Value){ VALUE_TEXT, (uint32_t)length, .text = room };
}

static bool is_number_or_time(Hs2Type type)
{
    return type <= HS2_DOUBLE || type == HS2_DECIMAL || type == HS2_DATE || type == HS2_TIMESTAMP;
}

/* Text can be cut anywhere, but a number or a time only in its fraction. */
static size_t essential_length(Value text, Hs2Type type)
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

/* Puts the whole value, in the target's encoding, in pieces->rest. */
static Outcome encode(Value value, Hs2Type type, const Target *target, Pieces *pieces)
{
    bool wide = target->c_type == SQL_C_WCHAR, hexadecimal = type == HS2_BINARY && target->c_type != SQL_C_BINARY;
    size_t narrow_size = value.kind != VALUE_TEXT ? NUMBER_TEXT_SIZE : hexadecimal ? 2 * (size_t)value.length : 0;
    size_t wide_size = wide ? sizeof(SQLWCHAR) * MAX(narrow_size, value.length) : 0;
    if (narrow_size + wide_size >= pieces->scratch.capacity &&
        !net_buffer_reserve(&pieces->scratch, narrow_size + wide_size + 1, NULL))
        return OUTCOME_NO_MEMORY;
    char *room = (char *)pieces->scratch.data;
    if (hexadecimal && value.kind == VALUE_TEXT)
        value = (Value){ VALUE_TEXT, (uint32_t)format_hexadecimal(room, value.text, value.length), .text = room };
    value = as_text(value, room);
    pieces->rest = wide ? room + narrow_size : value.text;
    pieces->left = wide ? sizeof(SQLWCHAR) * utf8_to_wide(value.text, value.length, (SQLWCHAR *)(room + narrow_size))
                        : value.length;

    /* A call without room only asks for the length. */
    size_t unit = terminator_size(target->c_type), capacity = target->data ? (size_t)target->capacity : 0;
    bool is_cut = capacity > unit && pieces->left + unit > capacity;
    return is_cut && (essential_length(value, type) + 1) * unit > capacity ? OUTCOME_OUT_OF_RANGE : OUTCOME_EXACT;
}

static Outcome store_piece(Value value, Hs2Type type, const Target *target, Pieces *pieces)
{
    if (target->c_type == SQL_C_BINARY && value.kind != VALUE_TEXT)
        return OUTCOME_NO_CONVERSION;
    Outcome outcome = pieces->started ? OUTCOME_EXACT : encode(value, type, target, pieces);
    if (outcome != OUTCOME_EXACT)
        return outcome;
    pieces->started = true;
    store_length(target, (SQLLEN)pieces->left);
    size_t unit = terminator_size(target->c_type), capacity = target->data ? (size_t)target->capacity : 0;
    if (capacity < MAX(unit, 1))
        return pieces->left || unit ? OUTCOME_CUT : OUTCOME_EXACT;
    /* The two digits of a byte stay together. */
    size_t step = MAX(unit * (type == HS2_BINARY ? 2 : 1), 1);
    size_t taken = MIN(pieces->left, (capacity - unit) / step * step);
    memcpy(target->data, pieces->rest, taken);
    for (size_t i = 0; i < unit; i++)
        target->data[taken + i] = '\0';
    pieces->rest += taken;
    pieces->left -= taken;
    return pieces->left ? OUTCOME_CUT : OUTCOME_EXACT;
}

static Outcome as_decimal(Value value, int scale, DecimalUnscaled *decimal)
{
    if (value.kind == VALUE_INTEGER && scale == 0) {
        *decimal = decimal_from_int64(value.integer);
        return OUTCOME_EXACT;
    }
    char room[NUMBER_TEXT_SIZE];
    Value text = as_text(value, room);
    Outcome outcome = parse_decimal(text.text, text.length, scale, decimal);
    return outcome == OUTCOME_MALFORMED && value.kind == VALUE_REAL ? OUTCOME_OUT_OF_RANGE : outcome;
}

static Outcome store_integer(Value value, const Target *target)
{
    DecimalUnscaled decimal;
    Outcome outcome = as_decimal(value, 0, &decimal);
    size_t size = type_c_size(target->c_type);
    uint64_t all = target->c_type == SQL_C_BIT ? 1 : UINT64_MAX >> (64 - 8 * size);
    uint64_t limit = type_c_is_unsigned(target->c_type) ? (decimal.negative ? 0 : all) : all / 2 + decimal.negative;
    if (decimal.magnitude > limit || (target->c_type == SQL_C_BIT && decimal.negative))
        outcome = MAX(outcome, OUTCOME_OUT_OF_RANGE);
    uint64_t bits = decimal.negative ? -(uint64_t)decimal.magnitude : (uint64_t)decimal.magnitude;
    return store_fixed(target, (const char *)&bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? 8 - size : 0), size, outcome);
}

static Outcome store_numeric(Value value, const Target *target)
{
    DecimalUnscaled decimal;
    Outcome outcome = as_decimal(value, target->scale, &decimal);
    unsigned __int128 rest = decimal.magnitude;
    for (int i = 0; i < target->precision && rest > 0; i++)
        rest /= 10;
    SQL_NUMERIC_STRUCT numeric = { (SQLCHAR)target->precision, (SQLSCHAR)target->scale,
                                   !decimal.negative || !decimal.magnitude };
    for (size_t i = 0; i < sizeof numeric.val; i++)
        numeric.val[i] = (SQLCHAR)(decimal.magnitude >> 8 * i);
    return store_fixed(target, &numeric, sizeof numeric, rest > 0 ? MAX(outcome, OUTCOME_OUT_OF_RANGE) : outcome);
}

static Outcome store_real(Value value, const Target *target)
{
    double real = value.kind == VALUE_INTEGER ? (double)value.integer : value.real;
    if (value.kind == VALUE_TEXT) {
        g_autofree char *text = g_strstrip(g_strndup(value.text, value.length));
        char *end;
        real = g_ascii_strtod(text, &end);
        if (*end || end == text || strpbrk(text, "xX") || memchr(value.text, '\0', value.length))
            return OUTCOME_MALFORMED;
        if (isinf(real) && !strpbrk(text, "iI"))
            return OUTCOME_OUT_OF_RANGE;
    }
    if (target->c_type == SQL_C_DOUBLE)
        return store_fixed(target, &real, sizeof real, OUTCOME_EXACT);
    float single = (float)real;
    return store_fixed(target, &single, sizeof single,
                       isinf(single) && !isinf(real) ? OUTCOME_OUT_OF_RANGE : OUTCOME_EXACT);
}

static void set_today(SQL_TIMESTAMP_STRUCT *moment)
{
    struct tm now;
    localtime_r(&(time_t){ time(NULL) }, &now);
    moment->year = (SQLSMALLINT)(now.tm_year + 1900);
    moment->month = (SQLUSMALLINT)(now.tm_mon + 1);
    moment->day = (SQLUSMALLINT)now.tm_mday;
}

static Outcome store_moment(Value value, Hs2Type type, const Target *target)
{
    bool wants_time = target->c_type == SQL_C_TYPE_TIME, wants_date = target->c_type == SQL_C_TYPE_DATE;
    if (value.kind != VALUE_TEXT || type == HS2_DECIMAL || (type == HS2_DATE && wants_time))
        return OUTCOME_NO_CONVERSION;
    SQL_TIMESTAMP_STRUCT moment;
    Outcome outcome = parse_moment(value.text, value.length, &moment);
    if (outcome == OUTCOME_MALFORMED || (wants_date && !moment.month) ||
        (wants_time && !memchr(value.text, ':', value.length)))
        return OUTCOME_MALFORMED;
    if (!moment.month)
        set_today(&moment);
    SQL_DATE_STRUCT date = { moment.year, moment.month, moment.day };
    SQL_TIME_STRUCT time = { moment.hour, moment.minute, moment.second };
    bool has_time = time.hour || time.minute || time.second || moment.fraction;
    if (wants_date)
        return store_fixed(target, &date, sizeof date, has_time ? OUTCOME_FRACTION_LOST : outcome);
    if (wants_time)
        return store_fixed(target, &time, sizeof time, moment.fraction ? OUTCOME_FRACTION_LOST : outcome);
    return store_fixed(target, &moment, sizeof moment, outcome);
}

static Outcome store_present(Value value, Hs2Type type, const Target *target, Pieces *pieces)
{
    SQLSMALLINT c_type = target->c_type;
    if (c_type == SQL_C_CHAR || c_type == SQL_C_WCHAR || c_type == SQL_C_BINARY)
        return store_piece(value, type, target, pieces);
    if (type == HS2_BINARY)
        return OUTCOME_NO_CONVERSION;
    if (c_type >= SQL_C_TYPE_DATE && c_type <= SQL_C_TYPE_TIMESTAMP)
        return store_moment(value, type, target);
    if (type == HS2_DATE || type == HS2_TIMESTAMP)
        return OUTCOME_NO_CONVERSION;
    if (c_type == SQL_C_DOUBLE || c_type == SQL_C_FLOAT)
        return store_real(value, target);
    if (c_type == SQL_C_NUMERIC)
        return store_numeric(value, target);
    return type_c_is_integer(c_type) ? store_integer(value, target) : OUTCOME_NO_CONVERSION;
}

/* As bytes, a number or a time is what SQL_C_DEFAULT would give, and is never cut. */
static Outcome store_whole_bytes(Value value, Hs2Type type, const Target *target, Pieces *pieces)
{
    Target native = *target;
    SQLSMALLINT c_type = column_type(&(Hs2Column){ .type = type }, 0).c_type;
    size_t size = type_c_size(c_type);
    if (size)
        native.c_type = c_type;
    if ((size ? size : value.length) > (size_t)target->capacity)
        return OUTCOME_OUT_OF_RANGE;
    return store_present(value, type, &native, pieces);
}

Outcome value_store(Value value, Hs2Type type, const Target *target, Pieces *pieces)
{
    Outcome outcome = OUTCOME_EXACT;
    if (value.kind != VALUE_NULL && target->c_type == SQL_C_BINARY && is_number_or_time(type))
        outcome = store_whole_bytes(value, type, target, pieces);
    else if (value.kind != VALUE_NULL)
        outcome = store_present(value, type, target, pieces);
    else if (target->indicator)
        memcpy(target->indicator, &(SQLLEN){ SQL_NULL_DATA }, sizeof(SQLLEN));
    else
        outcome = OUTCOME_NO_INDICATOR;
    pieces->finished = outcome == OUTCOME_EXACT || outcome == OUTCOME_FRACTION_LOST;
    return outcome;
}
