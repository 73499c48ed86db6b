/* The query files of a run: reading them, and ordering them for each stream. */
#pragma once

#include <stdint.h>

#include "hive/sql/sqltext.h"
#include "results/query_name.h"

enum { QUERY_MAX_BYTES = 16 << 20, QUERY_MAX_STATEMENTS = 100000 };

typedef struct Query Query;

typedef struct {
    const Query *query;
    int number; /* its place in the file, from 1 */
    char *name; /* such as 12 or 24-1; NULL for SET, USE and their like, which count in no total */
    char *text;
    char *hash;
} Statement;

struct Query {
    char *file;
    int64_t number;        /* the first in the file's name; -1 for none */
    GPtrArray *statements; /* of Statement * */
    int place;             /* in its stream, when dsqgen wrote it */
    GPtrArray *versions;   /* of Query *: what streams 1, 2 and so on run in its place; empty when they run this one */
};

/* The statements of an array of Query *, in order and borrowed. */
GPtrArray *queries_statements(const GPtrArray *queries);

/* The same, followed by those of the queries' versions. */
GPtrArray *queries_every_statement(const GPtrArray *queries);

/* Whether streams have texts of their own. */
bool queries_have_versions(const GPtrArray *queries);

/* Splits a script. Messages name `path`, and the query is known by `file`. Every fault is ERROR_USAGE. */
MUST_CHECK Query *query_parse(const char *path, const char *file, const char *script, SqlDialect dialect,
                              GError **error);

/* Any SQL file of up to 16 MB. */
MUST_CHECK Query *query_read(const char *path, SqlDialect dialect, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* How many of its statements have names. */
int query_count_timed(const Query *query);

typedef enum { ORDER_LISTED, ORDER_STANDARD, ORDER_ROTATED } QueryOrder;

/* Indexed by QueryOrder; ends in NULL. */
extern const char *const query_order_names[];

/* The queries of a stream, borrowed, in its order. Streams count from 1; 0 is the sequential one. */
GPtrArray *queries_for_stream(const GPtrArray *queries, QueryOrder order, int stream);

/* The built-in tab-separated file at `path`, as an array of GStrv. */
GPtrArray *queries_read_table(const char *path);
