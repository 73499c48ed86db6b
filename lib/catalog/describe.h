/* Reading the definitions of tables and partitions from what Hive and Spark print for people. SQL has no other way. */
#pragma once

#include "hive/hms/hms.h"

/* `rows` are those of DESCRIBE FORMATTED, each a GStrv. */
HmsDefinition *catalog_describe_parse_table(const GPtrArray *rows);

/* Hive's EXPLAIN EXTENDED is the one statement that shows where each partition lies. */
typedef struct {
    GHashTable *partitions; /* from value to HmsDefinition; borrowed */
    HmsDefinition *current; /* the partition whose lines are being read; NULL between partitions */
    bool value_follows;     /* the next line gives a partition's value */
} CatalogPlanReader;

/* Takes the plan's next line, and fills in the definitions of the partitions that are in the reader's hash table. */
void catalog_describe_read_plan_line(CatalogPlanReader *reader, const char *line);
