/* Grading a database against the model. Findings are SchemaFindings in a GPtrArray. */
#pragma once

#include "db/ddl/structure.h"
#include "schema/schema.h"

GPtrArray *schema_findings_new(void);
void schema_findings_add(GPtrArray *findings, SchemaFinding finding);

/* How many are at least as severe as `grade`. */
unsigned schema_findings_count(const GPtrArray *findings, SchemaGrade grade);

/* When there are errors, fails with `problem`, the first few of them, and the advice to run verify. */
MUST_CHECK bool schema_findings_check(const GPtrArray *findings, const char *problem, GError **error);

/* ---- Structure, in compare.c */

void schema_compare_structure(const DbStructure *live, const DbStructure *model, GPtrArray *findings);

/* The version whose tables, columns and keys are most like the live ones; `preferred`, or -1, wins a tie. */
int schema_compare_nearest_version(const DbStructure *live, int preferred);

/* ---- How the server keeps the tables, in durability.c */

void schema_check_durability(const DbStructure *live, const DbStructure *model, GPtrArray *findings);

/* ---- Rows. Tables that are missing or lack columns are skipped. The server does the scanning. */

/* In counters.c: seed rows and counters. This is quick, however large the database is. */
MUST_CHECK bool schema_check_counters(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                                      GError **error);

/* In locations.c: databases, tables and partitions whose location is missing or unusable. */
MUST_CHECK bool schema_check_locations(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                                       GError **error);

/* In references.c: rows whose parent is gone, and write ids that are behind. */
MUST_CHECK bool schema_check_references(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                                        GError **error);
