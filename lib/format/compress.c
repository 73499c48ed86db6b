#include "format/compress.h"

#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* for the name of ZSTD_c_literalCompressionMode */
#include <zstd.h>

enum { CONTENTS = CONTENT_TEXT + 1 };

const char *const compression_names[] = { "none", "zstd", "zlib", "snappy", "lz4", NULL };

/* The libraries' contexts are made on first use. */
struct Compressor {
    Compression compression;
    bool gzip;
    ZSTD_CCtx *zstd[CONTENTS];
    struct libdeflate_compressor *deflate[2]; /* by level */
};

Compressor *compressor_new(Compression compression, bool gzip)
{
    Compressor *compressor = g_new(Compressor, 1);
    *compressor = (Compressor){ compression, gzip };
    return compressor;
}

void compressor_free(Compressor *compressor)
{
    if (!compressor)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(compressor->zstd); i++)
        ZSTD_freeCCtx(compressor->zstd[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(compressor->deflate); i++)
        libdeflate_free_compressor(compressor->deflate[i]);
    g_free(compressor);
}

/* Snappy's is the loosest; the rest is for the others' headers. */
size_t compress_bound(size_t length)
{
    return snappy_max_compressed_length(length) + 64;
}

/* Negative levels skip ahead in search of matches, and leave out Huffman coding unless it is asked for. So the lowest
 * level, with a tiny table to clear, is either a plain copy or Huffman coding alone. */
static ZSTD_CCtx *zstd_new(Content content)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    g_assert(context);
    bool matches = content == CONTENT_PERIODIC || content == CONTENT_TEXT;
    int level = content == CONTENT_TEXT ? 1 : matches ? -1 : ZSTD_minCLevel();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    if (!matches)
        ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
    if (content == CONTENT_SKEWED)
        ZSTD_CCtx_setParameter(context, ZSTD_c_literalCompressionMode, 1);
    return context;
}

static size_t run_zstd(Compressor *compressor, Content content, const void *in, size_t length, void *out)
{
    if (!compressor->zstd[content])
        compressor->zstd[content] = zstd_new(content);
    size_t size = ZSTD_compress2(compressor->zstd[content], out, compress_bound(length), in, length);
    return ZSTD_isError(size) ? 0 : size;
}

static size_t run_lz4(const void *in, size_t length, void *out)
{
    return (size_t)LZ4_compress_default(in, out, (int)length, (int)compress_bound(length));
}

static size_t run_deflate(Compressor *compressor, Content content, const void *in, size_t length, void *out)
{
    /* Deflate is slowest where nothing repeats, and LZ4 finds that out in a small part of the time. */
    bool noise = content == CONTENT_NOISE || (content == CONTENT_PERIODIC && run_lz4(in, length, out) >= length);
    int level = noise ? 0 : 1;
    if (!compressor->deflate[level])
        compressor->deflate[level] = libdeflate_alloc_compressor(level);
    g_assert(compressor->deflate[level]);
    if (compressor->gzip)
        return libdeflate_gzip_compress(compressor->deflate[level], in, length, out, compress_bound(length));
    return libdeflate_deflate_compress(compressor->deflate[level], in, length, out, compress_bound(length));
}

size_t compressor_run(Compressor *compressor, Content content, const void *in, size_t length, void *out)
{
    size_t size = compress_bound(length);
    switch (compressor->compression) {
    case COMPRESSION_NONE:
        memcpy(out, in, length);
        return length;
    case COMPRESSION_ZSTD:
        size = run_zstd(compressor, content, in, length, out);
        break;
    case COMPRESSION_ZLIB:
        size = run_deflate(compressor, content, in, length, out);
        break;
    case COMPRESSION_SNAPPY:
        if (snappy_compress(in, length, out, &size) != SNAPPY_OK)
            size = 0;
        break;
    case COMPRESSION_LZ4:
        size = run_lz4(in, length, out);
        break;
    }
    if (size == 0) /* there is room for any result, so only memory can have run out */
        g_error("%s could not compress %zu bytes", compression_names[compressor->compression], length);
    return size;
}
