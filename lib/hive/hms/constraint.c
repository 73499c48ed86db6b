#include "hive/hms/internal.h"

/* The four structs hold the same things under different field numbers. Enable, validate and rely are consecutive. */
static const struct {
    const char *method;
    int database, table, column, position, name, enable;
} layouts[] = {
    [HMS_PRIMARY_KEY] = { "add_primary_key", 1, 2, 3, 4, 5, 6 },
    [HMS_FOREIGN_KEY] = { "add_foreign_key", 4, 5, 6, 7, 10, 12 },
    [HMS_NOT_NULL] = { "add_not_null_constraint", 2, 3, 4, 0, 5, 6 },
    [HMS_UNIQUE] = { "add_unique_constraint", 2, 3, 4, 5, 6, 7 },
};

static void write_column(ThriftWriter *w, const HmsConstraint *constraint, guint position)
{
    HmsConstraintKind kind = constraint->kind;
    thrift_begin_struct(w, THRIFT_ITEM);
    thrift_write_string(w, layouts[kind].database, constraint->database);
    thrift_write_string(w, layouts[kind].table, constraint->table);
    thrift_write_string(w, layouts[kind].column, constraint->columns[position]);
    if (layouts[kind].position)
        thrift_write_i32(w, layouts[kind].position, (int32_t)position + 1);
    thrift_write_string(w, layouts[kind].name, constraint->name);
    thrift_write_bool(w, layouts[kind].enable, false);
    thrift_write_bool(w, layouts[kind].enable + 1, false);
    thrift_write_bool(w, layouts[kind].enable + 2, true);
    if (constraint->parent) {
        thrift_write_string(w, 1, constraint->parent->database);
        thrift_write_string(w, 2, constraint->parent->table);
        thrift_write_string(w, 3, constraint->parent->columns[position]);
    }
    thrift_end_struct(w);
}

bool hms_add_constraint(Hms *hms, const HmsConstraint *constraint, GError **error)
{
    guint count = g_strv_length(constraint->columns);
    ThriftWriter *w = hms_begin(hms, layouts[constraint->kind].method);
    thrift_begin_struct(w, 1);
    thrift_begin_list(w, 1, THRIFT_STRUCT, count);
    for (guint i = 0; i < count; i++)
        write_column(w, constraint, i);
    thrift_end_struct(w);
    return hms_call(hms, 1, error) != NULL;
}
