/* The ten columns of an address, from street number to GMT offset, which five tables share. */
#pragma once

#include "tpcds/generator/fill.h"

enum { ADDRESS_STREET_NUMBER = 0, ADDRESS_ZIP = 7, ADDRESS_GMT_OFFSET = 9 };

/* Customers live anywhere; the other tables' rows lie in the first few cities and counties. Returns the first column.
 */
Column *put_address(Fill *fill, Stream stream, TableId table);
