/* Tables that the server stores in a way that loses rows. */
#include "db/ddl/catalog.h"
#include "schema/findings.h"

static const DbUnsafeEngine *find_unsafe_engine(const DbCatalogRules *rules, const DbTable *table)
{
    if (!rules->unsafe_engines || !table->engine)
        return NULL;
    for (const DbUnsafeEngine *engine = rules->unsafe_engines; engine->name; engine++) {
        if (g_ascii_strcasecmp(table->engine, engine->name) == 0)
            return engine;
    }
    return NULL;
}

void schema_check_durability(const DbStructure *live, const DbStructure *model, GPtrArray *findings)
{
    const DbCatalogRules *rules = live->dialect->catalog;
    FOR_EACH (const DbTable, wanted, model->tables) {
        const DbTable *table = db_part_find(live->tables, wanted->part.name);
        const DbUnsafeEngine *engine = table ? find_unsafe_engine(rules, table) : NULL;
        if (!engine)
            continue;
        g_autoptr(DbScript) repair = db_script_new(live->dialect);
        rules->make_safe(repair, live, table);
        schema_findings_add(findings, (SchemaFinding){
                                          .grade = engine->is_unusable ? SCHEMA_GRADE_ERROR : SCHEMA_GRADE_WARNING,
                                          .object = db_stringf("table %s", wanted->part.name),
                                          .found = table->engine,
                                          .expected = rules->safe_engine,
                                          .breaks = engine->breaks,
                                          .repair = db_script_format_repair(repair),
                                      });
    }
}
