/* Fills the templates that are built into the binary. A value stays text, whatever characters it has.
 *
 *     <<name>>                   a value, escaped for a file that ends in .sh, .xml, .properties, .json, .py or .js.
 *                                Other files take it as it is, so the caller must have checked or escaped it
 *     <<file PATH>>              the text of another template
 *     #if TERM..., #else, #end   lines kept when every term holds: name, !name, name=TEXT or !name=TEXT.
 *                                Null, false, 0 and anything empty do not hold
 *     #each name, #end           lines repeated with `item` set, and `item.FIELD` for a record.
 *                                An object gives item.key and item.value
 *     #set name TEXT             sets a value for all that follows
 *     #include PATH name=WORD... another file's lines, indented as this one is, with these values set meanwhile
 *
 * PATH starts at the template's data/ folder. Templates are ours, so an unknown name or file is a bug, and aborts. */
#pragma once

#include "base/json.h"

/* `path` is that of an embedded file. `values` is an object, which #set and #each change. */
char *template_fill(const char *path, json_t *values);

/* Appends a value as a template shows it: nothing for null, and a list with commas between its items. */
void template_value_append(GString *text, const json_t *value);

/* ---- Templates in a language that has a parser, such as YAML
 *
 * Values stay out of such a text until it has been parsed, so they need no escaping and keep their types. */

/* Makes <<NAME PATH>> stand for the text that `fill` returns. */
typedef struct {
    const char *name;
    char *(*fill)(const char *path, json_t *values);
} TemplateFunction;

/* Follows the directives, but appends each value to the array `deferred`, and writes <<N>> where element N belongs. */
char *template_fill_deferred(const char *path, json_t *values, const TemplateFunction *function, json_t *deferred);
