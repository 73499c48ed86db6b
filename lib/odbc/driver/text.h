/* The text arguments of ODBC's functions. Narrow text is UTF-8, and wide text UTF-16. */
#pragma once

#include <glib.h>
#include <sql.h>

typedef enum {
    DRIVER_NARROW,
    DRIVER_WIDE,          /* lengths are in units of 16 bits */
    DRIVER_WIDE_IN_BYTES, /* lengths are in bytes, as for an argument that may also be a number */
} DriverEncoding;

/* Copy an application's text as UTF-8. The length may be SQL_NTS. They give NULL for a NULL text, and for wide text
 * that is malformed. */
GString *driver_text_read(const void *text, SQLLEN length, DriverEncoding encoding);
char *driver_text_dup(const void *text, SQLLEN length, DriverEncoding encoding);

typedef struct {
    const void *text;
    SQLSMALLINT length;
} DriverTextIn;

/* An application's buffer for a text, and where its length goes. Any pointer may be NULL. */
typedef struct {
    void *buffer;
    SQLLEN capacity;
    DriverEncoding encoding;
    SQLSMALLINT *length;
    SQLINTEGER *long_length;
} DriverTextOut;

static inline DriverTextOut driver_text_out(void *buffer, SQLLEN capacity, DriverEncoding encoding, SQLSMALLINT *length)
{
    return (DriverTextOut){ .buffer = buffer, .capacity = capacity, .encoding = encoding, .length = length };
}

/* For the functions whose lengths have 32 bits. */
static inline DriverTextOut driver_text_out_long(void *buffer, SQLLEN capacity, DriverEncoding encoding,
                                                 SQLINTEGER *length)
{
    return (DriverTextOut){ .buffer = buffer, .capacity = capacity, .encoding = encoding, .long_length = length };
}

/* Text that does not fit is truncated, which is reported on the handle unless that is NULL. */
SQLRETURN driver_text_write(void *handle, const char *text, DriverTextOut out);
