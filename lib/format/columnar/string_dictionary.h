/* The strings of one column of a row group, numbered. Repeats share a number for as long as the strings are few
 * enough for a dictionary; after that, each gets a new one. */
#pragma once

#include <glib.h>

#include "format/batch.h"

typedef struct {
    uint32_t offset, length;
    uint32_t characters; /* as Hive's length() counts them */
} StringDictionaryEntry;

typedef struct {
    bool padded;   /* char(n): trailing spaces are stored, but Hive neither hashes nor counts them */
    bool distinct; /* no two entries are equal */
    size_t count;
    StringDictionaryEntry *entries;
    uint64_t *hashes; /* Hive's, by entry */
    GString *bytes;
    uint16_t *slots;
} StringDictionary;

/* `capacity` is the most strings between two resets. */
StringDictionary *string_dictionary_new(const FormatField *field, size_t capacity);
void string_dictionary_free(StringDictionary *dictionary);
void string_dictionary_reset(StringDictionary *dictionary);

/* Writes the number of each of the rows that is not NULL, and returns their count. */
size_t string_dictionary_add_unchecked(StringDictionary *dictionary, const FormatString *strings, const uint8_t *nulls,
                                       size_t rows, int32_t *numbers);

/* Writes every entry's string, valid until the lexicon changes. */
void string_dictionary_list(const StringDictionary *dictionary, FormatString *strings);

/* Sorts the strings that string_dictionary_list gave, and renumbers `numbers` to match. */
void string_dictionary_sort(const StringDictionary *dictionary, FormatString *strings, int32_t *numbers, size_t count);

size_t string_dictionary_memory(const StringDictionary *dictionary);

/* By unsigned bytes, which is the order of both ORC and Parquet. */
int format_string_compare(FormatString left, FormatString right);
