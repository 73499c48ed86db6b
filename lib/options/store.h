/* The inside of Options, for the files that read values into it. */
#pragma once

#include "options/slot.h"

enum { OPTIONS_FAULTS_SHOWN = 100 };

struct Options {
    GHashTable *structs; /* by group */
    GHashTable *slots;   /* by field address */
    GPtrArray *ordered;  /* owns the slots */
    GPtrArray *memory;   /* owns the structs, records included */
    GString *faults;     /* the first OPTIONS_FAULTS_SHOWN */
    size_t fault_count;
};

/* Allocates a struct with its defaults. `context` prefixes its keys in messages. */
void *options_add_struct(Options *options, const OptionGroup *group, const char *context);

OptionSlot *options_find_slot(const Options *options, void *values, const Option *row);

/* Parses `text` into the slot, or appends it to a list, unless a stronger source has set it. Records any fault. */
void options_assign(Options *options, OptionSlot *slot, OptionSource source, const char *origin, const char *text);

/* The same for the content of a file that holds a secret. */
void options_assign_secret_file(Options *options, OptionSlot *slot, OptionSource source, const char *origin,
                                const char *path);

void options_add_fault(Options *options, const char *origin, const char *format, ...) G_GNUC_PRINTF(3, 4);
