/* Reads sql/metastore.model, whose header gives the syntax. Each line is first reduced to the words that apply to the
 * dialect and version, and what is left describes one table, column, key or row.
 *
 * The file is built in and read whole by a test, so a fault in it is a bug and aborts. */
#include "schema/model.h"

#include "base/embedded.h"
#include "db/ddl/types.h"

#define CLASS_PREFIX "org.apache.hadoop.hive.metastore.model."

enum { WORD_LIMIT = 64 };

/* How Hive's scripts for one dialect differ throughout; from the line `conventions`. */
typedef struct {
    const char *binary_collation, *usual_collation;
    const char *primary_key_suffix;
    bool names_primary_keys, has_unique_constraints, has_hash_indexes;
} Conventions;

typedef struct {
    DbStructure *structure;
    Conventions conventions;
    int version;
    GHashTable *spellings; /* of the model's types */
    DbTable *table;        /* NULL while the table is not in this version */
    const char *collate;   /* the table's, for its columns */
    bool lower;
    /* The current line, without the words that do not apply. */
    unsigned line, count;
    const char *words[WORD_LIMIT];
} Reader;

static bool is_below(const Reader *reader, const char *version)
{
    int bound = schema_version_index(version);
    g_assert(bound >= 0);
    return reader->version < bound;
}

static bool selects(const Reader *reader, const char *word)
{
    if (*word == '<')
        return is_below(reader, word + 1);
    return db_names_contain(word, reader->structure->dialect->sql_name);
}

/* Takes the next word. Blanks between single quotes are part of it. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " "), *end = word;
    for (bool quoted = false; *end && (quoted || *end != ' '); end++)
        quoted ^= *end == '\'';
    *rest = *end ? end + 1 : end;
    *end = 0;
    return *word ? word : NULL;
}

static void split_line(Reader *reader, char *line)
{
    bool applies = true, in_selector = false;
    reader->count = 0;
    for (char *word; (word = next_word(&line));) {
        if (*word == '|') {
            applies = in_selector = true;
        } else if (in_selector) {
            in_selector = !g_str_has_suffix(word, ":");
            applies &= selects(reader, strsep(&word, ":"));
        } else if (applies) {
            g_assert(reader->count < WORD_LIMIT);
            reader->words[reader->count++] = word;
        }
    }
}

/* The last word that starts with `prefix`, less the prefix and any brackets around the rest. Returns `fallback`
 * when there is none or its value is empty, and NULL for the value "-". */
static const char *find_value(const Reader *reader, const char *prefix, const char *fallback)
{
    for (unsigned i = reader->count - 1; i > 0; i--) {
        if (!g_str_has_prefix(reader->words[i], prefix))
            continue;
        const char *value = reader->words[i] + strlen(prefix);
        if (*value == '(')
            return db_stringf("%.*s", (int)strlen(value) - 2, value + 1);
        if (*prefix == '(')
            return db_stringf("%.*s", (int)strlen(value) - 1, value);
        if (!*value)
            return fallback;
        return g_str_equal(value, "-") ? NULL : db_string(value);
    }
    return fallback;
}

/* Whether the word `on` is there, with no `off` after it. */
static bool find_flag(const Reader *reader, const char *on, const char *off)
{
    bool set = false;
    for (unsigned i = 1; i < reader->count; i++) {
        if (g_str_equal(reader->words[i], on))
            set = true;
        else if (g_strcmp0(reader->words[i], off) == 0)
            set = false;
    }
    return set;
}

static bool is_present(const Reader *reader)
{
    const char *since = find_value(reader, "since=", NULL), *before = find_value(reader, "before=", NULL);
    const char *only = find_value(reader, "only=", NULL);
    if (since && is_below(reader, since))
        return false;
    if (before && !is_below(reader, before))
        return false;
    return !only || selects(reader, only);
}

static const char *in_table_case(const Reader *reader, const char *name)
{
    g_autofree char *lower = name && reader->lower ? g_ascii_strdown(name, -1) : NULL;
    return db_string(lower ? lower : name);
}

