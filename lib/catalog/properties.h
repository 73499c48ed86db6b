/* Table properties, and those with which mr3ctl marks the tables that it registers. docs/generating.md lists them.
 *
 * A set of properties is a hash table that owns its keys and values, which are strings. */
#pragma once

#include "catalog/table_format.h"

/* Every table of ours has this one, and a table without it is someone else's. Its value, such as "scale 1, orc, zstd,
 * partitioned", is for people. Code reads the next five instead. */
#define CATALOG_PROPERTY_DESCRIPTION "mr3ctl.dataset"

#define CATALOG_PROPERTY_SCALE "mr3ctl.scale"
#define CATALOG_PROPERTY_FORMAT "mr3ctl.format"             /* a Format's name */
#define CATALOG_PROPERTY_COMPRESSION "mr3ctl.compression"   /* one of format_compression_names */
#define CATALOG_PROPERTY_LAYOUT "mr3ctl.layout"             /* "flat" or "partitioned" */
#define CATALOG_PROPERTY_TABLE_FORMAT "mr3ctl.table-format" /* one of table_format_names; external if it is missing */
#define CATALOG_PROPERTY_LOCATION "mr3ctl.location"         /* the folder that holds the table's folder */
#define CATALOG_PROPERTY_FINISHED "mr3ctl.finished"         /* set last, so a table without it is incomplete */

/* Hive's and Iceberg's own. The first is the URI of an Iceberg table's metadata file, which each commit moves on. */
#define CATALOG_PROPERTY_METADATA_LOCATION "metadata_location"
#define CATALOG_PROPERTY_ACCURACY "COLUMN_STATS_ACCURATE"

GHashTable *catalog_properties_new(void);
GHashTable *catalog_properties_copy(GHashTable *properties);

/* Copies the key and the value. */
void catalog_properties_set(GHashTable *properties, const char *key, const char *value);

/* Whether the value is "true", in any letter case. */
bool catalog_properties_is_true(GHashTable *properties, const char *key);

/* Adds those that convert an external table into a transactional one. */
void catalog_properties_make_transactional(GHashTable *properties);
bool catalog_properties_are_transactional(GHashTable *properties);

/* From the rows of SHOW TBLPROPERTIES, as odbc_query_all gives them. NULL gives no properties. */
GHashTable *catalog_properties_from_rows(const GPtrArray *rows);

/* Hive without its Iceberg handler shows nothing of an Iceberg table. This gives what such a refusal tells, and NULL
 * for any other. */
GHashTable *catalog_properties_from_refusal(const GError *refusal);

/* The table format that the engines' own properties show. A table for which they show none counts as external. */
TableFormat catalog_properties_table_format(GHashTable *properties);

/* Version 0.1.0 stored only the description. This adds the four properties that it stands for, to a set that lacks
 * them. Call it before reading any of those. */
void catalog_properties_upgrade(GHashTable *properties);
