/* A set of files as one compressed string of bytes, in which a run's inputs go to its Pod and its results come back. */
#pragma once

#include "base/error.h"

enum { LAUNCH_PACK_MAX_BYTES = 256 << 20 }; /* before compression */

typedef struct LaunchPack LaunchPack;

LaunchPack *launch_pack_new(void);
void launch_pack_free(LaunchPack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchPack, launch_pack_free)

/* Whether the path is relative, and leads to a place inside the folder from which it starts. */
bool launch_pack_takes_path(const char *path);

/* Copies the bytes, unless the pack has that path already. Fails when the path is not fit, or the pack is full. */
MUST_CHECK bool launch_pack_add(LaunchPack *pack, const char *path, const void *bytes, size_t length, GError **error);

bool launch_pack_has_room(const LaunchPack *pack, const char *path, size_t length);

/* The paths in the order in which they were added, ending in NULL. They are borrowed. */
const char *const *launch_pack_paths(const LaunchPack *pack);

/* Borrowed; NULL when the pack has no such file. */
GBytes *launch_pack_get(const LaunchPack *pack, const char *path);

/* Adds the paths and their contents to a checksum. */
void launch_pack_digest(const LaunchPack *pack, GChecksum *checksum);

GBytes *launch_pack_encode(const LaunchPack *pack);

/* Bytes that are damaged, cut short or of another version are ERROR_PROTOCOL. */
MUST_CHECK LaunchPack *launch_pack_decode(const void *bytes, size_t length, GError **error);

/* Writes the files under a folder, in order, and replaces those of the same names. */
MUST_CHECK bool launch_pack_extract(const LaunchPack *pack, const char *folder, GError **error);
