#include "schema/findings.h"

enum { ERRORS_SHOWN = 5 };

GPtrArray *schema_findings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void schema_findings_add(GPtrArray *findings, SchemaFinding finding)
{
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

unsigned schema_findings_count(const GPtrArray *findings, SchemaGrade grade)
{
    unsigned count = 0;
    FOR_EACH (const SchemaFinding, finding, findings)
        count += finding->grade <= grade;
    return count;
}

bool schema_findings_check(const GPtrArray *findings, const char *problem, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned errors = 0;
    FOR_EACH (const SchemaFinding, finding, findings) {
        if (finding->grade == SCHEMA_GRADE_ERROR && ++errors <= ERRORS_SHOWN)
            g_string_append_printf(list, "\n  %s: found %s, expected %s", finding->object, finding->found,
                                   finding->expected);
    }
    if (errors > ERRORS_SHOWN)
        g_string_append_printf(list, "\n  and %u more", errors - ERRORS_SHOWN);
    if (errors == 0)
        return true;
    return fail(error, ERROR_FAILED, "%s:%s\n`mr3ctl schema verify` lists every fault, with the SQL that mends it",
                problem, list->str);
}
