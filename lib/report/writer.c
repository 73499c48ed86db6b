#include "report/writer.h"

/* Markdown needs three dashes under a heading. A cell above the maximum sticks out, so that one long name does not pad
 * every row. */
enum { MIN_COLUMN_WIDTH = 3, MAX_COLUMN_WIDTH = 80 };

/* Control characters would reach the terminal, or break a table. Each becomes one space, whereas
 * text_replace_controls would give one for each of its bytes. */
static char *escape(const ReportWriter *writer, const char *text, bool keep_lines)
{
    bool markdown = writer->style == REPORT_MARKDOWN;
    GString *escaped = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        bool inside_word = *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (markdown && strchr("\\`*_[]<>|&~", *at) && !inside_word)
            g_string_append_c(escaped, '\\');
        bool is_kept_line_end = *at == '\n' && keep_lines && !markdown;
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && !is_kept_line_end)
            g_string_append_c(escaped, ' ');
        else
            g_string_append_len(escaped, at, g_utf8_next_char(at) - at);
    }
    return g_string_free(escaped, false);
}

void report_writer_line(ReportWriter *writer, ReportLine kind, const char *format, ...)
{
    /* What goes before the line, and after it. */
    static const char *const marks[][REPORT_MARKDOWN + 1][2] = {
        /* Plain, colour, Markdown */
        [REPORT_LINE_NORMAL] = { { "", "" }, { "", "" }, { "- ", "" } },
        [REPORT_LINE_HEADING] = { { "", "" }, { "\033[1m", "\033[0m" }, { "### ", "\n" } },
        [REPORT_LINE_GRAVE] = { { "!! ", "" }, { "\033[1;31m!! ", "\033[0m" }, { "- **", "**" } },
        [REPORT_LINE_LEAD] = { { "", "" }, { "\033[1m", "\033[0m" }, { "**", "**\n" } },
        [REPORT_LINE_ITEM] = { { "- ", "" }, { "- ", "" }, { "- ", "" } },
        [REPORT_LINE_SUBITEM] = { { "  - ", "" }, { "  - ", "" }, { "  - ", "" } },
    };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *escaped = escape(writer, text, true);
    const char *const *mark = marks[kind][writer->style];
    g_string_append_printf(writer->text, "%s%s%s\n", mark[0], escaped, mark[1]);
}

void report_writer_column(ReportWriter *writer, ReportAlignment alignment, const char *heading)
{
    if (!writer->cells) {
        writer->cells = g_ptr_array_new_with_free_func(g_free);
        writer->alignments = g_array_new(false, false, sizeof(ReportAlignment));
    }
    g_array_append_val(writer->alignments, alignment);
    report_writer_cell(writer, "%s", heading);
}

void report_writer_cell(ReportWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(writer->cells, escape(writer, text, false));
}

static bool is_right_aligned(const ReportWriter *writer, size_t column)
{
    return g_array_index(writer->alignments, ReportAlignment, column) == REPORT_RIGHT;
}

static void write_row(ReportWriter *writer, char **cells, const int *widths)
{
    GString *text = writer->text;
    bool markdown = writer->style == REPORT_MARKDOWN;
    for (size_t i = 0; i < writer->alignments->len; i++) {
        int padding = MAX(widths[i] - (int)g_utf8_strlen(cells[i], -1), 0);
        bool right = is_right_aligned(writer, i);
        if (markdown)
            g_string_append(text, "| ");
        else if (i > 0)
            g_string_append_c(text, ' ');
        g_string_append_printf(text, "%*s%s%*s ", right ? padding : 0, "", cells[i], right ? 0 : padding, "");
    }
    while (!markdown && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append(text, markdown ? "|\n" : "\n");
}

static void write_table(ReportWriter *writer)
{
    size_t columns = writer->alignments->len;
    char **cells = (char **)writer->cells->pdata;
    g_autofree int *widths = g_new0(int, columns);
    for (size_t i = 0; i < writer->cells->len; i++)
        widths[i % columns] =
            MAX(widths[i % columns], CLAMP((int)g_utf8_strlen(cells[i], -1), MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH));

    g_auto(GStrv) rules = g_new0(char *, columns + 1);
    for (size_t i = 0; i < columns; i++) {
        rules[i] = g_strnfill((size_t)widths[i], '-');
        if (writer->style == REPORT_MARKDOWN && is_right_aligned(writer, i))
            rules[i][widths[i] - 1] = ':';
    }
    write_row(writer, cells, widths);
    write_row(writer, rules, widths);
    for (size_t i = columns; i < writer->cells->len; i += columns)
        write_row(writer, cells + i, widths);
}

void report_writer_break(ReportWriter *writer)
{
    if (writer->cells) {
        write_table(writer);
        g_clear_pointer(&writer->cells, g_ptr_array_unref);
        g_clear_pointer(&writer->alignments, g_array_unref);
    }
    if (writer->text->len && !g_str_has_suffix(writer->text->str, "\n\n"))
        g_string_append_c(writer->text, '\n');
}
