/* What Trino and Presto say of the work that a statement took. */
#pragma once

#include "wire/profile.h"

/* From the `stats` of its last page: the counters, and the stages without their times. */
void trino_profile_read_statistics(WireProfile *profile, const char *statistics);

/* From the reply to GET /v1/query/ID, whose NUL ends it: the rows that were read, and when each stage ran. */
void trino_profile_read_query(WireProfile *profile, const char *reply);
