/* Lends rows as text, for DRIVER_ATTR_BLOCK. Strings stay where they arrived, and only other values are written. */
#pragma once

#include "net/transport.h"
#include "wire/driver_attributes.h"
#include "wire/result.h"

/* Points the block at up to `most` rows of the batch from `first` on, and at none only if none are left. The values lie
 * in the batch and in `memory`. */
MUST_CHECK bool driver_block_lend(DriverBlock *block, NetBuffer *memory, const WireResult *batch, size_t first,
                                  size_t most, GError **error);
