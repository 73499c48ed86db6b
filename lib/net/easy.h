/* The former name of net/curl.h. */
#include "net/curl.h"
