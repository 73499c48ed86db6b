/* The former name of odbc/client/escape.h. */
#include "odbc/client/escape.h"
