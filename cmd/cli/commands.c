#include "cmd/cli/commands.h"

static const Command command_tpcds = {
    .name = "tpcds",
    .summary = "Generate and load TPC-DS data, and time its queries",
    .children = COMMAND_CHILDREN(&command_tpcds_gen, &command_tpcds_load, &command_tpcds_verify, &command_tpcds_dsdgen,
                                 &command_tpcds_run, &command_tpcds_report, &command_tpcds_compare),
};

const Command command_root = {
    .summary = "Deploy Apache Hive and benchmark it",
    .examples = "mr3ctl local up\n"
                "mr3ctl tpcds gen --scale 1 --flat\n"
                "mr3ctl tpcds run --session --querystart 12 --queryend 20",
    .children = COMMAND_CHILDREN(&command_local, &command_schema, &command_stack, &command_tpcds, &command_sql,
                                 &command_config, &command_completion, &command_manual),
};
