/* The former name of odbc/client/client.h. */
#include "odbc/client/client.h"
