/* Table formats. A file format says how rows lie in one file, and a table format says which files make up a table.
 *
 *     external   all files in the table's folder, and in the partitions that the Metastore lists
 *     iceberg    the files that Iceberg's metadata lists; the Metastore only points to that metadata
 *     acid       as external, with the changes that Hive's transactions have added in folders of their own */
#pragma once

#include "format/format.h"

typedef enum { TABLE_FORMAT_EXTERNAL, TABLE_FORMAT_ICEBERG, TABLE_FORMAT_ACID } TableFormat;

/* As --table-format spells them. Indexed by TableFormat; ends in NULL. */
extern const char *const table_format_names[];

/* How the table formats differ. Other code reads these, and does not ask which format it has. */
typedef struct {
    const Format *const *file_formats; /* those that it can hold, ending in NULL; NULL for any */
    bool has_metadata;                 /* Iceberg's metadata, in the table's folder, defines the table */
    bool is_transactional;             /* Hive manages it, insists on its own file names, and DROP deletes the files */
} TableFormatTraits;

const TableFormatTraits *table_format_traits(TableFormat format);

/* False when there is none of that name. */
MUST_CHECK bool table_format_find(const char *name, TableFormat *format);

/* ERROR_USAGE, with the file formats that would do, unless the table format can hold this one. */
MUST_CHECK bool table_format_check(TableFormat table_format, const Format *format, GError **error);
