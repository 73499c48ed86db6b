#include "odbc/driver/sql/dialect.h"

DriverTypeSpelling driver_dialect_spell_type(const DriverDialect *dialect, WireType type)
{
    const char *name = dialect->type_names[type];
    if (wire_type_is_machine_number(type) || type == WIRE_DECIMAL)
        return (DriverTypeSpelling){ .name = name };
    switch (type) {
    case WIRE_BINARY:
        return (DriverTypeSpelling){ .name = name, .prefix = dialect->binary_prefix, .suffix = dialect->binary_suffix };
    case WIRE_DATE:
        return (DriverTypeSpelling){ .name = name, .prefix = "DATE '", .suffix = "'" };
    case WIRE_TIME:
        return (DriverTypeSpelling){ .name = name, .prefix = "TIME '", .suffix = "'" };
    case WIRE_TIMESTAMP:
        return (DriverTypeSpelling){ .name = name, .prefix = "TIMESTAMP '", .suffix = "'" };
    default:
        return (DriverTypeSpelling){ .name = name, .prefix = "'", .suffix = "'" };
    }
}

WireType driver_dialect_find_type(const DriverDialect *dialect, const char *name)
{
    size_t length = strcspn(name, "(<");
    for (WireType type = 0; type < WIRE_TYPE_COUNT; type++) {
        const char *known = dialect->type_names[type];
        if (known && strlen(known) == length && g_ascii_strncasecmp(name, known, length) == 0)
            return type;
    }
    return WIRE_STRING;
}
