/* Paragraphs and tables, for a terminal or as Markdown. Text is escaped, so it cannot steer either. */
#pragma once

#include "report/report.h"

typedef enum { REPORT_LEFT, REPORT_RIGHT } ReportAlignment;

typedef struct {
    GString *text;
    ReportStyle style;
    GPtrArray *cells;   /* of the table under way, row after row; NULL for none */
    GArray *alignments; /* a ReportAlignment for each of its columns */
} ReportWriter;

typedef enum {
    REPORT_LINE_NORMAL,
    REPORT_LINE_HEADING,
    REPORT_LINE_GRAVE,
    REPORT_LINE_LEAD,    /* a paragraph that stands out */
    REPORT_LINE_ITEM,    /* of a list, on a terminal too */
    REPORT_LINE_SUBITEM, /* of a list inside the item before it */
} ReportLine;

/* Lines that follow one another form a list in Markdown. */
void report_writer_line(ReportWriter *writer, ReportLine kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Ends the paragraph or table. */
void report_writer_break(ReportWriter *writer);

/* To write a table, give its columns, then its cells row by row, then a break. */
void report_writer_column(ReportWriter *writer, ReportAlignment alignment, const char *heading);
void report_writer_cell(ReportWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
