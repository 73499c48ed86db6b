/* The strings of one column of a row group, numbered. Repeats share a number for as long as the strings are few
 * enough for a dictionary; after that, each gets a new one. */
#pragma once

#include <glib.h>

#include "format/column.h"

typedef struct {
    uint32_t offset, length;
    uint32_t characters; /* as Hive's length() counts them */
} LexiconEntry;

typedef struct {
    bool padded;   /* char(n): trailing spaces are stored, but Hive neither hashes nor counts them */
    bool distinct; /* no two entries are equal */
    size_t count;
    LexiconEntry *entries;
    uint64_t *hashes; /* Hive's, by entry */
    GString *bytes;
    uint16_t *slots;
} Lexicon;

/* `capacity` is the most strings between two resets. */
Lexicon *lexicon_new(const Field *field, size_t capacity);
void lexicon_free(Lexicon *lexicon);
void lexicon_reset(Lexicon *lexicon);

/* Writes the number of each of the rows that is not NULL, and returns their count. */
size_t lexicon_add(Lexicon *lexicon, const Text *texts, const uint8_t *nulls, size_t rows, int32_t *numbers);

/* Writes every entry's string, valid until the lexicon changes. */
void lexicon_list(const Lexicon *lexicon, Text *texts);

/* Sorts the strings that lexicon_list gave, and renumbers `numbers` to match. */
void lexicon_sort(const Lexicon *lexicon, Text *texts, int32_t *numbers, size_t count);

size_t lexicon_memory(const Lexicon *lexicon);

/* By unsigned bytes, which is the order of both ORC and Parquet. */
int text_compare(Text left, Text right);
