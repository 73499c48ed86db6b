/* Compresses whole buffers, through the libraries of each codec. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FORMAT_COMPRESSION_NONE,
    FORMAT_COMPRESSION_ZSTD,
    FORMAT_COMPRESSION_ZLIB,
    FORMAT_COMPRESSION_SNAPPY,
    FORMAT_COMPRESSION_LZ4,
} FormatCompression;

/* Indexed by FormatCompression; ends in NULL. */
extern const char *const format_compression_names[];

/* A codec gains in two ways: it finds sequences that repeat, and it gives common bytes short (Huffman) codes. A hint
 * says which of the two can work on a buffer, so that no time is spent on the other. A wrong hint costs only size or
 * time. */
typedef enum {
    FORMAT_HINT_RANDOM,    /* neither can work */
    FORMAT_HINT_SKEWED,    /* some byte values are common, but sequences do not repeat */
    FORMAT_HINT_REPEATING, /* sequences may repeat, but no byte value is common */
    FORMAT_HINT_TEXT,      /* both can work */
} FormatCompressionHint;

/* Each thread needs its own. It writes zstd frames, Snappy blocks, LZ4 blocks or deflate data. */
typedef struct FormatCompressor FormatCompressor;

/* With `gzip`, deflate data gets gzip's header and checksum; otherwise it has no framing. */
FormatCompressor *format_compressor_new(FormatCompression compression, bool gzip);
void format_compressor_free(FormatCompressor *compressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatCompressor, format_compressor_free)

/* Returns the most bytes that any codec makes of `length` bytes. */
size_t format_compress_bound(size_t length);

/* Compresses less than 1 GB, and returns the length of the result. `out` must have room for
 * format_compress_bound(length) bytes. The result does not depend on earlier calls. */
size_t format_compress_unchecked(FormatCompressor *compressor, FormatCompressionHint hint, const void *in,
                                 size_t length, void *out);
