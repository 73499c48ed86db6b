/* Showing results, for the commands that run, report and compare. */
#pragma once

#include "cmd/cli/command.h"
#include "results/record.h"

/* How a result is printed. */
extern const OptionGroup report_group;

/* Prints a run's summary, or the comparison of its sweep, and writes its report.html beside its files. */
MUST_CHECK bool report_show_run(const CommandInvocation *invocation, RunRecord *record, GError **error);
