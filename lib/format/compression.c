#include "format/compression.h"

#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* for the name of ZSTD_c_literalCompressionMode */
#include <zstd.h>

enum { HINT_COUNT = FORMAT_HINT_TEXT + 1 };

const char *const format_compression_names[] = { "none", "zstd", "zlib", "snappy", "lz4", NULL };

/* The libraries' contexts are made on first use. */
struct FormatCompressor {
    FormatCompression compression;
    bool gzip;
    ZSTD_CCtx *zstd[HINT_COUNT];              /* by hint */
    struct libdeflate_compressor *deflate[2]; /* by level */
};

FormatCompressor *format_compressor_new(FormatCompression compression, bool gzip)
{
    FormatCompressor *compressor = g_new(FormatCompressor, 1);
    *compressor = (FormatCompressor){ .compression = compression, .gzip = gzip };
    return compressor;
}

void format_compressor_free(FormatCompressor *compressor)
{
    if (!compressor)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(compressor->zstd); i++)
        ZSTD_freeCCtx(compressor->zstd[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(compressor->deflate); i++)
        libdeflate_free_compressor(compressor->deflate[i]);
    g_free(compressor);
}

/* Snappy's bound is the largest of all, and the 64 bytes leave room for the headers of the other codecs. */
size_t format_compress_bound(size_t length)
{
    return snappy_max_compressed_length(length) + 64;
}

/* Negative levels skip ahead while they search for repeats, and leave out Huffman coding unless it is asked for. So the
 * lowest level is a plain copy, or Huffman coding alone. */
static int zstd_level(FormatCompressionHint hint)
{
    if (hint == FORMAT_HINT_TEXT)
        return 1;
    if (hint == FORMAT_HINT_REPEATING)
        return -1;
    return ZSTD_minCLevel();
}

static ZSTD_CCtx *zstd_new(FormatCompressionHint hint)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    g_assert(context);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, zstd_level(hint));
    /* Where nothing repeats, the table of earlier sequences is of no use, and the smallest is the quickest to clear. */
    if (hint == FORMAT_HINT_RANDOM || hint == FORMAT_HINT_SKEWED)
        ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
    if (hint == FORMAT_HINT_SKEWED)
        ZSTD_CCtx_setParameter(context, ZSTD_c_literalCompressionMode, 1);
    return context;
}

static size_t run_zstd(FormatCompressor *compressor, FormatCompressionHint hint, const void *in, size_t length,
                       void *out)
{
    if (!compressor->zstd[hint])
        compressor->zstd[hint] = zstd_new(hint);
    size_t size = ZSTD_compress2(compressor->zstd[hint], out, format_compress_bound(length), in, length);
    return ZSTD_isError(size) ? 0 : size;
}

static size_t run_lz4(const void *in, size_t length, void *out)
{
    return (size_t)LZ4_compress_default(in, out, (int)length, (int)format_compress_bound(length));
}

static size_t run_deflate(FormatCompressor *compressor, FormatCompressionHint hint, const void *in, size_t length,
                          void *out)
{
    /* Deflate is slowest where nothing repeats, and LZ4 finds that out in a small part of the time. */
    bool incompressible = hint == FORMAT_HINT_RANDOM;
    if (hint == FORMAT_HINT_REPEATING)
        incompressible = run_lz4(in, length, out) >= length;
    int level = incompressible ? 0 : 1;
    if (!compressor->deflate[level])
        compressor->deflate[level] = libdeflate_alloc_compressor(level);
    g_assert(compressor->deflate[level]);
    if (compressor->gzip)
        return libdeflate_gzip_compress(compressor->deflate[level], in, length, out, format_compress_bound(length));
    return libdeflate_deflate_compress(compressor->deflate[level], in, length, out, format_compress_bound(length));
}

size_t format_compress_unchecked(FormatCompressor *compressor, FormatCompressionHint hint, const void *in,
                                 size_t length, void *out)
{
    size_t size = format_compress_bound(length);
    switch (compressor->compression) {
    case FORMAT_COMPRESSION_NONE:
        memcpy(out, in, length);
        return length;
    case FORMAT_COMPRESSION_ZSTD:
        size = run_zstd(compressor, hint, in, length, out);
        break;
    case FORMAT_COMPRESSION_ZLIB:
        size = run_deflate(compressor, hint, in, length, out);
        break;
    case FORMAT_COMPRESSION_SNAPPY:
        if (snappy_compress(in, length, out, &size) != SNAPPY_OK)
            size = 0;
        break;
    case FORMAT_COMPRESSION_LZ4:
        size = run_lz4(in, length, out);
        break;
    }
    if (size == 0) /* there is room for any result, so only memory can have run out */
        g_error("%s could not compress %zu bytes", format_compression_names[compressor->compression], length);
    return size;
}
