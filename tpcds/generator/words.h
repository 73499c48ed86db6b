/* The kinds of string column. Each function fills the next column and returns its values. */
#pragma once

#include "tpcds/generator/fill.h"

enum { MAX_LETTERS = 20 };

Text *put_constant(Fill *fill, const char *text);

/* Y for 1, N for 0. */
Text *put_flag(Fill *fill, const int32_t *flags);

/* A column of a distribution, at the given rows. Empty cells are NULL. */
Text *put_cells(Fill *fill, const char *file, const char *column, const int32_t *rows);

/* A distribution's "name", drawn by its "weight". */
Text *put_drawn(Fill *fill, Stream stream, const char *file);

/* A business key: sixteen letters that spell the number. */
Text *put_business_key(Fill *fill, const int32_t *numbers);

/* A made-up word of at most `limit` bytes, with a syllable for each decimal digit of the number. */
Text *put_syllables(Fill *fill, const int32_t *numbers, size_t limit);
void text_add_syllables(Fill *fill, const Series *syllables, int32_t number, size_t limit);

/* A first and a last name. */
Text *put_person(Fill *fill, Stream stream);

/* Random sentences, cut to a random length. */
Text *put_prose(Fill *fill, Stream stream, int32_t min_length, int32_t max_length);

/* MAX_LETTERS random characters a row, one draw each, in the batch's own strings. */
typedef char Letters[MAX_LETTERS];
Letters *draw_letters(Fill *fill, Stream stream, const char *alphabet);

/* dsdgen's list, which lacks W and w. */
#define ALPHANUMERIC "abcdefghijklmnopqrstuvxyzABCDEFGHIJKLMNOPQRSTUVXYZ0123456789"
