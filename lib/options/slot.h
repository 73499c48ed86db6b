/* A slot is one field of a struct that an option table describes, with where its value came from. */
#pragma once

#include "options/options.h"

/* From the weakest to the strongest. */
typedef enum { OPTION_FROM_DEFAULT, OPTION_FROM_FILE, OPTION_FROM_ENVIRONMENT, OPTION_FROM_FLAG } OptionSource;

typedef struct {
    const Option *row;
    void *field;
    OptionSource source;
    char *origin;             /* names the field in messages */
    bool faulted;             /* a fault in this value has been reported already */
    GHashTable *pairs_by_key; /* for OPTION_PAIRS */
    OptionReference reference;
} OptionSlot;

/* Leaves the field unset. The slot owns what the field comes to hold. */
OptionSlot *option_slot_new(const Option *row, void *field, const char *origin);
void option_slot_free(OptionSlot *slot);

/* Marks the slot as set by `source`, emptying a list that a weaker one filled. False when a stronger one set it. */
bool option_slot_override(OptionSlot *slot, OptionSource source, const char *origin);

/* Parses `text` into the field, or appends it to the list there. Values from every source come through here. */
MUST_CHECK bool option_slot_parse(OptionSlot *slot, OptionSource source, const char *text, GError **error);

/* Sets one key of an OPTION_PAIRS field, unless a stronger source has set that key. */
void option_slot_set_pair(OptionSlot *slot, OptionSource source, const char *key, const char *value);
