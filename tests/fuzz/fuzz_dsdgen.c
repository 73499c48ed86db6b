/* Text as dsdgen's command line, a word on each line, and as its file of parameters. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "cmd/compat/dsdgen_flags.h"

static void use_words(char **words)
{
    g_autoptr(Options) options = options_new((const OptionGroup *const[]){ &dsdgen_group, NULL });
    const DsdgenOptions *read = options_get(options, &dsdgen_group);
    if (dsdgen_read_flags(options, words, NULL))
        g_assert_true(strlen(read->delimiter) == 1 && *read->folder && read->child <= MAX(read->parallel, 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("params", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_assert_true(file_write_all(descriptor, data, size, path, NULL));
    use_words((char *[]){ "dsdgen", "-params", path, NULL });
    close(descriptor);

    /* The last -params wins, so no other file is read. */
    g_autofree char *text =
        g_strdup_printf("dsdgen\n%.*s\n-params\n/dev/null", (int)size, size ? (const char *)data : "");
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    use_words(words);
    return 0;
}
