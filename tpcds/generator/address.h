/* The ten columns of an address, from street number to GMT offset, which five tables share. */
#pragma once

#include "tpcds/generator/fill.h"

/* Positions among the ten columns. */
enum { ADDRESS_STREET_NUMBER = 0, ADDRESS_ZIP = 7, ADDRESS_GMT_OFFSET = 9 };

/* Adds the ten columns and returns the first. Customers live anywhere; the rows of the other tables lie in the first
 * few cities and counties. */
FormatColumn *address_add_columns(GenFill *fill, GenStream stream, GenTableIndex table);
