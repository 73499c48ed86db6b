/* run.json is one JSON object, whose last key is "executions". We write each execution on a line of its own:
 *
 *     {
 *      "kind": "mr3ctl-run",
 *      ...the rest of the header...
 *      "executions": [
 *       {"file":"query1.sql",...},
 *       {"file":"query2.sql",...}
 *      ]
 *     }
 *
 * As Jansson's objects, the executions take over ten times the memory that they take in a record. A file in that layout
 * is therefore parsed a line at a time. Any other, such as one that jq has rewritten, is parsed whole.
 *
 * While a run is under way, and after it is killed, its executions are those of the journal. */
#include "results/record_file.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/secret.h"
#include "results/header_json.h"
#include "results/rows.h"

#define EXECUTIONS_KEY "executions"
#define EXECUTIONS_START " \"" EXECUTIONS_KEY "\": ["
#define EXECUTIONS_END " ]"
#define DAMAGED "the record is damaged here; mend it, or restore it"

enum { MAX_RECORD_BYTES = 1 << 30, REAL_DIGITS = 15 };

GString *run_record_render(const RunRecord *record)
{
    g_autoptr(json_t) object = run_header_to_json(record->header);
    g_autofree char *header = json_dumps(object, JSON_INDENT(1) | JSON_REAL_PRECISION(REAL_DIGITS));
    GString *text = g_string_new_len(header, (gssize)(strlen(header) - strlen("\n}")));
    g_string_append(text, ",\n" EXECUTIONS_START);
    for (guint i = 0; i < record->executions->len; i++) {
        g_string_append(text, i ? ",\n  " : "\n  ");
        run_execution_append_json(text, run_record_execution(record, i));
    }
    return g_string_append(text, "\n" EXECUTIONS_END "\n}\n");
}

static RunRecord *new_record(const char *folder, const json_t *object, const char *path, GError **error)
{
    g_autoptr(RunHeader) header = run_header_from_json(object, path, error);
    return header ? run_record_new(folder, header) : NULL;
}

/* False unless the object, which may be NULL, is an execution and the record has room for it. */
static bool add_execution(RunRecord *record, json_t *object)
{
    RunExecution execution;
    if (record->executions->len == RUN_RECORD_MAX_EXECUTIONS)
        return false;
    if (!run_execution_from_json(&execution, object, record->texts))
        return false;
    g_array_append_val(record->executions, execution);
    return true;
}

/* ---- Our own layout, a line at a time */

typedef struct {
    FILE *file;
    char *line; /* without the blanks at its end */
    size_t length, capacity;
    int number;
} LineReader;

static void close_reader(LineReader *reader)
{
    if (reader->file)
        fclose(reader->file);
    free(reader->line);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineReader, close_reader)

static bool next_line(LineReader *reader)
{
    ssize_t length = getline(&reader->line, &reader->capacity, reader->file);
    if (length < 0)
        return false;
    while (length > 0 && g_ascii_isspace(reader->line[length - 1]))
        length--;
    reader->length = (size_t)length;
    reader->number++;
    return true;
}

static bool line_is(const LineReader *reader, const char *text)
{
    return reader->length == strlen(text) && memcmp(reader->line, text, reader->length) == 0;
}

/* Parses all that comes before the first execution, as if there were none. NULL when the layout is not ours. */
static json_t *parse_header_lines(LineReader *reader)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (next_line(reader)) {
        g_string_append_len(text, reader->line, (gssize)reader->length);
        g_string_append_c(text, '\n');
        if (line_is(reader, EXECUTIONS_START)) {
            g_string_append(text, "]}");
            return json_loadb(text->str, text->len, 0, NULL);
        }
    }
    return NULL;
}

typedef enum { LINES_READ, LINES_DAMAGED, LINES_OTHER_LAYOUT } LinesOutcome;

static LinesOutcome read_execution_lines(LineReader *reader, RunRecord *record)
{
    if (!next_line(reader))
        return LINES_OTHER_LAYOUT;
    for (bool more = !line_is(reader, EXECUTIONS_END); more;) {
        more = reader->length > 0 && reader->line[reader->length - 1] == ',';
        g_autoptr(json_t) object = json_loadb(reader->line, more ? reader->length - 1 : reader->length, 0, NULL);
        if (!object)
            return LINES_OTHER_LAYOUT;
        if (!add_execution(record, object))
            return LINES_DAMAGED;
        if (!next_line(reader))
            return LINES_OTHER_LAYOUT;
    }
    if (!line_is(reader, EXECUTIONS_END) || !next_line(reader) || !line_is(reader, "}"))
        return LINES_OTHER_LAYOUT;
    return next_line(reader) ? LINES_OTHER_LAYOUT : LINES_READ;
}

/* Sets *record, unless the file must be parsed whole. So must one that cannot be read or is not JSON, since parsing it
 * whole tells what is wrong. */
static bool read_by_lines(const char *folder, const char *path, RunRecord **record, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_RECORD_BYTES)
        return true;
    g_auto(LineReader) reader = { .file = fopen(path, "rbe") };
    json_t *header = reader.file ? parse_header_lines(&reader) : NULL;
    g_autoptr(RunRecord) read = header ? new_record(folder, header, path, NULL) : NULL;
    json_decref(header);
    if (!read)
        return true;
    LinesOutcome outcome = read_execution_lines(&reader, read);
    if (outcome == LINES_DAMAGED)
        return fail(error, ERROR_USAGE, "%s:%d: " DAMAGED, path, reader.number);
    if (outcome == LINES_READ)
        *record = g_steal_pointer(&read);
    return true;
}

