#include "db/ddl/string_pool.h"

/* g_intern_string would do, but it leaks its table each time that grows, which fails the sanitizers. */
const char *db_string(const char *text)
{
    static GStringChunk *texts;
    if (!texts)
        texts = g_string_chunk_new(1 << 16);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

const char *db_stringf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return db_string(text);
}

const char *db_string_take(char *text)
{
    const char *pooled = db_string(text);
    g_free(text);
    return pooled;
}
