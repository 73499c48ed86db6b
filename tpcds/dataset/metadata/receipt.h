/* A receipt is the manifest's record of one table's Iceberg metadata. While all the files that it lists are intact, it
 * spares later runs from making them again. docs/generating.md gives the format. */
#pragma once

#include "iceberg/table.h"
#include "storage/storage.h"
#include "tpcds/generator/tpcds.h"

typedef struct {
    GHashTable *checksums; /* from each file's path in the table's folder to its checksum, in hexadecimal */
    int64_t *distinct;     /* for each of the table's fields */
} MetadataReceipt;

/* `files` are those of iceberg_table_encode. */
MetadataReceipt *metadata_receipt_new(const IcebergTable *table, const GPtrArray *files);
void metadata_receipt_free(MetadataReceipt *receipt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MetadataReceipt, metadata_receipt_free)

/* Does not flush the storage. */
MUST_CHECK bool metadata_receipt_write(Storage *storage, const TpcdsTable *table, const MetadataReceipt *receipt,
                                       GError **error);

/* NULL when the text is not a receipt for this table. */
MetadataReceipt *metadata_receipt_parse(const GString *text, const TpcdsTable *table);

/* Reads the table's receipt and every file that it lists. Sets *receipt to NULL unless they are all there, undamaged,
 * and of this identity. */
MUST_CHECK bool metadata_receipt_read(Storage *storage, const TpcdsTable *table, const IcebergIdentity *identity,
                                      MetadataReceipt **receipt, GError **error);
