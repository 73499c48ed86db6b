/* A transport that plays back bytes, for tests of parsers. */
#pragma once

#include "net/transport.h"

/* Each read gives at most `piece` bytes, and with `stutter` every other one times out first. What is sent is appended
 * to `sent`, unless that is NULL. The bytes are borrowed. */
NetTransport *recording_open(const void *bytes, size_t length, size_t piece, bool stutter, GString *sent);
