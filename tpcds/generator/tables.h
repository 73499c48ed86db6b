/* The tables by number, and their sizes at a scale. */
#pragma once

#include "tpcds/generator/tpcds.h"

/* Indexes of tpcds_tables; then three more figures that grow with the scale as a table does. */
typedef enum {
    CALL_CENTER,
    CATALOG_PAGE,
    CATALOG_RETURNS,
    CATALOG_SALES,
    CUSTOMER,
    CUSTOMER_ADDRESS,
    CUSTOMER_DEMOGRAPHICS,
    DATE_DIM,
    HOUSEHOLD_DEMOGRAPHICS,
    INCOME_BAND,
    INVENTORY,
    ITEM,
    PROMOTION,
    REASON,
    SHIP_MODE,
    STORE,
    STORE_RETURNS,
    STORE_SALES,
    TIME_DIM,
    WAREHOUSE,
    WEB_PAGE,
    WEB_RETURNS,
    WEB_SALES,
    WEB_SITE,
    CONCURRENT_WEB_SITES,
    ACTIVE_CITIES,
    ACTIVE_COUNTIES,
    SIZE_COUNT
} TableId;

/* Date keys are Julian day numbers. */
enum {
    FIRST_DATE = 2450815,     /* 1998-01-01 */
    LAST_SALE_DATE = 2452640, /* 2002-12-31 */
    TODAY = 2452648,          /* 2003-01-08 */
    /* Where an entity with two revisions, or one with three, moves on to the next. */
    HALF_WAY_DATE = FIRST_DATE + 1095,
    FIRST_THIRD_DATE = FIRST_DATE + 730,
    SECOND_THIRD_DATE = FIRST_DATE + 1460,
    UNIX_EPOCH_DATE = 2440588,
};

static inline TableId table_id(const TpcdsTable *table)
{
    return (TableId)(table - tpcds_tables);
}

/* Fills in each table's source rows. */
void tables_size(double scale, int64_t sizes[SIZE_COUNT]);

/* In a versioned table every six rows are three entities, of one, two and three revisions. */
static inline int32_t entities_in(int64_t rows)
{
    return (int32_t)(rows / 6 * 3 + (rows % 6 > 0) + (rows % 6 > 1) + (rows % 6 > 3));
}
