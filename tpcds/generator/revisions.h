/* Versioned tables. Of every six rows, the first is an entity with one revision, the next two are an entity with two,
 * and the last three one with three. A later revision inherits some attributes from the one before, and
 * draws the others anew. Attributes are numbered as dsdgen numbers them. */
#pragma once

#include "tpcds/generator/fill.h"

enum { REVISIONS_ALWAYS = 31 }; /* stands for any attribute that all of an entity's revisions share */

/* Fills the first four columns: row key, business key, and the dates on which the revision starts and ends.
 * `stream` decides what is inherited, and the dates lie `days_early` before the usual ones. Returns the date keys of
 * the ends, with -1 for none. */
const int32_t *revisions_add_columns(GenFill *fill, GenStream stream, int32_t days_early);

/* In each row that inherits the attribute, overwrites the value with that of the row before. Returns `values`. */
int32_t *revisions_inherit(const GenFill *fill, int attribute, int32_t *values);
FormatString *revisions_inherit_text(const GenFill *fill, int attribute, FormatString *values);
