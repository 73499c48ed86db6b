/* Reading definitions from what Hive and Spark print for people. */
#pragma once

#include "hive/hms/hms.h"

/* `rows` are those of DESCRIBE FORMATTED, each a GStrv. */
HmsDefinition *describe_parse_table(const GPtrArray *rows);

/* Hive's EXPLAIN EXTENDED is the one statement that shows where each partition lies. */
typedef struct {
    GHashTable *partitions; /* from value to HmsDefinition; borrowed */
    HmsDefinition *current; /* the partition whose lines are being read; NULL between partitions */
    bool value_follows;
} PlanReader;

/* Takes the plan's next line, and fills in the partitions that it knows. */
void describe_read_plan_line(PlanReader *reader, const char *line);
