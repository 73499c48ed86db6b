/* The field ids and enumerations of Hive's TCLIService.thrift that the client uses, under the structs' names. */
#pragma once

/* Every method has one argument, a request, and returns a response. */
enum { TCLI_ARGUMENT_REQUEST = 1 };
enum { TCLI_REQUEST_HANDLE = 1 };         /* of a session or an operation, in all but TOpenSessionReq */
enum { TCLI_RESPONSE_STATUS = 1 };        /* in all but TGetQueryIdResp */
enum { TCLI_RESPONSE_OPERATION = 2 };     /* the handle, in the response of a call that starts an operation */
enum { TCLI_LISTING_FIRST_ARGUMENT = 2 }; /* in the request of a catalog call; the others follow in JDBC's order */

/* TSessionHandle has only the first field, and TOperationHandle all three. */
enum { TCLI_HANDLE_IDENTIFIER = 1, TCLI_HANDLE_OPERATION_TYPE = 2, TCLI_HANDLE_HAS_RESULT = 3 };
/* THandleIdentifier */
enum { TCLI_IDENTIFIER_GUID = 1, TCLI_IDENTIFIER_SECRET = 2 };
/* TOperationType */
enum { TCLI_OPERATION_TYPE_UNKNOWN = 8 };

/* TStatus */
enum { TCLI_STATUS_CODE = 1, TCLI_STATUS_INFO_MESSAGES = 2 };
/* TStatusCode: this is the highest that is not a failure. */
enum { TCLI_CODE_STILL_EXECUTING = 2 };
/* TStatus and TGetOperationStatusResp both describe a failure in these fields. */
enum { TCLI_FAILURE_SQL_STATE = 3, TCLI_FAILURE_CODE = 4, TCLI_FAILURE_MESSAGE = 5 };

/* TOpenSessionReq */
enum { TCLI_OPEN_PROTOCOL = 1, TCLI_OPEN_USER = 2, TCLI_OPEN_PASSWORD = 3, TCLI_OPEN_CONFIGURATION = 4 };
/* TOpenSessionResp */
enum { TCLI_OPENED_PROTOCOL = 2, TCLI_OPENED_SESSION = 3, TCLI_OPENED_CONFIGURATION = 4 };
/* TProtocolVersion. V6 is the first that sends rows as columns. V8 has every type, and is the last in which rows cannot
 * come as a serialized blob. */
enum { TCLI_PROTOCOL_V6 = 5, TCLI_PROTOCOL_V8 = 7 };

/* TGetInfoReq, TGetInfoResp and TGetInfoValue */
enum { TCLI_INFO_REQUEST_TYPE = 2, TCLI_INFO_RESPONSE_VALUE = 2, TCLI_INFO_VALUE_STRING = 1 };
/* TGetInfoType */
enum { TCLI_INFO_DBMS_NAME = 17, TCLI_INFO_DBMS_VERSION = 18 };

/* TExecuteStatementReq */
enum { TCLI_EXECUTE_STATEMENT = 2, TCLI_EXECUTE_RUN_ASYNC = 4, TCLI_EXECUTE_TIMEOUT = 5 };

/* TGetOperationStatusReq */
enum { TCLI_POLL_WANTS_PROGRESS = 2 };
/* TGetOperationStatusResp */
enum { TCLI_POLLED_STATE = 2, TCLI_POLLED_HAS_RESULT = 9, TCLI_POLLED_PROGRESS = 10, TCLI_POLLED_MODIFIED_ROWS = 11 };
/* TOperationState */
enum {
    TCLI_STATE_RUNNING = 1,
    TCLI_STATE_FINISHED = 2,
    TCLI_STATE_CANCELLED = 3,
    TCLI_STATE_CLOSED = 4,
    TCLI_STATE_ERROR = 5,
    TCLI_STATE_UNKNOWN = 6,
    TCLI_STATE_TIMED_OUT = 8,
};
/* TProgressUpdateResp */
enum { TCLI_PROGRESS_HEADINGS = 1, TCLI_PROGRESS_ROWS = 2, TCLI_PROGRESS_SHARE = 3 };

/* TGetQueryIdResp */
enum { TCLI_QUERY_ID = 1 };

/* TGetResultSetMetadataResp and TTableSchema */
enum { TCLI_METADATA_SCHEMA = 2, TCLI_SCHEMA_COLUMNS = 1 };
/* TColumnDesc */
enum { TCLI_COLUMN_NAME = 1, TCLI_COLUMN_TYPE = 2 };
/* TTypeDesc and TTypeEntry */
enum { TCLI_TYPE_ENTRIES = 1, TCLI_ENTRY_PRIMITIVE = 1 };
/* TPrimitiveTypeEntry */
enum { TCLI_PRIMITIVE_TYPE_ID = 1, TCLI_PRIMITIVE_QUALIFIERS = 2 };
/* TTypeQualifiers and TTypeQualifierValue */
enum { TCLI_QUALIFIERS_MAP = 1, TCLI_QUALIFIER_INT = 1 };
/* The number of TTypeIds, which result.c lists. */
enum { TCLI_TYPE_ID_COUNT = 23 };

/* TFetchResultsReq */
enum { TCLI_FETCH_ORIENTATION = 2, TCLI_FETCH_MAX_ROWS = 3, TCLI_FETCH_TYPE = 4 };
enum { TCLI_FETCH_TYPE_LOG = 1 };
/* TFetchOrientation */
enum { TCLI_ORIENTATION_NEXT = 0, TCLI_ORIENTATION_FIRST = 4 };
/* TFetchResultsResp */
enum { TCLI_FETCHED_HAS_MORE = 2, TCLI_FETCHED_ROW_SET = 3 };
/* TRowSet */
enum { TCLI_ROW_SET_ROWS = 2, TCLI_ROW_SET_COLUMNS = 3, TCLI_ROW_SET_BLOB = 4 };
/* TI32Column, TStringColumn and the other alternatives of the union TColumn */
enum { TCLI_VECTOR_VALUES = 1, TCLI_VECTOR_NULLS = 2 };
