/* Checking a download. */
#include <openssl/sha.h>

#include "base/text.h"
#include "sandbox/internal.h"

bool sandbox_checksum_check(const char *path, const char *sha256, const char *advice, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    /* OpenSSL's is several times as fast as GLib's. */
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file), digest);
    g_autofree char *found = text_to_hex(digest, sizeof digest);
    if (!g_str_equal(found, sha256))
        return fail(error, ERROR_FAILED, "%s has the SHA-256 %s, not %s; %s and try again", path, found, sha256,
                    advice);
    return true;
}
