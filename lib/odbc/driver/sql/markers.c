#include "odbc/driver/sql/markers.h"

#include "hive/sql/text.h"
#include "odbc/driver/sql/scan.h"

/* Walks over a statement's tokens, without its blanks and comments, and notes each marker that it passes. */
typedef struct {
    const SqlSyntax *syntax;
    const char *at, *end;
    const char *passed; /* the end of the token before `at` */
    bool counts_rows;   /* since LIMIT or OFFSET, there were only markers, numbers and commas */
    GArray *places;
} Walk;

static bool at_word(const Walk *walk, const char *word)
{
    return sql_statement_starts_with(walk->at, (const char *const[]){ word, NULL });
}

static void advance(Walk *walk)
{
    if (walk->at == walk->end)
        return;
    if (*walk->at == '?') {
        int place = walk->counts_rows ? DRIVER_MARKER_ROW_COUNT : DRIVER_MARKER_ANYWHERE;
        g_array_append_val(walk->places, place);
    } else if (*walk->at != ',' && !g_ascii_isdigit(*walk->at)) {
        walk->counts_rows = at_word(walk, "limit") || at_word(walk, "offset");
    }
    walk->passed = driver_sql_token_end(walk->syntax, walk->at, walk->end);
    walk->at = sql_skip_blanks_in(walk->passed, walk->syntax);
}

static bool accept_word(Walk *walk, const char *word)
{
    if (!at_word(walk, word))
        return false;
    advance(walk);
    return true;
}

static bool accept_sign(Walk *walk, char sign)
{
    if (*walk->at != sign)
        return false;
    advance(walk);
    return true;
}

/* Passes one item of a list, up to the comma or parenthesis that ends it. */
static void skip_item(Walk *walk)
{
    for (size_t depth = 0; walk->at < walk->end; advance(walk)) {
        if (depth == 0 && (*walk->at == ',' || *walk->at == ')'))
            return;
        if (*walk->at == '(')
            depth++;
        else if (*walk->at == ')')
            depth--;
    }
}

/* Passes the items after an opening parenthesis, but not the closing one, and counts them. */
static size_t skip_list(Walk *walk)
{
    size_t count = 0;
    do {
        skip_item(walk);
        count++;
    } while (accept_sign(walk, ','));
    return count;
}

static bool at_any_word(const Walk *walk, const char *const *words)
{
    return sql_statement_starts_with(walk->at, words);
}

static void place_last_marker(Walk *walk, int place)
{
    g_array_index(walk->places, int, walk->places->len - 1) = place;
}

/* Passes a marker, and gives it that place unless it is part of a larger expression. */
static bool accept_marker(Walk *walk, int place)
{
    if (!accept_sign(walk, '?'))
        return false;
    if (*walk->at && !strchr(",)", *walk->at) && !g_ascii_isalpha(*walk->at))
        return false;
    place_last_marker(walk, place);
    return true;
}

/* Passes a name with any qualifiers, and returns its text. */
static char *read_name(Walk *walk)
{
    const char *start = walk->at;
    do {
        advance(walk);
    } while (accept_sign(walk, '.'));
    return g_strndup(start, (size_t)MAX(walk->passed - start, 0));
}

/* Passes the rows after VALUES, and gives each marker that is a whole value its index in the row. Returns whether there
 * was one. */
static bool read_rows(Walk *walk)
{
    bool found = false;
    while (accept_sign(walk, '(')) {
        int index = 0;
        do {
            if (accept_sign(walk, '?') && (*walk->at == ',' || *walk->at == ')')) {
                place_last_marker(walk, index);
                found = true;
            }
            skip_item(walk);
            index++;
        } while (accept_sign(walk, ','));
        if (!accept_sign(walk, ')') || !accept_sign(walk, ','))
            break;
    }
    return found;
}

/* INSERT INTO|OVERWRITE [TABLE] name [PARTITION (...)] [(columns)] VALUES (...), ... */
static void read_insert(Walk *walk, DriverMarkers *markers)
{
    if (!accept_word(walk, "into") && !accept_word(walk, "overwrite"))
        return;
    accept_word(walk, "table");
    g_autofree char *table = read_name(walk);

    if (accept_word(walk, "partition") && accept_sign(walk, '(')) {
        markers->partition_keys = skip_list(walk);
        accept_sign(walk, ')');
    }
    g_autofree char *columns = NULL;
    if (accept_sign(walk, '(')) {
        const char *start = walk->at;
        skip_list(walk);
        columns = g_strndup(start, (size_t)(walk->at - start));
        markers->partition_keys = 0;
        accept_sign(walk, ')');
    }
    if (accept_word(walk, "values") && read_rows(walk))
        markers->column_query = g_strdup_printf("SELECT %s FROM %s LIMIT 0", columns ? columns : "*", table);
}