/* ---- Any other layout */

static json_t *parse_file(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, MAX_RECORD_BYTES, error);
    if (!text)
        return NULL;
    json_error_t fault;
    json_t *document = json_loads(text, 0, &fault);
    if (!document)
        error_set(error, ERROR_USAGE, "%s:%d: " DAMAGED, path, MAX(fault.line, 1));
    return document;
}

static bool add_executions(RunRecord *record, const json_t *array, const char *path, GError **error)
{
    if (array && !json_is_array(array))
        return fail(error, ERROR_USAGE, "%s: \"" EXECUTIONS_KEY "\": " DAMAGED, path);
    size_t i;
    json_t *object;
    json_array_foreach (array, i, object) {
        if (!add_execution(record, object))
            return fail(error, ERROR_USAGE, "%s: execution %zu: " DAMAGED, path, i + 1);
    }
    return true;
}

static RunRecord *read_whole(const char *folder, const char *path, GError **error)
{
    g_autoptr(json_t) document = parse_file(path, error);
    if (!document)
        return NULL;
    g_autoptr(RunRecord) record = new_record(folder, document, path, error);
    if (!record || !add_executions(record, json_object_get(document, EXECUTIONS_KEY), path, error))
        return NULL;
    return g_steal_pointer(&record);
}

/* ---- The folder */

/* Replaces the record's executions. A last line with no end was left by a kill or a full disk, and its statement counts
 * as not run. */
static bool read_journal(RunRecord *record, const char *path, GError **error)
{
    g_autoptr(GString) journal = file_read(path, MAX_RECORD_BYTES, error);
    if (!journal)
        return false;
    g_array_set_size(record->executions, 0);
    int number = 1;
    for (const char *line = journal->str, *end; (end = strchr(line, '\n')); line = end + 1, number++) {
        bool is_blank = line + strspn(line, " \t\r\f") == end;
        if (is_blank)
            continue;
        g_autoptr(json_t) object = json_loadb(line, (size_t)(end - line), 0, NULL);
        if (!add_execution(record, object))
            return fail(error, ERROR_USAGE, "%s:%d: this line is damaged; delete it to have its statement run again",
                        path, number);
    }
    return true;
}

/* Adds the secrets that it hides to `found`. */
static void hide_secret_settings(RecordedSettings *settings, GPtrArray *found)
{
    for (size_t i = 0; i < recorded_settings_count(settings); i++) {
        const RecordedSetting *setting = recorded_settings_at(settings, i);
        secret_collect_setting(found, setting->key, setting->value);
        if (secret_risk(setting->key, setting->value) != SECRET_NONE)
            recorded_settings_set(settings, setting->key, SECRET_HIDDEN);
    }
}

/* The release that wrote a record may have recognised fewer secrets, and those must not pass from it into a page. */
static void hide_secrets(RunRecord *record)
{
    RunHeader *header = record->header;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    hide_secret_settings(header->settings, found);
    hide_secret_settings(header->server_settings, found);
    if (header->command) {
        g_autofree char *command = secret_mask(header->command, found);
        header->command = run_header_copy_text(header, command);
    }
    for (guint i = 0; i < record->executions->len; i++) {
        RunExecution *execution = run_record_execution(record, i);
        if (execution->error) {
            g_autofree char *message = secret_mask(execution->error, found);
            execution->error = g_string_chunk_insert_const(record->texts, message);
        }
    }
}

bool run_record_exists(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RUN_RECORD_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

RunRecord *run_record_load(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RUN_RECORD_FILE, NULL);
    g_autoptr(RunRecord) record = NULL;
    if (!read_by_lines(folder, path, &record, error))
        return NULL;
    if (!record)
        record = read_whole(folder, path, error);
    if (!record)
        return NULL;
    g_autofree char *journal = g_build_filename(folder, RUN_JOURNAL_FILE, NULL);
    if (g_file_test(journal, G_FILE_TEST_EXISTS) && !read_journal(record, journal, error))
        return NULL;
    hide_secrets(record);
    return g_steal_pointer(&record);
}

char *run_record_rows_path(const RunRecord *record, const RunExecution *execution)
{
    g_autofree char *file = g_strdelimit(g_strdup_printf("%s.%s.tsv", execution->name, execution->digest), "/", '_');
    return g_build_filename(record->folder, RUN_ROWS_FOLDER, file, NULL);
}

char *run_record_read_rows(const RunRecord *record, const RunExecution *execution)
{
    g_autofree char *path = run_record_rows_path(record, execution);
    /* A carriage return in a value is escaped, so any in the file are from a checkout on Windows, and are dropped. At
     * worst they have doubled its size. */
    g_autoptr(GString) bytes = file_read(path, 2 * (size_t)ROWS_MAX_KEPT_BYTES, NULL);
    if (!bytes)
        return NULL;
    char *to = bytes->str;
    for (const char *from = to; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
    }
    *to = '\0';
    return rows_have_digest(bytes->str, execution->digest) ? g_string_free(g_steal_pointer(&bytes), false) : NULL;
}
