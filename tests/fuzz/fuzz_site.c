/* Bytes as a hive-site.xml, as the inside of one, and as values that refer to one another. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "hive/site/site.h"

#define DESCRIPTOR 200

static void expand(const Site *site, const char *name)
{
    g_autofree char *value = NULL, *secret = NULL;
    bool is_whole = site_get(site, name, &value, NULL), ends = site_get_secret(site, name, &secret, NULL);
    g_assert(is_whole ? ends && g_str_equal(g_strstrip(secret), value) : !value);
}

/* An include could name any file of this machine, so the only href that passes is the dictionary's: the file itself. */
static bool may_include_others(const GString *bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < bytes->len; i++) {
        if (bytes->str[i])
            g_string_append_c(text, bytes->str[i]);
    }
    g_string_replace(text, "href='" G_STRINGIFY(DESCRIPTOR) "'", "", 0);
    return strstr(text->str, "href") != NULL;
}

static void read_bytes(const GString *bytes)
{
    if (may_include_others(bytes))
        return;
    const char *path = "/proc/self/fd/" G_STRINGIFY(DESCRIPTOR);
    int descriptor = memfd_create("site", 0);
    g_assert(dup2(descriptor, DESCRIPTOR) >= 0 && file_write_all(descriptor, bytes->str, bytes->len, path, NULL));
    g_autoptr(Site) site = site_new();
    g_autoptr(GError) error = NULL;
    g_assert(site_read(site, path, &error) ? !error : error_is(error, ERROR_USAGE));
    close(descriptor);
    g_autofree const char **names = site_names(site);
    for (const char **name = names; *name; name++)
        expand(site, *name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(Site) site = site_new();
    g_auto(GStrv) values = g_strsplit(bytes->str, "\n", 3);
    for (int i = 0; values[i]; i++)
        site_define(site, (char[]){ (char)('a' + i), 0 }, values[i]);
    if (*values)
        expand(site, "a");

    read_bytes(bytes);
    g_string_prepend(bytes, "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>");
    read_bytes(g_string_append(bytes, "</configuration>"));
    return 0;
}
