#include "options/slot.h"

#include <math.h>

#include "base/json.h"

/* Even when the unit is days, this many still fit 64 bits as microseconds. */
#define LONGEST_DURATION 1e8

static void pair_free(void *data)
{
    OptionPair *pair = data;
    g_free(pair->key);
    g_free(pair->value);
    g_free(pair);
}

void option_slot_free(OptionSlot *slot)
{
    OptionType type = slot->row->type;
    if (type == OPTION_STRING || type == OPTION_PATH)
        g_free(*(char **)slot->field);
    else if (type == OPTION_TREE)
        json_decref(*(json_t **)slot->field);
    else if (type == OPTION_INTEGERS)
        g_array_unref(*(GArray **)slot->field);
    else if (option_is_list(slot->row))
        g_ptr_array_unref(*(GPtrArray **)slot->field);
    if (slot->pairs_by_key)
        g_hash_table_unref(slot->pairs_by_key);
    g_free(slot->reference.secret);
    g_free(slot->reference.key);
    g_free(slot->origin);
    g_free(slot);
}

OptionSlot *option_slot_new(const Option *row, void *field, const char *origin)
{
    OptionSlot *slot = g_new(OptionSlot, 1);
    *slot = (OptionSlot){ .row = row, .field = field, .origin = g_strdup(origin) };
    switch (row->type) {
    case OPTION_CHOICE:
        *(int *)slot->field = -1;
        break;
    case OPTION_STRINGS:
    case OPTION_WORDS:
        *(GPtrArray **)slot->field = g_ptr_array_new_with_free_func(g_free);
        break;
    case OPTION_INTEGERS:
        *(GArray **)slot->field = g_array_new(false, false, sizeof(int64_t));
        break;
    case OPTION_PAIRS:
        *(GPtrArray **)slot->field = g_ptr_array_new_with_free_func(pair_free);
        slot->pairs_by_key = g_hash_table_new(g_str_hash, g_str_equal);
        break;
    case OPTION_RECORDS:
        *(GPtrArray **)slot->field = g_ptr_array_new();
        break;
    default:
        break;
    }
    return slot;
}

bool option_slot_override(OptionSlot *slot, OptionSource source, const char *origin)
{
    if (source < slot->source)
        return false;
    OptionType type = slot->row->type;
    if (source > slot->source && type == OPTION_INTEGERS)
        g_array_set_size(*(GArray **)slot->field, 0);
    else if (source > slot->source && (type == OPTION_STRINGS || type == OPTION_WORDS))
        g_ptr_array_set_size(*(GPtrArray **)slot->field, 0);
    slot->source = source;
    g_free(slot->origin);
    slot->origin = g_strdup(origin);
    return true;
}

/* ---- Parsing */

static bool check_range(const Option *row, const char *text, double value, GError **error)
{
    if (row->takes_zero && value == 0)
        return true;
    if (row->max > row->min && (value < row->min || value > row->max))
        return fail(error, ERROR_USAGE, "%s is out of range; use %.15g to %.15g", text, row->min, row->max);
    return true;
}

static bool parse_integer(const Option *row, const char *text, int64_t *value, GError **error)
{
    gint64 parsed;
    if (!g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &parsed, NULL))
        return fail(error, ERROR_USAGE, "\"%s\" is not a whole number", text);
    if (!check_range(row, text, (double)parsed, error))
        return false;
    *value = parsed;
    return true;
}

static bool parse_number(const Option *row, const char *text, double *value, GError **error)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = { { "", 1 }, { "ms", 0.001 }, { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "d", 86400 } };

    bool duration = row->type == OPTION_DURATION;
    char *rest;
    double number = g_ascii_strtod(text, &rest);
    bool valid = rest != text && isfinite(number) && !(duration && (number < 0 || number > LONGEST_DURATION));
    if (row->takes_percent && g_str_equal(rest, "%"))
        rest++;
    for (size_t i = 0; valid && i < (duration ? G_N_ELEMENTS(units) : 1); i++) {
        if (g_ascii_strcasecmp(rest, units[i].suffix) != 0)
            continue;
        if (!check_range(row, text, number * units[i].seconds, error))
            return false;
        *value = number * units[i].seconds;
        return true;
    }
    return fail(error, ERROR_USAGE, "\"%s\" is not %s", text,
                duration ? "a duration such as 90s, 10m or 2h" : "a number");
}

