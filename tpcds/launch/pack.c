/* The bytes are one zstd frame, with its checksum. It holds a GVariant: the format's name, and each path with its
 * content. */
#include "tpcds/launch/pack.h"

#include <zstd.h>

#define FORMAT "mr3ctl files 1"
#define LAYOUT "(sa(ayay))"

/* The most that the GVariant adds to each file, and to the whole. */
enum { OVERHEAD = 64 };

struct LaunchPack {
    GArray *paths;        /* of char *, which `contents` owns; ends in NULL */
    GHashTable *contents; /* GBytes by path */
    size_t size;          /* no less than that of the GVariant */
};

LaunchPack *launch_pack_new(void)
{
    LaunchPack *pack = g_new(LaunchPack, 1);
    *pack = (LaunchPack){
        .paths = g_array_new(true, false, sizeof(char *)),
        .contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .size = OVERHEAD,
    };
    return pack;
}

void launch_pack_free(LaunchPack *pack)
{
    if (!pack)
        return;
    g_hash_table_unref(pack->contents);
    g_array_unref(pack->paths);
    g_free(pack);
}

bool launch_pack_takes_path(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return *path && *path != '/' && !g_strv_contains((const char *const *)names, "..");
}

bool launch_pack_has_room(const LaunchPack *pack, const char *path, size_t length)
{
    return length <= LAUNCH_PACK_MAX_BYTES && pack->size + strlen(path) + length + OVERHEAD <= LAUNCH_PACK_MAX_BYTES;
}

bool launch_pack_add(LaunchPack *pack, const char *path, const void *bytes, size_t length, GError **error)
{
    if (launch_pack_get(pack, path))
        return true;
    if (!launch_pack_takes_path(path))
        return fail(error, ERROR_USAGE, "the path %s leads out of its folder", path);
    if (!launch_pack_has_room(pack, path, length))
        return fail(error, ERROR_USAGE, "with %s there are more than %d MiB to carry", path,
                    LAUNCH_PACK_MAX_BYTES >> 20);
    char *copy = g_strdup(path);
    g_array_append_val(pack->paths, copy);
    g_hash_table_insert(pack->contents, copy, g_bytes_new(bytes, length));
    pack->size += strlen(path) + length + OVERHEAD;
    return true;
}

const char *const *launch_pack_paths(const LaunchPack *pack)
{
    return (const char *const *)pack->paths->data;
}

GBytes *launch_pack_get(const LaunchPack *pack, const char *path)
{
    return g_hash_table_lookup(pack->contents, path);
}

static GVariant *to_variant(const LaunchPack *pack)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(ayay)"));
    for (const char *const *path = launch_pack_paths(pack); *path; path++) {
        GVariant *content = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, launch_pack_get(pack, *path), true);
        g_variant_builder_add(&files, "(^ay@ay)", *path, content);
    }
    return g_variant_ref_sink(g_variant_new(LAYOUT, FORMAT, &files));
}

void launch_pack_digest(const LaunchPack *pack, GChecksum *checksum)
{
    g_autoptr(GVariant) variant = to_variant(pack);
    g_checksum_update(checksum, g_variant_get_data(variant), (gssize)g_variant_get_size(variant));
}

GBytes *launch_pack_encode(const LaunchPack *pack)
{
    g_autoptr(GVariant) variant = to_variant(pack);
    size_t room = ZSTD_compressBound(g_variant_get_size(variant));
    void *bytes = g_malloc(room);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t length = ZSTD_compress2(context, bytes, room, g_variant_get_data(variant), g_variant_get_size(variant));
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(length))
        g_error("cannot compress: %s", ZSTD_getErrorName(length));
    return g_bytes_new_take(bytes, length);
}

/* NULL unless the bytes are whole, and of our layout. */
static GVariant *decompress(const void *bytes, size_t length)
{
    unsigned long long size = ZSTD_getFrameContentSize(bytes, length);
    g_autofree void *plain = size <= LAUNCH_PACK_MAX_BYTES ? g_try_malloc(size) : NULL;
    if (!plain || ZSTD_decompress(plain, size, bytes, length) != size)
        return NULL;
    g_autoptr(GBytes) owned = g_bytes_new_take(g_steal_pointer(&plain), size);
    g_autoptr(GVariant) variant = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(LAYOUT), owned, false));
    return g_variant_is_normal_form(variant) ? g_steal_pointer(&variant) : NULL;
}

static bool add_files(LaunchPack *pack, GVariant *variant)
{
    const char *format;
    g_autoptr(GVariant) files = NULL;
    g_variant_get(variant, "(&s@a(ayay))", &format, &files);
    for (size_t i = 0; i < g_variant_n_children(files); i++) {
        g_autofree char *path = NULL;
        g_autoptr(GVariant) content = NULL;
        g_variant_get_child(files, i, "(^ay@ay)", &path, &content);
        if (!launch_pack_add(pack, path, g_variant_get_data(content), g_variant_get_size(content), NULL))
            return false;
    }
    return g_str_equal(format, FORMAT);
}

LaunchPack *launch_pack_decode(const void *bytes, size_t length, GError **error)
{
    g_autoptr(GVariant) variant = decompress(bytes, length);
    g_autoptr(LaunchPack) pack = launch_pack_new();
    if (variant && add_files(pack, variant))
        return g_steal_pointer(&pack);
    error_set(error, ERROR_PROTOCOL,
              "the files were damaged on their way, or the image holds another version of mr3ctl than this machine");
    return NULL;
}

bool launch_pack_extract(const LaunchPack *pack, const char *folder, GError **error)
{
    for (const char *const *name = launch_pack_paths(pack); *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        size_t length;
        const char *bytes = g_bytes_get_data(launch_pack_get(pack, *name), &length);
        if (g_mkdir_with_parents(parent, 0777) != 0)
            return fail_errno(error, "cannot make %s", parent);
        GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
        if (!g_file_set_contents_full(path, bytes ?: "", (gssize)length, flags, 0666, error))
            return false;
    }
    return true;
}
