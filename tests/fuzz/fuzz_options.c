/* Any bytes as a configuration file, and as a command line with a word on each line. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "options/options.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
    char *text, *path, *secret, *kept;
    json_t *tree;
    bool flag, withheld;
    int64_t integer;
    double number, duration;
    int choice;
    GArray *integers;
    GPtrArray *strings, *words, *pairs, *records;
} Sample;

#define ROW(field, kind)                                                                                               \
    .name = #field, .key = "a." #field, .type = (kind), .offset = offsetof(Sample, field), .help = ""

/* clang-format off */
static const Option record_rows[] = { { ROW(text, OPTION_STRING), .required = true }, { ROW(words, OPTION_WORDS) } };
static const OptionGroup record_group = OPTION_GROUP("Record", Sample, record_rows);

static const Option rows[] = {
    { ROW(text, OPTION_STRING), .letter = 't' },
    { ROW(path, OPTION_PATH) },
    { .key = "a.secret", .offset = offsetof(Sample, secret), .secret = true },
    { .key = "a.kept", .offset = offsetof(Sample, kept), .secret = true, .takes_reference = true },
    { ROW(withheld, OPTION_FLAG), .withholds_secrets = true },
    { ROW(tree, OPTION_TREE) },
    { ROW(flag, OPTION_FLAG), .fallback = "true" },
    { ROW(integer, OPTION_INTEGER), .min = -5, .max = 5 },
    { ROW(number, OPTION_NUMBER) },
    { ROW(duration, OPTION_DURATION) },
    { ROW(choice, OPTION_CHOICE), .choices = (const char *const[]){ "x", "y", NULL } },
    { ROW(integers, OPTION_INTEGERS) },
    { ROW(strings, OPTION_STRINGS) },
    { ROW(words, OPTION_WORDS) },
    { ROW(pairs, OPTION_PAIRS) },
    { ROW(records, OPTION_RECORDS), .fields = &record_group },
};
/* clang-format on */
static const OptionGroup group = OPTION_GROUP("Sample", Sample, rows);

static void read_as_file(Options *options, const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("mr3ctl.yaml", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;
    g_assert(file_write_all(descriptor, data, size, path, NULL));
    g_assert(options_read_file(options, path, NULL, &error) || error_is(error, ERROR_USAGE));
    close(descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* {file: PATH} would open whatever the input names. */
    if (memmem(data, size, "file", strlen("file")))
        return -1;
    g_autoptr(Options) options = options_new((const OptionGroup *const[]){ &group, NULL });
    g_autofree char *line = g_strdup_printf("program\n%.*s", (int)size, (const char *)data);
    g_auto(GStrv) argv = g_strsplit(line, "\n", -1);
    g_strfreev(options_read_flags(options, (int)g_strv_length(argv), argv));
    read_as_file(options, data, size);

    g_autoptr(GError) error = NULL;
    g_assert(options_check(options, &error) || error_is(error, ERROR_USAGE));
    const Sample *sample = options_get(options, &group);
    g_assert(ABS(sample->integer) <= 5 && isfinite(sample->number) && sample->choice < 2);
    g_assert(sample->duration >= 0 && sample->duration * G_USEC_PER_SEC < (double)INT64_MAX);
    return 0;
}
