/* The parts of MySQL's dialect, which dialect.c joins. */
#pragma once

#include "db/admin.h"
#include "db/client.h"
#include "db/ddl/ddl.h"
#include "db/jdbc.h"

/* quote_text relies on this mode, and so does storing 0 as a generated id. */
#define DB_MYSQL_SESSION                                                                                               \
    "SET SESSION autocommit = 1, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"

extern const DbJdbcSyntax db_mysql_url;
extern const DbClient db_mysql_client;
extern const DbAdministration db_mysql_admin;
extern const DbDdl db_mysql_ddl;
