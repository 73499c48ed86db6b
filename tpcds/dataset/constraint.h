/* hive-testbench's constraints. None is enforced; planners rely on them. */
#pragma once

#include "hive/hms/hms.h"
#include "tpcds/generator/tpcds.h"

typedef struct Constraint Constraint;
struct Constraint {
    HmsConstraintKind kind;
    const char *suffix; /* its name is DATABASE_SUFFIX */
    const TpcdsTable *table;
    char **columns;           /* ends in NULL */
    const Constraint *parent; /* the primary key that a foreign key refers to; otherwise NULL */
};

/* Every constraint, as Constraint *, primary keys first. */
const GPtrArray *constraints_all(void);

/* The column's NOT NULL constraint; NULL when it has none. */
const Constraint *constraint_find_not_null(const char *column);

/* Free it with g_free. */
char *constraint_name(const Constraint *constraint, const char *database);
