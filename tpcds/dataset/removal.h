/* What a command is about to delete, move or drop. --dry-run prints the list, and a real run names each before it acts.
 */
#pragma once

#include <glib.h>

typedef enum { REMOVAL_DELETE, REMOVAL_MOVE_ASIDE, REMOVAL_DROP, REMOVAL_KEEP } RemovalAction;

/* Indexed by RemovalAction. */
extern const char *const removal_action_names[];

typedef struct {
    RemovalAction action;
    char *name;   /* a path in the location, or DATABASE.TABLE */
    char *detail; /* what it is, and why it goes */
} Removal;

/* An empty array of Removal *, which owns them. */
GPtrArray *removals_new(void);

void removals_add(GPtrArray *removals, RemovalAction action, const char *name, const char *detail_format, ...)
    G_GNUC_PRINTF(4, 5);

/* An indented line for each, with a line end before it. Free it with g_free. */
char *removals_text(const GPtrArray *removals);

/* Says that they are about to be carried out, even under --quiet. */
void removals_announce(const GPtrArray *removals, const char *place);