static int find_choice(const char *const *choices, const char *text)
{
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], text) == 0)
            return i;
    }
    return -1;
}

static bool parse_choice(const Option *row, const char *text, int *value, GError **error)
{
    g_auto(GStrv) names = option_choices(row);
    int index = find_choice((const char *const *)names, text);
    if (index < 0) {
        g_autofree char *choices = g_strjoinv(", ", names);
        return fail(error, ERROR_USAGE, "\"%s\" is not one of %s", text, choices);
    }
    *value = index;
    return true;
}

static bool parse_flag(const char *text, bool *value, GError **error)
{
    static const char *const spellings[] = { "false", "true", "no", "yes", "off", "on", "0", "1", NULL };
    int index = find_choice(spellings, text);
    if (index < 0)
        return fail(error, ERROR_USAGE, "\"%s\" is neither true nor false", text);
    *value = index % 2;
    return true;
}

static bool append_items(OptionSlot *slot, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(text, ",", -1);
    for (char **item = items; *item; item++) {
        int64_t number;
        if (!*g_strstrip(*item))
            continue;
        if (slot->row->type == OPTION_WORDS)
            g_ptr_array_add(*(GPtrArray **)slot->field, g_strdup(*item));
        else if (parse_integer(slot->row, *item, &number, error))
            g_array_append_val(*(GArray **)slot->field, number);
        else
            return false;
    }
    return true;
}

void option_slot_set_pair(OptionSlot *slot, OptionSource source, const char *key, const char *value)
{
    struct {
        OptionPair pair; /* first, since the list's readers see nothing else */
        OptionSource source;
    } *entry = g_hash_table_lookup(slot->pairs_by_key, key);
    if (!entry) {
        entry = g_malloc0(sizeof *entry);
        entry->pair.key = g_strdup(key);
        g_ptr_array_add(*(GPtrArray **)slot->field, entry);
        g_hash_table_insert(slot->pairs_by_key, entry->pair.key, entry);
    }
    if (source < entry->source)
        return;
    entry->source = source;
    g_free(entry->pair.value);
    entry->pair.value = g_strdup(value);
}

static bool parse_pair(OptionSlot *slot, OptionSource source, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2 || !*g_strstrip(parts[0]))
        return fail(error, ERROR_USAGE, "write KEY=VALUE");
    option_slot_set_pair(slot, source, parts[0], parts[1]);
    return true;
}

bool option_slot_parse(OptionSlot *slot, OptionSource source, const char *text, GError **error)
{
    const Option *row = slot->row;
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (row->type == OPTION_PATH && !row->takes_dash && g_str_equal(text, "-"))
        return fail(error, ERROR_USAGE, "this needs a path, and - is none; write ./- if that is its name");
    switch (row->type) {
    case OPTION_STRING:
    case OPTION_PATH:
        g_free(*(char **)slot->field);
        *(char **)slot->field = g_strdup(text);
        return true;
    case OPTION_FLAG:
        return parse_flag(trimmed, slot->field, error);
    case OPTION_INTEGER:
        return parse_integer(row, trimmed, slot->field, error);
    case OPTION_NUMBER:
    case OPTION_DURATION:
        return parse_number(row, trimmed, slot->field, error);
    case OPTION_CHOICE:
        return parse_choice(row, trimmed, slot->field, error);
    case OPTION_STRINGS:
        g_ptr_array_add(*(GPtrArray **)slot->field, g_strdup(text));
        return true;
    case OPTION_WORDS:
    case OPTION_INTEGERS:
        return append_items(slot, text, error);
    case OPTION_PAIRS:
        return parse_pair(slot, source, text, error);
    case OPTION_TREE:
        return fail(error, ERROR_USAGE, "expected a mapping");
    case OPTION_RECORDS:
        break;
    }
    return fail(error, ERROR_USAGE, "expected a list of mappings");
}
