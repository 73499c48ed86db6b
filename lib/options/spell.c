#include "options/spell.h"

#include "options/store.h"

static void add_flag(GStrvBuilder *flags, const Option *row, const char *value)
{
    g_autofree char *flag = g_strconcat("--", row->name, "=", value, NULL);
    g_strv_builder_add(flags, flag);
}

static void add_integer(GStrvBuilder *flags, const Option *row, int64_t value)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, value);
    add_flag(flags, row, text);
}

/* Fifteen digits give back any number that a person has typed. */
static void add_number(GStrvBuilder *flags, const Option *row, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_flag(flags, row, g_ascii_formatd(text, sizeof text, "%.15g", value));
}

static void add_switch(GStrvBuilder *flags, const Option *row, bool value)
{
    g_autofree char *name = option_flag_name(row);
    g_autofree char *flag = g_strconcat("--", name, NULL);
    if (value != option_is_negated(row))
        g_strv_builder_add(flags, flag);
}

static void add_texts(GStrvBuilder *flags, const Option *row, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        add_flag(flags, row, texts->pdata[i]);
}

void options_spell(const Options *options, const void *field, GStrvBuilder *flags)
{
    const OptionSlot *slot = g_hash_table_lookup(options->slots, field);
    const Option *row = slot->row;
    g_assert(row->name && !row->secret);
    if (slot->source == OPTION_FROM_DEFAULT)
        return;
    g_auto(GStrv) choices = option_choices(row);
    switch (row->type) {
    case OPTION_STRING:
    case OPTION_PATH:
        if (*(char *const *)field)
            add_flag(flags, row, *(char *const *)field);
        break;
    case OPTION_FLAG:
        add_switch(flags, row, *(const bool *)field);
        break;
    case OPTION_INTEGER:
        add_integer(flags, row, *(const int64_t *)field);
        break;
    case OPTION_NUMBER:
    case OPTION_DURATION:
        add_number(flags, row, *(const double *)field);
        break;
    case OPTION_CHOICE:
        add_flag(flags, row, choices[*(const int *)field]);
        break;
    case OPTION_STRINGS:
    case OPTION_WORDS:
        add_texts(flags, row, *(GPtrArray *const *)field);
        break;
    case OPTION_TREE:
    case OPTION_INTEGERS:
    case OPTION_PAIRS:
    case OPTION_RECORDS:
        g_assert_not_reached();
    }
}

static bool is_among(const void *field, const void *const *fields)
{
    while (fields && *fields && *fields != field)
        fields++;
    return fields && *fields;
}

void options_spell_group(const Options *options, const OptionGroup *group, const void *const *except,
                         GStrvBuilder *flags)
{
    const char *values = options_get(options, group);
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        if (!is_among(values + row->offset, except))
            options_spell(options, values + row->offset, flags);
    }
}
