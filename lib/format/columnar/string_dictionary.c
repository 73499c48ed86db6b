#include "format/columnar/string_dictionary.h"

#include <stdlib.h>

#include "format/statistics/murmur.h"

enum {
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
    /* The search for equal strings stops at either of these. */
    MAX_DISTINCT_ENTRIES = SLOTS / 2,
    MAX_DISTINCT_BYTES = 1 << 20,
};

/* Most strings are short, so their first bytes are hashed and compared as one SIMD value. */
enum { PREFIX_BYTES = 16 };
typedef uint64_t Prefix __attribute__((vector_size(PREFIX_BYTES)));

StringDictionary *string_dictionary_new(const FormatField *field, size_t capacity)
{
    StringDictionary *dictionary = g_new(StringDictionary, 1);
    *dictionary = (StringDictionary){
        .is_char = field->type == FORMAT_TYPE_CHAR,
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

static FormatString entry_string(const StringDictionary *dictionary, size_t index)
{
    const StringDictionaryEntry *entry = &dictionary->entries[index];
    return (FormatString){ .bytes = dictionary->bytes->str + entry->offset, .length = entry->length };
}

/* Returns 8 bytes of the string, with zeros for those past its end. */
static inline uint64_t word_at(FormatString string, size_t offset)
{
    uint64_t word = bytes_load64_unchecked(string.bytes + offset);
    return string.length - offset < 8 ? word & ((1ULL << 8 * (string.length - offset)) - 1) : word;
}

/* Returns the first bytes, with zeros past the end. A mask takes the place of a branch on the length, which the
 * processor could not predict. */
static inline Prefix prefix_of(FormatString string)
{
    static const uint8_t window[2 * PREFIX_BYTES] = { [0 ... PREFIX_BYTES - 1] = UINT8_MAX };
    Prefix prefix, mask;
    memcpy(&prefix, string.bytes, sizeof prefix);
    memcpy(&mask, window + PREFIX_BYTES - MIN(string.length, PREFIX_BYTES), sizeof mask);
    return prefix & mask;
}

static inline bool strings_equal(FormatString left, FormatString right)
{
    Prefix difference = prefix_of(left) ^ prefix_of(right);
    if ((difference[0] | difference[1] | (left.length ^ right.length)) != 0)
        return false;
    return left.length <= PREFIX_BYTES || memcmp(left.bytes, right.bytes, left.length) == 0;
}

/* This hash is cheaper than Hive's, which only new entries need. The multiplier is 2^64 over the golden ratio. */
static inline size_t slot_of(FormatString string)
{
    Prefix prefix = prefix_of(string);
    uint64_t rest = 0;
    if (string.length > PREFIX_BYTES)
        rest = murmur_bytes_unchecked(string.bytes + PREFIX_BYTES, string.length - PREFIX_BYTES);
    return (murmur_scramble(prefix[0]) + prefix[1] + rest) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
}

int string_dictionary_compare(FormatString left, FormatString right)
{
    for (size_t i = 0; i < left.length && i < right.length; i += 8) {
        uint64_t a = __builtin_bswap64(word_at(left, i)), b = __builtin_bswap64(word_at(right, i));
        if (a != b)
            return a < b ? -1 : 1;
    }
    return (left.length > right.length) - (left.length < right.length);
}

/* Every byte starts a character, except UTF-8's continuation bytes, whose top bits are 10. */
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

static FormatString without_trailing_spaces(FormatString string)
{
    while (string.length > 0 && string.bytes[string.length - 1] == ' ')
        string.length--;
    return string;
}

static size_t add_entry(StringDictionary *dictionary, FormatString string)
{
    FormatString significant = dictionary->is_char ? without_trailing_spaces(string) : string;
    dictionary->hashes[dictionary->count] = murmur_bytes_unchecked(significant.bytes, significant.length);
    dictionary->entries[dictionary->count] = (StringDictionaryEntry){
        .offset = (uint32_t)dictionary->bytes->len,
        .length = (uint32_t)string.length,
        .characters = count_characters(significant),
    };
    bytes_append(dictionary->bytes, string.bytes, string.length);
    return dictionary->count++;
}

/* Returns the index of the string's entry. */
static size_t find_or_add(StringDictionary *dictionary, FormatString string)
{
    if (dictionary->distinct) {
        size_t slot = slot_of(string);
        for (; dictionary->slots[slot]; slot = (slot + 1) % SLOTS) {
            size_t index = dictionary->slots[slot] - 1U;
            if (strings_equal(string, entry_string(dictionary, index)))
                return index;
        }
        dictionary->slots[slot] = (uint16_t)(dictionary->count + 1);
        dictionary->distinct = dictionary->count < MAX_DISTINCT_ENTRIES && dictionary->bytes->len < MAX_DISTINCT_BYTES;
    }
    return add_entry(dictionary, string);
}

size_t string_dictionary_add_unchecked(StringDictionary *dictionary, const FormatString *strings, const uint8_t *nulls,
                                       size_t rows, int32_t *indexes)
{
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        if (!nulls[row])
            indexes[count++] = (int32_t)find_or_add(dictionary, strings[row]);
    return count;
}

void string_dictionary_list(const StringDictionary *dictionary, FormatString *strings)
{
    for (size_t i = 0; i < dictionary->count; i++)
        strings[i] = entry_string(dictionary, i);
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const FormatString *strings = context;
    return string_dictionary_compare(strings[*(const int32_t *)left], strings[*(const int32_t *)right]);
}

void string_dictionary_sort(const StringDictionary *dictionary, FormatString *strings, int32_t *indexes, size_t count)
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
        indexes[i] = ranks[indexes[i]];
}

size_t string_dictionary_memory(const StringDictionary *dictionary)
{
    return dictionary->bytes->len + dictionary->count * (sizeof *dictionary->entries + sizeof *dictionary->hashes);
}
