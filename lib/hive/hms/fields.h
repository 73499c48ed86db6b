/* The field ids of the structs and calls that we use, from Hive's hive_metastore.thrift. Each is named STRUCT_FIELD.
 * Those of the constraint structs are in constraint.c. */
#pragma once

/* ---- Arguments, results and exceptions */

enum { HMS_ARGUMENT_1 = 1, HMS_ARGUMENT_2 = 2, HMS_ARGUMENT_3 = 3, HMS_ARGUMENT_4 = 4 };

/* A result holds the return value, or one of the exceptions that the method declares, in the order of declaration. */
enum { HMS_RESULT_VALUE = 0 };
enum { HMS_EXCEPTION_NONE = 0, HMS_EXCEPTION_1 = 1, HMS_EXCEPTION_2 = 2, HMS_EXCEPTION_4 = 4 };
enum { HMS_EXCEPTION_MESSAGE = 1 };

enum {
    HMS_CREATE_TABLE_TABLE = 1,
    HMS_CREATE_TABLE_PRIMARY_KEYS = 2,
    HMS_CREATE_TABLE_UNIQUE = 4,
    HMS_CREATE_TABLE_NOT_NULL = 5,
};
enum { HMS_GET_TABLE_DATABASE = 1, HMS_GET_TABLE_NAME = 2, HMS_GET_TABLE_CAPABILITIES = 3 };
enum { HMS_GET_TABLE_RESULT_TABLE = 1 };
enum { HMS_CAPABILITIES_VALUES = 1 };
enum { HMS_ENVIRONMENT_PROPERTIES = 1 };
enum { HMS_GET_WRITE_ID_DATABASE = 1, HMS_GET_WRITE_ID_TABLE = 2 };
enum { HMS_GET_WRITE_ID_RESULT_ID = 1 };
enum {
    HMS_ALTER_TABLE_DATABASE = 2,
    HMS_ALTER_TABLE_NAME = 3,
    HMS_ALTER_TABLE_TABLE = 4,
    HMS_ALTER_TABLE_ENVIRONMENT = 5,
    HMS_ALTER_TABLE_WRITE_ID = 6,
    HMS_ALTER_TABLE_VALID_WRITE_IDS = 7,
};
enum {
    HMS_ADD_PARTITIONS_DATABASE = 1,
    HMS_ADD_PARTITIONS_TABLE = 2,
    HMS_ADD_PARTITIONS_PARTITIONS = 3,
    HMS_ADD_PARTITIONS_IF_NOT_EXISTS = 4,
    HMS_ADD_PARTITIONS_NEED_RESULT = 5,
};
enum { HMS_ADD_CONSTRAINT_COLUMNS = 1 };
enum { HMS_SET_STATISTICS_LIST = 1, HMS_SET_STATISTICS_ENGINE = 5 };

/* ---- Databases, tables and partitions */

enum {
    HMS_DATABASE_NAME = 1,
    HMS_DATABASE_LOCATION = 3,
    HMS_DATABASE_PARAMETERS = 4,
    HMS_DATABASE_OWNER = 6,
    HMS_DATABASE_OWNER_TYPE = 7,
};
enum {
    HMS_TABLE_NAME = 1,
    HMS_TABLE_DATABASE = 2,
    HMS_TABLE_OWNER = 3,
    HMS_TABLE_CREATE_TIME = 4,
    HMS_TABLE_STORAGE = 7,
    HMS_TABLE_PARTITION_KEYS = 8,
    HMS_TABLE_PARAMETERS = 9,
    HMS_TABLE_TYPE = 12,
    HMS_TABLE_OWNER_TYPE = 18,
    HMS_TABLE_WRITE_ID = 19,
};
enum {
    HMS_PARTITION_VALUES = 1,
    HMS_PARTITION_DATABASE = 2,
    HMS_PARTITION_TABLE = 3,
    HMS_PARTITION_STORAGE = 6,
    HMS_PARTITION_PARAMETERS = 7,
};
enum {
    HMS_STORAGE_COLUMNS = 1,
    HMS_STORAGE_LOCATION = 2,
    HMS_STORAGE_INPUT_FORMAT = 3,
    HMS_STORAGE_OUTPUT_FORMAT = 4,
    HMS_STORAGE_BUCKETS = 6,
    HMS_STORAGE_SERDE = 7,
    HMS_STORAGE_BUCKET_COLUMNS = 8,
    HMS_STORAGE_SORT_COLUMNS = 9,
    HMS_STORAGE_PARAMETERS = 10,
};
enum { HMS_SERDE_CLASS = 2, HMS_SERDE_PARAMETERS = 3 };
enum { HMS_COLUMN_NAME = 1, HMS_COLUMN_TYPE = 2 };

/* ---- Column statistics */

/* ColumnStatistics, which covers one table or partition, and the ColumnStatisticsDesc that says which. */
enum { HMS_STATISTICS_SUBJECT = 1, HMS_STATISTICS_COLUMNS = 2, HMS_STATISTICS_ENGINE = 4 };
enum { HMS_SUBJECT_IS_TABLE = 1, HMS_SUBJECT_DATABASE = 2, HMS_SUBJECT_TABLE = 3, HMS_SUBJECT_PARTITION = 4 };

/* ColumnStatisticsObj. Its data is a union, whose field ids are the values of HmsStatisticsKind. */
enum { HMS_COLUMN_STATISTICS_NAME = 1, HMS_COLUMN_STATISTICS_TYPE = 2, HMS_COLUMN_STATISTICS_DATA = 3 };

/* The structs in that union. That of strings has two lengths where the others have two bounds. */
enum { HMS_DATA_LOW = 1, HMS_DATA_HIGH = 2 };
enum { HMS_DATA_MAX_LENGTH = 1, HMS_DATA_MEAN_LENGTH = 2 };
enum { HMS_DATA_NULLS = 3, HMS_DATA_DISTINCT = 4, HMS_DATA_SKETCH = 5 };

enum { HMS_DECIMAL_UNSCALED = 1, HMS_DECIMAL_SCALE = 3 };
enum { HMS_DATE_DAYS = 1 };
