/* Programs that an optional server needs. Each is downloaded once, into a cache that all of a user's sandboxes share.
 */
#pragma once

#include "base/error.h"

typedef struct {
    const char *url; /* of a .jar, a .tar.gz or a .conda file */
    const char *sha256;
    int megabytes;
    const char *inside; /* the path of what is wanted in the archive; NULL for a jar */
} SandboxPackage;

/* Says how much there is to download of these packages, which are `const SandboxPackage *`, and that the programs to
 * unpack them are at hand. */
MUST_CHECK bool sandbox_packages_announce(const GPtrArray *packages, GError **error);

/* Does nothing when the cache has it. `java_folder` is the bin folder of any JDK. */
MUST_CHECK bool sandbox_package_fetch(const SandboxPackage *package, const char *java_folder, GError **error);

/* Where the jar, or the package's `inside`, lies once it has been fetched. */
char *sandbox_package_path(const SandboxPackage *package);
