#include "format/columnar/string_dictionary.h"

#include <stdlib.h>

#include "format/statistics/murmur.h"

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, DICTIONARY_ENTRIES = SLOTS / 2, DICTIONARY_BYTES = 1 << 20 };

enum { HEAD_BYTES = 16 };
typedef uint64_t Head __attribute__((vector_size(HEAD_BYTES)));

StringDictionary *string_dictionary_new(const FormatField *field, size_t capacity)
{
    StringDictionary *dictionary = g_new(StringDictionary, 1);
    *dictionary = (StringDictionary){
        .padded = field->type == FORMAT_TYPE_CHAR,
        .distinct = true,
        .entries = g_new(StringDictionaryEntry, capacity),
        .hashes = g_new(uint64_t, capacity),
        .bytes = g_string_new(NULL),
        .slots = g_new0(uint16_t, SLOTS),
    };
    return dictionary;
}

void string_dictionary_free(StringDictionary *dictionary)
{
    if (!dictionary)
        return;
    g_free(dictionary->entries);
    g_free(dictionary->hashes);
    g_string_free(dictionary->bytes, true);
    g_free(dictionary->slots);
    g_free(dictionary);
}

void string_dictionary_reset(StringDictionary *dictionary)
{
    if (dictionary->count > 0)
        memset(dictionary->slots, 0, SLOTS * sizeof *dictionary->slots);
    dictionary->count = dictionary->bytes->len = 0;
    dictionary->distinct = true;
}

static FormatString entry_string(const StringDictionary *dictionary, size_t number)
{
    return (FormatString){ dictionary->bytes->str + dictionary->entries[number].offset,
                           dictionary->entries[number].length };
}

/* A word of the text, with zeros for the bytes past its end. */
static inline uint64_t word_at(FormatString string, size_t offset)
{
    uint64_t word = bytes_load64_unchecked(string.bytes + offset);
    return string.length - offset < 8 ? word & ((1ULL << 8 * (string.length - offset)) - 1) : word;
}

/* The first HEAD_BYTES, with zeros past the end. It has no branch on the length, which no predictor could learn. */
static inline Head head_of(FormatString string)
{
    static const uint8_t window[2 * HEAD_BYTES] = { [0 ... HEAD_BYTES - 1] = UINT8_MAX };
    Head head, mask;
    memcpy(&head, string.bytes, sizeof head);
    memcpy(&mask, window + HEAD_BYTES - MIN(string.length, HEAD_BYTES), sizeof mask);
    return head & mask;
}

static inline bool strings_equal(FormatString left, FormatString right)
{
    Head difference = head_of(left) ^ head_of(right);
    return (difference[0] | difference[1] | (left.length ^ right.length)) == 0 &&
           (left.length <= HEAD_BYTES || memcmp(left.bytes, right.bytes, left.length) == 0);
}

static inline size_t slot_of(FormatString string)
{
    Head head = head_of(string);
    uint64_t rest =
        string.length > HEAD_BYTES ? murmur_bytes_unchecked(string.bytes + HEAD_BYTES, string.length - HEAD_BYTES) : 0;
    return (murmur_scramble(head[0]) + head[1] + rest) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
}

int format_string_compare(FormatString left, FormatString right)
{
    for (size_t i = 0; i < left.length && i < right.length; i += 8) {
        uint64_t a = __builtin_bswap64(word_at(left, i)), b = __builtin_bswap64(word_at(right, i));
        if (a != b)
            return a < b ? -1 : 1;
    }
    return (left.length > right.length) - (left.length < right.length);
}

static uint32_t count_characters(FormatString string)
{
    size_t characters = string.length;
    for (size_t i = 0; i < string.length; i += 8) {
        uint64_t word = word_at(string, i);
        for (uint64_t trailing = word & ~(word << 1) & 0x8080808080808080; trailing; trailing &= trailing - 1)
            characters--;
    }
    return (uint32_t)characters;
}

static size_t number_of(StringDictionary *dictionary, FormatString string)
{
    if (dictionary->distinct) {
        size_t slot = slot_of(string);
        for (; dictionary->slots[slot]; slot = (slot + 1) % SLOTS)
            if (strings_equal(string, entry_string(dictionary, dictionary->slots[slot] - 1U)))
                return dictionary->slots[slot] - 1U;
        dictionary->slots[slot] = (uint16_t)(dictionary->count + 1);
        dictionary->distinct = dictionary->count < DICTIONARY_ENTRIES && dictionary->bytes->len < DICTIONARY_BYTES;
    }
    FormatString seen = string;
    while (dictionary->padded && seen.length > 0 && seen.bytes[seen.length - 1] == ' ')
        seen.length--;
    dictionary->hashes[dictionary->count] = murmur_bytes_unchecked(seen.bytes, seen.length);
    dictionary->entries[dictionary->count] =
        (StringDictionaryEntry){ (uint32_t)dictionary->bytes->len, (uint32_t)string.length, count_characters(seen) };
    bytes_append(dictionary->bytes, string.bytes, string.length);
    return dictionary->count++;
}

size_t string_dictionary_add_unchecked(StringDictionary *dictionary, const FormatString *strings, const uint8_t *nulls,
                                       size_t rows, int32_t *numbers)
{
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        if (!nulls[row])
            numbers[count++] = (int32_t)number_of(dictionary, strings[row]);
    return count;
}

void string_dictionary_list(const StringDictionary *dictionary, FormatString *strings)
{
    for (size_t i = 0; i < dictionary->count; i++)
        strings[i] = entry_string(dictionary, i);
}

static int compare_entries(const void *left, const void *right, void *strings)
{
    return format_string_compare(((FormatString *)strings)[*(const int32_t *)left],
                                 ((FormatString *)strings)[*(const int32_t *)right]);
}

void string_dictionary_sort(const StringDictionary *dictionary, FormatString *strings, int32_t *numbers, size_t count)
{
    g_autofree int32_t *order = g_new(int32_t, dictionary->count), *ranks = g_new(int32_t, dictionary->count);
    for (size_t i = 0; i < dictionary->count; i++)
        order[i] = (int32_t)i;
    qsort_r(order, dictionary->count, sizeof *order, compare_entries, strings);
    for (size_t rank = 0; rank < dictionary->count; rank++) {
        ranks[order[rank]] = (int32_t)rank;
        strings[rank] = entry_string(dictionary, (size_t)order[rank]);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = ranks[numbers[i]];
}

size_t string_dictionary_memory(const StringDictionary *dictionary)
{
    return dictionary->bytes->len + dictionary->count * (sizeof *dictionary->entries + sizeof *dictionary->hashes);
}
