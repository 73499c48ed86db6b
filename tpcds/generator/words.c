#include "tpcds/generator/words.h"

static Text literal(Fill *fill, const char *text)
{
    const char *start = fill->text_end;
    text_add_string(fill, text);
    return text_since(fill, start);
}

Text *put_constant(Fill *fill, const char *text)
{
    Text *out = put_column(fill)->text, value = literal(fill, text);
    for (size_t i = 0; i < fill->batch->rows; i++)
        out[i] = value;
    return out;
}

Text *put_flag(Fill *fill, const int32_t *flags)
{
    Text *out = put_column(fill)->text, letters[] = { literal(fill, "N"), literal(fill, "Y") };
    for (size_t i = 0; i < fill->batch->rows; i++)
        out[i] = letters[flags[i]];
    return out;
}

Text *put_cells(Fill *fill, const char *file, const char *column, const int32_t *rows)
{
    const Series *series = distribution_series(file, column);
    const Text *cells = series->texts;
    Column *out = put_column(fill);
    Text *texts = out->text;
    size_t count = fill->batch->rows;
    for (size_t i = 0; i < count; i++)
        texts[i] = cells[rows[i]];
    for (size_t i = 0; series->has_empty && i < count; i++)
        out->nulls[i] |= texts[i].length == 0;
    out->has_nulls |= series->has_empty;
    return texts;
}

Text *put_drawn(Fill *fill, Stream stream, const char *file)
{
    return put_cells(fill, file, "name", draw_row(fill->rows, stream, file, "weight"));
}

Text *put_business_key(Fill *fill, const int32_t *numbers)
{
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        /* A letter for each four bits, lowest first; the upper half of dsdgen's 64-bit number leads, and is zero. */
        uint64_t nibbles = (uint32_t)numbers[i];
        nibbles = (nibbles | nibbles << 16) & UINT64_C(0x0000FFFF0000FFFF);
        nibbles = (nibbles | nibbles << 8) & UINT64_C(0x00FF00FF00FF00FF);
        nibbles = (nibbles | nibbles << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
        const uint64_t all_a = UINT64_C(0x4141414141414141), letters[] = { all_a, GUINT64_TO_LE(all_a + nibbles) };
        out[i] = (Text){ memcpy(fill->text_end, letters, sizeof letters), sizeof letters };
        fill->text_end += sizeof letters;
    }
    return out;
}

void text_add_syllables(Fill *fill, const Series *syllables, int32_t number, size_t limit)
{
    for (; number > 0 && syllables->texts[number % 10].length <= limit; number /= 10) {
        text_add(fill, syllables->texts[number % 10]);
        limit -= syllables->texts[number % 10].length;
    }
}

Text *put_syllables(Fill *fill, const int32_t *numbers, size_t limit)
{
    const Series *syllables = distribution_series("syllables", "name");
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        text_add_syllables(fill, syllables, numbers[i], limit);
        out[i] = text_since(fill, start);
    }
    return out;
}

Text *put_person(Fill *fill, Stream stream)
{
    const int32_t *first = draw_row(fill->rows, stream, "first_names", "male");
    const int32_t *last = draw_row(fill->rows, later(stream, 1), "last_names", "weight");
    const Text *first_names = distribution_series("first_names", "name")->texts;
    const Text *last_names = distribution_series("last_names", "name")->texts;
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        text_add(fill, first_names[first[i]]);
        text_add_char(fill, ' ');
        text_add(fill, last_names[last[i]]);
        out[i] = text_since(fill, start);
    }
    return out;
}

typedef struct {
    const Text *words;
    const Weights *weights;
} Vocabulary;

/* Each capital in a sentence's pattern stands for a word of one kind. */
typedef struct {
    Vocabulary patterns;
    Vocabulary kinds[128];
} Grammar;

static Vocabulary vocabulary(const char *file)
{
    return (Vocabulary){ distribution_series(file, "name")->texts, distribution_weights(file, "weight") };
}

static Text draw_word(const Vocabulary *from, uint32_t *state)
{
    *state = random_multiply(*state, RANDOM_MULTIPLIER);
    return from->words[weights_find(from->weights, (int32_t)*state % from->weights->total)];
}

/* The count of draws depends on the words drawn, so each row walks its own stream. */
static Text write_prose(Fill *fill, const Grammar *grammar, uint32_t state, size_t length)
{
    char *start = fill->text_end, *end = start + length;
    for (bool capital = true; fill->text_end < end; text_add_char(fill, ' ')) {
        char *sentence = fill->text_end;
        Text pattern = draw_word(&grammar->patterns, &state);
        for (size_t i = 0; i < pattern.length && fill->text_end < end; i++) {
            const Vocabulary *kind = &grammar->kinds[(unsigned char)pattern.bytes[i]];
            if (kind->words)
                text_add(fill, draw_word(kind, &state));
            else
                text_add_char(fill, pattern.bytes[i]);
        }
        if (capital)
            *sentence = g_ascii_toupper(*sentence);
        capital = fill->text_end[-1] == '.';
    }
    fill->text_end = end;
    return text_since(fill, start);
}

Text *put_prose(Fill *fill, Stream stream, int32_t min_length, int32_t max_length)
{
    const Grammar grammar = {
        .patterns = vocabulary("sentences"),
        .kinds = { ['N'] = vocabulary("nouns"),
                   ['V'] = vocabulary("verbs"),
                   ['J'] = vocabulary("adjectives"),
                   ['D'] = vocabulary("adverbs"),
                   ['X'] = vocabulary("auxiliaries"),
                   ['P'] = vocabulary("prepositions"),
                   ['A'] = vocabulary("articles"),
                   ['T'] = vocabulary("terminators") },
    };
    const int32_t *states = draw_raw(fill->rows, stream);
    const int32_t *lengths = draw_uniform(fill->rows, stream, min_length, max_length);
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++)
        out[i] = write_prose(fill, &grammar, (uint32_t)states[i], (size_t)lengths[i]);
    return out;
}

Letters *draw_letters(Fill *fill, Stream stream, const char *alphabet)
{
    size_t count = fill->batch->rows;
    Letters *out = (Letters *)fill->text_end;
    fill->text_end += count * sizeof *out;
    for (int place = 0; place < MAX_LETTERS; place++) {
        const int32_t *drawn = draw_uniform(fill->rows, later(stream, place), 0, (int32_t)strlen(alphabet) - 1);
        for (size_t i = 0; i < count; i++)
            out[i][place] = alphabet[drawn[i]];
    }
    return out;
}
