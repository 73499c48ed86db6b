/* The data set of one scale, and the figures for planning. */
#include <math.h>

#include "tpcds/generator/channel.h"
#include "tpcds/generator/tables/definitions.h"

const TableDefinition *table_definition(TableId table)
{
    static const TableDefinition *const definitions[TPCDS_TABLE_COUNT] = {
        [CALL_CENTER] = &call_center_table,
        [CATALOG_PAGE] = &catalog_page_table,
        [CATALOG_RETURNS] = &catalog_returns_table,
        [CATALOG_SALES] = &catalog_sales_table,
        [CUSTOMER] = &customer_table,
        [CUSTOMER_ADDRESS] = &customer_address_table,
        [CUSTOMER_DEMOGRAPHICS] = &customer_demographics_table,
        [DATE_DIM] = &date_dim_table,
        [HOUSEHOLD_DEMOGRAPHICS] = &household_demographics_table,
        [INCOME_BAND] = &income_band_table,
        [INVENTORY] = &inventory_table,
        [ITEM] = &item_table,
        [PROMOTION] = &promotion_table,
        [REASON] = &reason_table,
        [SHIP_MODE] = &ship_mode_table,
        [STORE] = &store_table,
        [STORE_RETURNS] = &store_returns_table,
        [STORE_SALES] = &store_sales_table,
        [TIME_DIM] = &time_dim_table,
        [WAREHOUSE] = &warehouse_table,
        [WEB_PAGE] = &web_page_table,
        [WEB_RETURNS] = &web_returns_table,
        [WEB_SALES] = &web_sales_table,
        [WEB_SITE] = &web_site_table,
    };
    return definitions[table];
}

Tpcds *tpcds_new_seeded(double scale, uint32_t seed, GError **error)
{
    if (!(scale >= 0.001 && scale <= TPCDS_MAX_SCALE && (scale < 1 || scale == floor(scale)))) {
        error_set(error, ERROR_USAGE,
                  "there is no scale %g; use a whole number up to %d, or a fraction from 0.001 to 1", scale,
                  TPCDS_MAX_SCALE);
        return NULL;
    }
    Tpcds *tpcds = g_new(Tpcds, 1);
    *tpcds = (Tpcds){ .scale = scale, .seed = seed };
    tables_size(scale, tpcds->sizes);
    const Channel *channels[] = { store_sales_table.channel, catalog_sales_table.channel, web_sales_table.channel };
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        tpcds->ledgers[channels[i]->number] = ledger_new(tpcds, channels[i]);
    return tpcds;
}

Tpcds *tpcds_new(double scale, GError **error)
{
    return tpcds_new_seeded(scale, TPCDS_SEED, error);
}

void tpcds_free(Tpcds *tpcds)
{
    if (!tpcds)
        return;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        ledger_free(tpcds->ledgers[i]);
    g_free(tpcds);
}

int64_t tpcds_source_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    return tpcds->sizes[table_id(table)];
}

double tpcds_expected_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    const TableDefinition *definition = table_definition(table_id(table));
    const Channel *channel = definition->channel;
    double lines = channel ? (channel->min_lines + channel->max_lines) / 2.0 : 1;
    return (double)tpcds_source_rows(tpcds, table) * lines * (definition->returns ? RETURN_PERCENT / 100.0 : 1);
}

double tpcds_expected_undated_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    const NullRule *rule = &table_definition(table_id(table))->nulls;
    return rule->never & 1 ? 0 : tpcds_expected_rows(tpcds, table) * rule->per_10000 / 10000 / 2;
}

double tpcds_expected_date_rows(const Tpcds *tpcds, const TpcdsTable *table, int32_t date)
{
    const TableDefinition *definition = table_definition(table_id(table));
    const Ledger *ledger = tpcds->ledgers[definition->channel->number];
    if (date < FIRST_DATE || date >= FIRST_DATE + DATE_SPAN)
        return 0;
    double share = (definition->returns ? ledger->returned : ledger->sold)[date - FIRST_DATE];
    return share * (tpcds_expected_rows(tpcds, table) - tpcds_expected_undated_rows(tpcds, table));
}

void tpcds_date_bounds(const Tpcds *tpcds, const TpcdsTable *table, int32_t *first, int32_t *last)
{
    for (*first = FIRST_DATE; tpcds_expected_date_rows(tpcds, table, *first) == 0;)
        ++*first;
    for (*last = FIRST_DATE + DATE_SPAN; tpcds_expected_date_rows(tpcds, table, *last) == 0;)
        --*last;
}
