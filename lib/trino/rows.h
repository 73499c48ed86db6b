/* Decoding a page's rows, which are a JSON array of arrays, into the vectors of a batch. */
#pragma once

#include "wire/protocol.h"

/* The memory of a batch's vectors, which is used again for the next page. */
typedef struct TrinoRows TrinoRows;

/* For the columns of this result. */
TrinoRows *trino_rows_new(const WireResult *result);
void trino_rows_free(TrinoRows *rows);

/* Replaces the result's batch with the rows at `at`, which is padded as scan.h asks. Returns the array's end. */
MUST_CHECK const char *trino_rows_decode(TrinoRows *rows, const char *at, WireResult *result, GError **error);

/* Takes `rows` over, which may be NULL. */
WireBatchMemory trino_rows_hand_over(TrinoRows *rows);
