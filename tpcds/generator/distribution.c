#include "tpcds/generator/distribution.h"

#include <glib.h>
#include <pthread.h>

#include "base/embedded.h"

enum { GUIDE_LIMIT = 1 << 15 };

typedef struct {
    char *bytes; /* the cells, with the padding that a FormatString promises */
    DistributionColumn series;
    DistributionWeights weights;
} Entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *entries;

static FormatString cell_of(const char *line, int column)
{
    for (; column > 0; column--)
        line = strchr(line, '\t') + 1;
    return (FormatString){ .bytes = line, .length = strcspn(line, "\t\n") };
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

static int column_in(const char *header, const char *name)
{
    g_autofree char *line = g_strndup(header, strcspn(header, "\n"));
    g_auto(GStrv) names = g_strsplit(line, "\t", -1);
    for (int i = 0; names[i]; i++) {
        if (g_str_equal(names[i], name))
            return i;
    }
    g_assert_not_reached();
}

static Entry *parse(const char *file, const char *name)
{
    g_autofree char *path = g_strdup_printf("tpcds/generator/data/%s.tsv", file);
    const EmbeddedFile *source = embedded_find(path);
    const char *line = source->text;
    while (*line == '#')
        line = next_line(line);
    int column = column_in(line, name);

    Entry *entry = g_new0(Entry, 1);
    char *end = entry->bytes = g_malloc0(source->length + FORMAT_BATCH_PADDING);
    GArray *texts = g_array_new(false, false, sizeof(FormatString)),
           *numbers = g_array_new(false, false, sizeof(int32_t));
    while (*(line = next_line(line))) {
        FormatString cell = cell_of(line, column);
        cell.bytes = memcpy(end, cell.bytes, cell.length);
        end += cell.length + 1;
        int32_t number = (int32_t)strtol(cell.bytes, NULL, 10);
        entry->series.has_empty |= cell.length == 0;
        g_array_append_val(texts, cell);
        g_array_append_val(numbers, number);
    }
    entry->series.count = (int32_t)texts->len;
    entry->series.texts = (void *)g_array_free(texts, false);
    entry->series.numbers = (void *)g_array_free(numbers, false);
    return entry;
}

static DistributionWeights weigh(const DistributionColumn *series)
{
    int32_t *ends = g_new(int32_t, (size_t)series->count), total = 0;
    for (int32_t row = 0; row < series->count; row++)
        ends[row] = total += series->numbers[row];
    int shift = 0;
    while (total >> shift > GUIDE_LIMIT)
        shift++;
    uint16_t *guide = g_new(uint16_t, (size_t)(total >> shift) + 1), row = 0;
    for (int32_t level = 0; level < total; level += 1 << shift) {
        while (ends[row] <= level)
            row++;
        guide[level >> shift] = row;
    }
    return (DistributionWeights){ .total = total, .ends = ends, .guide = guide, .shift = shift };
}

static const Entry *find(const char *file, const char *column, bool weighed)
{
    char key[64];
    g_strlcpy(key, file, sizeof key);
    g_strlcat(key, column, sizeof key);
    pthread_mutex_lock(&lock);
    if (!entries)
        entries = g_hash_table_new(g_str_hash, g_str_equal);
    Entry *entry = g_hash_table_lookup(entries, key);
    if (!entry)
        g_hash_table_insert(entries, g_strdup(key), entry = parse(file, column));
    if (weighed && !entry->weights.ends)
        entry->weights = weigh(&entry->series);
    pthread_mutex_unlock(&lock);
    return entry;
}

const DistributionColumn *distribution_column(const char *file, const char *column)
{
    return &find(file, column, false)->series;
}

const DistributionWeights *distribution_weights(const char *file, const char *column)
{
    return &find(file, column, true)->weights;
}