/* Reads what follows a column's name: an operator and a marker, IN (?, ...) or BETWEEN ? AND ?. */
static bool read_comparison(Walk *walk, int place)
{
    bool found = false;
    accept_word(walk, "not");
    if (accept_word(walk, "between")) {
        found = accept_marker(walk, place);
        if (accept_word(walk, "and"))
            found |= accept_marker(walk, place);
    } else if (accept_word(walk, "in") && accept_sign(walk, '(')) {
        do {
            found |= accept_marker(walk, place);
        } while (accept_sign(walk, ','));
    } else if (*walk->at && strchr("=<>!", *walk->at)) {
        while (*walk->at && strchr("=<>!", *walk->at))
            advance(walk);
        found = accept_marker(walk, place);
    }
    return found;
}

/* Lists the columns that are compared with markers. It stops at a subquery or clause, where names may differ. */
static void read_conditions(Walk *walk, GString *columns)
{
    static const char *const ends[] = { "select", "group", "having", "order", "window", "qualify", NULL };
    static const char *const openers[] = { "where", "and", "or", "not", NULL };
    bool starts_condition = false;
    for (int count = 0; walk->at < walk->end && !at_any_word(walk, ends);) {
        bool opens = *walk->at == '(' || at_any_word(walk, openers);
        bool is_name = g_ascii_isalpha(*walk->at) || *walk->at == '`';
        if (starts_condition && is_name && !opens) {
            g_autofree char *name = read_name(walk);
            if (read_comparison(walk, count))
                g_string_append_printf(columns, "%s%s", count++ ? ", " : "", name);
        } else {
            advance(walk);
        }
        starts_condition = opens;
    }
}

/* Moves to that word, outside parentheses. Fails at the end, and at the next query of a union. */
static bool find_clause(Walk *walk, const char *word)
{
    for (int depth = 0; walk->at < walk->end; advance(walk)) {
        if (depth == 0 && (at_word(walk, word) || at_word(walk, "select")))
            return at_word(walk, word);
        depth += (*walk->at == '(') - (*walk->at == ')');
    }
    return false;
}

/* Reads a statement's tables, from here up to the word `after`, and then its WHERE clause. If the tables hold a marker,
 * they cannot be used in the query for the columns' types, and there is none. */
static void read_filter(Walk *walk, DriverMarkers *markers, const char *after)
{
    const char *start = walk->at;
    unsigned earlier_markers = walk->places->len;
    if (!find_clause(walk, after) || walk->places->len > earlier_markers)
        return;
    g_autofree char *tables = g_strndup(start, (size_t)MAX(walk->passed - start, 0));
    g_autoptr(GString) columns = g_string_new(NULL);
    if (find_clause(walk, "where"))
        read_conditions(walk, columns);
    if (columns->len > 0)
        markers->column_query = g_strdup_printf("SELECT %s FROM %s LIMIT 0", columns->str, tables);
}

DriverMarkers driver_markers_locate(const SqlSyntax *syntax, const GString *sql)
{
    DriverMarkers markers = { .places = g_array_new(false, false, sizeof(int)) };
    Walk walk = {
        .syntax = syntax,
        .at = sql_skip_blanks_in(sql->str, syntax),
        .end = sql->str + sql->len,
        .places = markers.places,
    };
    markers.is_insert = accept_word(&walk, "insert");
    if (markers.is_insert) {
        read_insert(&walk, &markers);
    } else if (accept_word(&walk, "update")) {
        read_filter(&walk, &markers, "set");
    } else if (accept_word(&walk, "select") || accept_word(&walk, "delete")) {
        if (find_clause(&walk, "from") && accept_word(&walk, "from"))
            read_filter(&walk, &markers, "where");
    }
    while (walk.at < walk.end)
        advance(&walk);
    return markers;
}

void driver_markers_clear(DriverMarkers *markers)
{
    g_array_unref(markers->places);
    g_free(markers->column_query);
}
