/* The data set of one scale, and the figures for planning. */
#include <math.h>

#include "tpcds/generator/channel.h"
#include "tpcds/generator/tables/definitions.h"

const GenTableDefinition *gen_table_definition(TableId table)
{
    static const GenTableDefinition *const definitions[TPCDS_TABLE_COUNT] = {
        [CALL_CENTER] = &gen_call_center,
        [CATALOG_PAGE] = &gen_catalog_page,
        [CATALOG_RETURNS] = &gen_catalog_returns,
        [CATALOG_SALES] = &gen_catalog_sales,
        [CUSTOMER] = &gen_customer,
        [CUSTOMER_ADDRESS] = &gen_customer_address,
        [CUSTOMER_DEMOGRAPHICS] = &gen_customer_demographics,
        [DATE_DIM] = &gen_date_dim,
        [HOUSEHOLD_DEMOGRAPHICS] = &gen_household_demographics,
        [INCOME_BAND] = &gen_income_band,
        [INVENTORY] = &gen_inventory,
        [ITEM] = &gen_item,
        [PROMOTION] = &gen_promotion,
        [REASON] = &gen_reason,
        [SHIP_MODE] = &gen_ship_mode,
        [STORE] = &gen_store,
        [STORE_RETURNS] = &gen_store_returns,
        [STORE_SALES] = &gen_store_sales,
        [TIME_DIM] = &gen_time_dim,
        [WAREHOUSE] = &gen_warehouse,
        [WEB_PAGE] = &gen_web_page,
        [WEB_RETURNS] = &gen_web_returns,
        [WEB_SALES] = &gen_web_sales,
        [WEB_SITE] = &gen_web_site,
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
    const GenChannel *channels[] = { gen_store_sales.channel, gen_catalog_sales.channel, gen_web_sales.channel };
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        tpcds->schedules[channels[i]->number] = schedule_new(tpcds, channels[i]);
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
        schedule_free(tpcds->schedules[i]);
    g_free(tpcds);
}

int64_t tpcds_source_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    return tpcds->sizes[table_id(table)];
}

double tpcds_expected_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    const GenTableDefinition *definition = gen_table_definition(table_id(table));
    const GenChannel *channel = definition->channel;
    double lines = channel ? (channel->min_lines + channel->max_lines) / 2.0 : 1;
    return (double)tpcds_source_rows(tpcds, table) * lines * (definition->returns ? CHANNEL_RETURN_PERCENT / 100.0 : 1);
}

double tpcds_expected_undated_rows(const Tpcds *tpcds, const TpcdsTable *table)
{
    const GenNullRule *rule = &gen_table_definition(table_id(table))->nulls;
    return rule->never & 1 ? 0 : tpcds_expected_rows(tpcds, table) * rule->per_10000 / 10000 / 2;
}

double tpcds_expected_date_rows(const Tpcds *tpcds, const TpcdsTable *table, int32_t date)
{
    const GenTableDefinition *definition = gen_table_definition(table_id(table));
    const GenSchedule *schedule = tpcds->schedules[definition->channel->number];
    if (date < FIRST_DATE || date >= FIRST_DATE + CHANNEL_DAYS)
        return 0;
    double share = (definition->returns ? schedule->returned : schedule->sold)[date - FIRST_DATE];
    return share * (tpcds_expected_rows(tpcds, table) - tpcds_expected_undated_rows(tpcds, table));
}

void tpcds_date_bounds(const Tpcds *tpcds, const TpcdsTable *table, int32_t *first, int32_t *last)
{
    for (*first = FIRST_DATE; tpcds_expected_date_rows(tpcds, table, *first) == 0;)
        ++*first;
    for (*last = FIRST_DATE + CHANNEL_DAYS; tpcds_expected_date_rows(tpcds, table, *last) == 0;)
        --*last;
}
