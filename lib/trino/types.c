#include "trino/types.h"

#include "base/decimal.h"

/* Programs allocate for a declared length. A longer one than this is as good as none. */
enum { LONGEST_DECLARED_TEXT = 65536, MOST_FRACTION_DIGITS = 9 };

static WireType find_type(const char *name, size_t length)
{
    static const struct {
        const char *name;
        WireType type;
    } types[] = {
        { "boolean", WIRE_BOOLEAN },
        { "tinyint", WIRE_TINYINT },
        { "smallint", WIRE_SMALLINT },
        { "integer", WIRE_INT },
        { "bigint", WIRE_BIGINT },
        { "real", WIRE_FLOAT },
        { "double", WIRE_DOUBLE },
        { "decimal", WIRE_DECIMAL },
        { "char", WIRE_CHAR },
        { "varchar", WIRE_VARCHAR },
        { "varbinary", WIRE_BINARY },
        { "date", WIRE_DATE },
        { "time", WIRE_TIME },
        { "timestamp", WIRE_TIMESTAMP },
        { "interval year to month", WIRE_INTERVAL_YEAR_MONTH },
        { "interval day to second", WIRE_INTERVAL_DAY_TIME },
        { "array", WIRE_ARRAY },
        { "map", WIRE_MAP },
        { "row", WIRE_STRUCT },
        { "unknown", WIRE_NULL },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strlen(types[i].name) == length && g_ascii_strncasecmp(name, types[i].name, length) == 0)
            return types[i].type;
    }
    return WIRE_USER_DEFINED;
}

WireColumn trino_type_parse(const char *name)
{
    size_t length = strcspn(name, "(");
    char *rest = NULL;
    int64_t size = name[length] ? g_ascii_strtoll(name + length + 1, &rest, 10) : -1;
    int64_t scale = rest && *rest == ',' ? g_ascii_strtoll(rest + 1, NULL, 10) : 0;
    WireType type = find_type(name, length);
    switch (type) {
    case WIRE_DECIMAL:
        size = size < 1 ? DECIMAL_MAX_DIGITS : MIN(size, DECIMAL_MAX_DIGITS);
        return (WireColumn){ .type = type, .size = (int)size, .scale = (int)CLAMP(scale, 0, size) };
    case WIRE_CHAR:
    case WIRE_VARCHAR:
        if (size < 0 || size > LONGEST_DECLARED_TEXT)
            return (WireColumn){ .type = WIRE_STRING };
        return (WireColumn){ .type = type, .size = (int)size };
    case WIRE_TIME:
    case WIRE_TIMESTAMP:
        if (size > MOST_FRACTION_DIGITS || g_str_has_suffix(name, " with time zone"))
            return (WireColumn){ .type = WIRE_USER_DEFINED };
        return (WireColumn){ .type = type };
    default:
        return (WireColumn){ .type = type };
    }
}
