/* Compression of whole buffers, through libraries. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { COMPRESSION_NONE, COMPRESSION_ZSTD, COMPRESSION_ZLIB, COMPRESSION_SNAPPY, COMPRESSION_LZ4 } Compression;

/* Indexed by Compression; ends in NULL. */
extern const char *const compression_names[];

/* What the caller knows of its bytes, so that no time goes into looking for what is not there. */
typedef enum {
    CONTENT_NOISE,    /* nothing to gain */
    CONTENT_SKEWED,   /* some byte values are common, but sequences do not repeat */
    CONTENT_PERIODIC, /* sequences may repeat; if they do not, it is noise */
    CONTENT_TEXT,     /* both */
} Content;

/* One for each thread. It writes zstd frames, Snappy and LZ4 blocks, and deflate data either bare or as gzip. */
typedef struct Compressor Compressor;

Compressor *compressor_new(Compression compression, bool gzip);
void compressor_free(Compressor *compressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compressor, compressor_free)

/* The most that any compression makes of `length` bytes. */
size_t compress_bound(size_t length);

/* Compresses under 1 GB into room for compress_bound bytes, and returns how many it used. The result does not depend
 * on earlier calls. */
size_t compressor_run(Compressor *compressor, Content content, const void *in, size_t length, void *out);