static DbPart read_part(const Reader *reader, const char *name)
{
    return (DbPart){ .name = in_table_case(reader, find_value(reader, "name=", name)),
                     .id = reader->line,
                     .varies = find_flag(reader, "lax", NULL) };
}

static void read_conventions(Reader *reader)
{
    reader->conventions = (Conventions){ .binary_collation = find_value(reader, "bin=", NULL),
                                         .usual_collation = find_value(reader, "ci=", NULL),
                                         .primary_key_suffix = find_value(reader, "primary-suffix=", NULL),
                                         .names_primary_keys = !find_flag(reader, "unnamed-primary", NULL),
                                         .has_unique_constraints = find_flag(reader, "unique-constraints", NULL),
                                         .has_hash_indexes = find_flag(reader, "hash-indexes", NULL) };
}

static const char *collation_named(const Reader *reader, const char *name)
{
    if (g_str_equal(name, "database"))
        return NULL;
    return g_str_equal(name, "bin") ? reader->conventions.binary_collation : reader->conventions.usual_collation;
}

static void read_table(Reader *reader)
{
    reader->lower = find_flag(reader, "lower", NULL);
    reader->collate = find_value(reader, "collate=", "ci");
    reader->table = db_structure_add_table(reader->structure, read_part(reader, reader->words[1]));
    reader->table->collation = collation_named(reader, reader->collate) ? collation_named(reader, "ci") : NULL;
}

static const char *read_type(const Reader *reader)
{
    static const char *const flags[] = { "required", "optional", "auto", "manual", "lax", NULL };
    const char *type = reader->words[1];
    for (unsigned i = 2; i < reader->count; i++) {
        if (!strchr(reader->words[i], '=') && !g_strv_contains(flags, reader->words[i]))
            type = reader->words[i];
    }
    size_t length = strcspn(type, "(");
    g_autofree char *name = g_strndup(type, length);
    const char *spelling = g_hash_table_lookup(reader->spellings, name);
    return db_stringf("%s%s", spelling ? spelling : name, type + length);
}

static void read_column(Reader *reader)
{
    const char *position = find_value(reader, "at=", NULL);
    DbColumn column = { .part = read_part(reader, reader->words[0]),
                        .type = read_type(reader),
                        .default_value = find_value(reader, "default=", NULL),
                        .fill = find_value(reader, "fill=", NULL),
                        .required = find_flag(reader, "required", "optional"),
                        .automatic = find_flag(reader, "auto", "manual"),
                        .position = position ? (unsigned)g_ascii_strtoull(position, NULL, 10) : 0 };
    if (db_type_is_text(column.type))
        column.collation = collation_named(reader, find_value(reader, "collate=", reader->collate));
    if (column.default_value && g_str_equal(column.type, "boolean"))
        column.default_value = db_string("false");
    db_table_add_column(reader->table, &column);
}

/* Whether a later version drops the key or gives it other columns, which Hive's scripts do by name. */
static bool changes_later(const Reader *reader)
{
    for (unsigned i = 2; i < reader->count; i++) {
        if (*reader->words[i] == '(' || g_str_has_prefix(reader->words[i], "before="))
            return reader->version < SCHEMA_NEWEST_VERSION;
    }
    return false;
}

static void read_key(Reader *reader, DbKeyKind kind)
{
    const Conventions *conventions = &reader->conventions;
    const char *usual_name = NULL;
    if (kind == DB_KEY_PRIMARY && conventions->primary_key_suffix)
        usual_name = db_stringf("%s%s", reader->table->part.name, conventions->primary_key_suffix);
    DbKey key = { .part = read_part(reader, usual_name),
                  .kind = kind,
                  .columns = in_table_case(reader, find_value(reader, "(", NULL)),
                  .allowed = find_value(reader, "in=", NULL),
                  .cascade = find_flag(reader, "cascade", "restrict"),
                  .immediate = find_flag(reader, "immediate", "deferrable"),
                  .hash = conventions->has_hash_indexes && find_flag(reader, "hash", "btree"),
                  .pinned =
                      find_flag(reader, "pinned", NULL) || (db_key_kind_has_index(kind) && changes_later(reader)) };
    if (kind == DB_KEY_PRIMARY && !conventions->names_primary_keys)
        key.part.name = NULL;
    if (kind == DB_KEY_UNIQUE && key.part.name)
        key.bare = !conventions->has_unique_constraints || find_flag(reader, "bare", "constraint");
    else
        key.bare = kind == DB_KEY_INDEX;
    if (kind == DB_KEY_FOREIGN) {
        g_auto(GStrv) target = g_strsplit_set(in_table_case(reader, find_value(reader, "to=", NULL)), "()", -1);
        key.parent = db_string(target[0]);
        key.parent_columns = db_string(target[1]);
    }
    db_table_add_key(reader->table, &key);
}

