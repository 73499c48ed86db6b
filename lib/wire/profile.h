/* Putting together what a server says of the work that a statement took. */
#pragma once

#include "base/json.h"
#include "wire/driver_attributes.h"

typedef struct {
    double counters[DRIVER_COUNTER_COUNT];
    json_t *stages;
} WireProfile;

/* Nothing is known yet. */
WireProfile wire_profile_new(void);
void wire_profile_clear(WireProfile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WireProfile, wire_profile_clear)

/* In these two, an amount that is negative or absurd is passed over. */
void wire_profile_count(WireProfile *profile, DriverCounter counter, double amount);
void wire_profile_set_figure(json_t *stage, const char *key, double amount);

/* The new stage belongs to the profile. NULL when it has too many. */
json_t *wire_profile_add_stage(WireProfile *profile, const char *name);
