/* The one definition of each table, which serves every format, selection and CPU variant.
 * The numbers and budgets of the streams, the ranges and the quirks are those of dsdgen, and decide every byte. */
#pragma once

#include "tpcds/generator/fill.h"

/* store.c */
extern const TableDefinition store_sales_table, store_returns_table;

/* catalog.c */
extern const TableDefinition catalog_sales_table, catalog_returns_table;

/* web.c */
extern const TableDefinition web_sales_table, web_returns_table;

/* products.c */
extern const TableDefinition item_table, inventory_table, promotion_table, catalog_page_table;

/* customers.c */
extern const TableDefinition customer_table, customer_address_table, customer_demographics_table,
    household_demographics_table, income_band_table;

/* outlets.c */
extern const TableDefinition store_table, call_center_table, web_site_table, web_page_table, warehouse_table;

/* calendar.c */
extern const TableDefinition date_dim_table, time_dim_table;

/* codes.c */
extern const TableDefinition reason_table, ship_mode_table;

enum { CATALOGS_PER_YEAR = 18, CATALOG_YEARS = 6 };

static inline int32_t pages_per_catalog(const Fill *fill)
{
    return fill_size(fill, CATALOG_PAGE) / CATALOGS_PER_YEAR / CATALOG_YEARS;
}
