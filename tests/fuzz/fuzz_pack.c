/* Bytes as a pack of files. They are tried as they are, and compressed, since no fuzzer would find a valid frame. */
#include "tests/fuzz/fuzz.h"

#include <zstd.h>

#include "tpcds/launch/pack.h"

static void decode(const void *bytes, size_t length)
{
    g_autoptr(LaunchPack) pack = launch_pack_decode(bytes, length, NULL);
    if (!pack)
        return;
    for (const char *const *path = launch_pack_paths(pack); *path; path++) {
        g_autofree char *whole = g_canonicalize_filename(*path, "/folder");
        g_assert_true(g_str_has_prefix(whole, "/folder/") || g_str_equal(whole, "/folder"));
    }
    g_autoptr(GBytes) encoded = launch_pack_encode(pack);
    g_autoptr(LaunchPack) again = launch_pack_decode(g_bytes_get_data(encoded, NULL), g_bytes_get_size(encoded), NULL);
    g_assert_true(again && g_strv_equal(launch_pack_paths(pack), launch_pack_paths(again)));
}

static void compress_and_decode(const void *bytes, size_t length)
{
    size_t room = ZSTD_compressBound(length);
    g_autofree void *frame = g_malloc(room);
    decode(frame, ZSTD_compress(frame, room, bytes, length, 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decode(data, size);
    compress_and_decode(data, size);

    /* A sound pack, in which the bytes are a path. */
    g_autofree char *path = g_strndup((const char *)data, size);
    g_autoptr(GVariant) sound =
        g_variant_ref_sink(g_variant_new_parsed("('mr3ctl files 1', [(%^ay, b'content')])", path ?: ""));
    compress_and_decode(g_variant_get_data(sound), g_variant_get_size(sound));
    return 0;
}
