#include "wire/result.h"

void wire_result_clear(WireResult *result)
{
    for (size_t i = 0; i < result->width; i++) {
        g_free(result->columns[i].name);
        g_free(result->columns[i].table);
        g_free(result->columns[i].type_name);
    }
    g_free(result->columns);
    *result = (WireResult){ 0 };
}
