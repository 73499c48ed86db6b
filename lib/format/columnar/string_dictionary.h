/* Stores the strings of one column of a row group, and gives each an index.
 *
 * Equal strings share an entry for as long as there are few enough entries for dictionary encoding to pay. After that
 * the search stops, and every string that is added gets an entry of its own. */
#pragma once

#include <glib.h>

#include "format/batch.h"

typedef struct {
    uint32_t offset, length; /* in the dictionary's `bytes` */
    uint32_t characters;     /* as Hive's length() counts them */
} StringDictionaryEntry;

typedef struct {
    bool is_char;  /* in a char(n), trailing spaces are stored, but Hive neither hashes nor counts them */
    bool distinct; /* no two entries are equal, because the search has not stopped */
    size_t count;
    StringDictionaryEntry *entries;
    uint64_t *hashes; /* Hive's hash of each entry, for the sketch of distinct values */
    GString *bytes;
    uint16_t *slots; /* a hash table with linear probing; a slot holds an entry's index plus 1, or 0 when it is free */
} StringDictionary;

/* `capacity` is the most strings that will be added between two resets. */
StringDictionary *string_dictionary_new(const FormatField *field, size_t capacity);
void string_dictionary_free(StringDictionary *dictionary);
void string_dictionary_reset(StringDictionary *dictionary);

/* Adds the rows that are not NULL, writes their indexes, and returns their count. The caller must keep within the
 * capacity. */
size_t string_dictionary_add_unchecked(StringDictionary *dictionary, const FormatString *strings, const uint8_t *nulls,
                                       size_t rows, int32_t *indexes);

/* Writes the string of every entry. They are valid until the dictionary changes. */
void string_dictionary_list(const StringDictionary *dictionary, FormatString *strings);

/* Sorts the strings that string_dictionary_list gave, and changes the `count` indexes to match. */
void string_dictionary_sort(const StringDictionary *dictionary, FormatString *strings, int32_t *indexes, size_t count);

/* Returns the bytes that the entries take. */
size_t string_dictionary_memory(const StringDictionary *dictionary);

/* Compares by unsigned bytes, which is the order of both ORC and Parquet. It reads each string up to the next multiple
 * of 8 bytes. */
int string_dictionary_compare(FormatString left, FormatString right);
