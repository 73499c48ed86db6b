#include "iceberg/identity.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/json.h"

#define UUID_MARK "6d723363" /* "mr3c" in ASCII */
#define UUID_PATTERN UUID_MARK "(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
#define IN_FOLDER ICEBERG_METADATA_FOLDER "/"

static IcebergIdentity identity_of_uuid(const char *uuid)
{
    IcebergIdentity identity = { .snapshot_id = (int64_t)(XXH3_64bits(uuid, strlen(uuid)) >> 1) };
    g_strlcpy(identity.uuid, uuid, sizeof identity.uuid);
    return identity;
}

/* The UUID is of version 8, whose bits are free apart from that digit and the variant. */
IcebergIdentity iceberg_identity_new(const void *fingerprint, size_t length)
{
    XXH128_hash_t hash = XXH3_128bits(fingerprint, length);
    g_autofree char *uuid =
        g_strdup_printf(UUID_MARK "-%04" PRIx64 "-8%03" PRIx64 "-8%03" PRIx64 "-%012" PRIx64, hash.high64 >> 48,
                        hash.high64 >> 36 & 0xfff, hash.high64 >> 24 & 0xfff, hash.low64 >> 16);
    return identity_of_uuid(uuid);
}

/* Engines count a table's versions on from the number that starts this name. */
char *iceberg_metadata_path(const IcebergIdentity *identity)
{
    return g_strdup_printf(IN_FOLDER "00000-%s.metadata.json", identity->uuid);
}

char *iceberg_statistics_path(const IcebergIdentity *identity)
{
    return g_strdup_printf(IN_FOLDER "%s.stats", identity->uuid);
}

char *iceberg_manifest_list_path(const IcebergIdentity *identity)
{
    return g_strdup_printf(IN_FOLDER "snap-%" PRId64 "-1-%s.avro", identity->snapshot_id, identity->uuid);
}

char *iceberg_manifest_path(const IcebergIdentity *identity, unsigned number)
{
    return g_strdup_printf(IN_FOLDER "%s-m%u.avro", identity->uuid, number);
}

bool iceberg_is_own_path(const char *path)
{
    const char *pattern = "\\A" IN_FOLDER "(00000-" UUID_PATTERN "\\.metadata\\.json|" UUID_PATTERN
                          "(\\.stats|-m\\d+\\.avro)|snap-\\d+-1-" UUID_PATTERN "\\.avro)\\z";
    return strstr(path, UUID_MARK) && g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

bool iceberg_is_metadata_path(const char *path)
{
    return g_str_has_prefix(path, IN_FOLDER) &&
           (g_str_has_suffix(path, ".metadata.json") || g_str_has_suffix(path, ".metadata.json.gz"));
}

bool iceberg_metadata_is_unchanged(const GString *text, const char *location, IcebergIdentity *identity)
{
    g_autoptr(json_t) root = json_loadb(text->str, text->len, 0, NULL);
    const char *uuid, *own_location;
    json_int_t snapshot_id, schema_id, spec_id;
    json_t *snapshots;
    if (json_unpack(root, "{ss ss sI sI sI so}", "table-uuid", &uuid, "location", &own_location, "current-snapshot-id",
                    &snapshot_id, "current-schema-id", &schema_id, "default-spec-id", &spec_id, "snapshots",
                    &snapshots) != 0)
        return false;
    if (!g_regex_match_simple("\\A" UUID_PATTERN "\\z", uuid, G_REGEX_RAW, 0))
        return false;
    *identity = identity_of_uuid(uuid);
    return g_str_equal(own_location, location) && snapshot_id == identity->snapshot_id &&
           json_array_size(snapshots) == 1 && schema_id == 0 && spec_id == 0;
}
