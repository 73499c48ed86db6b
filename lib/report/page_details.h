/* What a page needs only when a query's panel opens, or its data is saved. */
#pragma once

#include "report/report.h"

/* JSON, in gzip and then in base 64. page_details.c describes it. */
char *report_pack_details(const Report *report);
