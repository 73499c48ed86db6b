/* Versioned tables. Of every six rows, the first is an entity with one revision, the next two are an entity with two,
 * and the last three one with three. A later revision keeps some attributes of the one before. */
#pragma once

#include "tpcds/generator/fill.h"

enum { ALWAYS = 31 }; /* an attribute that belongs to the entity */

/* Fills the first four columns: row key, business key, and the dates on which the revision starts and ends.
 * `stream` decides what is kept, and the dates lie `days_early` before the usual ones. Returns the end's date keys,
 * with -1 for none. */
const int32_t *put_revisions(Fill *fill, Stream stream, int32_t days_early);

/* Applies the row's decision for an attribute to its values, in place, and returns them. */
int32_t *keep(const Fill *fill, int attribute, int32_t *values);
Text *keep_text(const Fill *fill, int attribute, Text *values);