static DbSeed read_row(const Reader *reader)
{
    DbSeed seed = { .part = read_part(reader, NULL),
                    .columns = in_table_case(reader, find_value(reader, "(", NULL)),
                    .values = find_value(reader, "values=", NULL),
                    .single = find_flag(reader, "single", NULL) };
    const char *class = find_value(reader, "class=", NULL), *where = find_value(reader, "where=", NULL);
    if (class) {
        seed.match_column = db_string("SEQUENCE_NAME");
        seed.match_value = db_stringf("'" CLASS_PREFIX "%s'", class);
        seed.values = db_stringf("%s,1", seed.match_value);
    } else if (where) {
        seed.match_column = db_stringf("%.*s", (int)strcspn(where, "="), where);
        seed.match_value = db_string(strchr(where, '=') + 1);
    }
    return seed;
}

static void read_table_part(Reader *reader)
{
    const char *keyword = reader->words[0];
    if (g_str_equal(keyword, "seed")) {
        DbSeed seed = read_row(reader);
        g_ptr_array_add(reader->table->seeds, g_memdup2(&seed, sizeof seed));
    } else if (g_str_equal(keyword, "counter")) {
        g_auto(GStrv) ids = g_strsplit(find_value(reader, "of=", NULL), ".", 2);
        DbCounter counter = { .row = read_row(reader), .table = db_string(ids[0]), .column = db_string(ids[1]) };
        g_ptr_array_add(reader->table->counters, g_memdup2(&counter, sizeof counter));
    } else if (db_key_kind_parse(keyword) != DB_KEY_NONE) {
        read_key(reader, db_key_kind_parse(keyword));
    } else {
        read_column(reader);
    }
}

static void read_line(Reader *reader)
{
    if (g_str_equal(reader->words[0], "conventions")) {
        read_conventions(reader);
    } else if (g_str_equal(reader->words[0], "type")) {
        const char *spelling = reader->words[reader->count - 1];
        g_hash_table_insert(reader->spellings, (void *)reader->words[1], (void *)spelling);
    } else if (g_str_equal(reader->words[0], "table")) {
        reader->table = NULL;
        if (is_present(reader))
            read_table(reader);
    } else if (reader->table && is_present(reader)) {
        read_table_part(reader);
    }
}

static int compare_positions(const void *left, const void *right)
{
    return (int)(*(const DbColumn *const *)left)->position - (int)(*(const DbColumn *const *)right)->position;
}

/* Moves each column that has a position to it. The sort is stable, so the other columns keep their order. */
static void place_columns(GPtrArray *columns)
{
    g_ptr_array_sort(columns, compare_positions);
    for (guint i = 0; i < columns->len; i++) {
        const DbColumn *column = columns->pdata[i];
        if (column->position)
            g_ptr_array_insert(columns, (int)column->position - 1, g_ptr_array_steal_index(columns, i));
    }
}

DbStructure *schema_model_load(const DbDialect *dialect, int version)
{
    g_autofree char *text = g_strdup(embedded_find("sql/metastore.model")->text);
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = { .structure = db_structure_new(dialect), .version = version, .spellings = spellings };
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        reader.line++;
        if (!*line || *line == '#')
            continue;
        split_line(&reader, line);
        read_line(&reader);
    }
    FOR_EACH (DbTable, table, reader.structure->tables)
        place_columns(table->columns);
    return reader.structure;
}
