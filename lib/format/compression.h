/* Compression of whole buffers, through libraries. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FORMAT_COMPRESSION_NONE,
    FORMAT_COMPRESSION_ZSTD,
    FORMAT_COMPRESSION_ZLIB,
    FORMAT_COMPRESSION_SNAPPY,
    FORMAT_COMPRESSION_LZ4
} FormatCompression;

/* Indexed by FormatCompression; ends in NULL. */
extern const char *const format_compression_names[];

/* What the caller knows of its bytes, so that no time goes into looking for what is not there. */
typedef enum {
    FORMAT_HINT_RANDOM,    /* nothing to gain */
    FORMAT_HINT_SKEWED,    /* some byte values are common, but sequences do not repeat */
    FORMAT_HINT_REPEATING, /* sequences may repeat; if they do not, it is noise */
    FORMAT_HINT_TEXT,      /* both */
} FormatCompressionHint;

/* One for each thread. It writes zstd frames, Snappy and LZ4 blocks, and deflate data either bare or as gzip. */
typedef struct FormatCompressor FormatCompressor;

FormatCompressor *format_compressor_new(FormatCompression compression, bool gzip);
void format_compressor_free(FormatCompressor *compressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatCompressor, format_compressor_free)

/* The most that any compression makes of `length` bytes. */
size_t format_compress_bound(size_t length);

/* Compresses under 1 GB into room for format_compress_bound bytes, and returns how many it used. The result does not
 * depend on earlier calls. */
size_t format_compress_unchecked(FormatCompressor *compressor, FormatCompressionHint hint, const void *in,
                                 size_t length, void *out);
