/* Any text as an env.sh. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "mr3env/env_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("env.sh", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(EnvFile) file = env_file_new();
    if (!file_write_all(descriptor, data, size, path, NULL))
        abort();
    const char *value = env_file_read(file, path, NULL) ? env_file_get(file, "A", NULL) : NULL;
    if (value && !g_utf8_validate(value, -1, NULL))
        abort();
    close(descriptor);
    return 0;
}
