/* Telling the metadata that we wrote from what an engine has made of it since.
 *
 * An engine names what it writes with random UUIDs. Ours are derived from the table's contents and start with a fixed
 * mark, and the name of each of our files holds the table's. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ICEBERG_METADATA_FOLDER "metadata"

enum { ICEBERG_UUID_SIZE = 37 };

typedef struct {
    char uuid[ICEBERG_UUID_SIZE];
    int64_t snapshot_id; /* of the snapshot that we write */
} IcebergIdentity;

/* `fingerprint` is any bytes that differ whenever the table's location or files do. */
IcebergIdentity iceberg_identity_new(const void *fingerprint, size_t length);

/* ---- Paths, which are all from the table's folder. Free them with g_free. */

char *iceberg_metadata_path(const IcebergIdentity *identity);
char *iceberg_statistics_path(const IcebergIdentity *identity);
char *iceberg_manifest_list_path(const IcebergIdentity *identity);
char *iceberg_manifest_path(const IcebergIdentity *identity, unsigned number);

/* Whether one of those four could have given the path, for any identity. */
bool iceberg_is_own_path(const char *path);

/* Whether it is the path of a metadata file, ours or an engine's. */
bool iceberg_is_metadata_path(const char *path);

/* ---- An engine's metadata file */

/* Larger ones need not be read: only a long history makes one. */
enum { ICEBERG_UNCHANGED_METADATA_LIMIT = 16 << 20 };

/* Whether the text describes a table that we wrote at `location`, with the same rows, columns and partitioning, and no
 * other snapshot. Engines write such a file to set a property or to add statistics. If so, it sets *identity. */
bool iceberg_metadata_is_unchanged(const GString *text, const char *location, IcebergIdentity *identity);
