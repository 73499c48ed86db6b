#include "wire/profile.h"

#include <stdbool.h>

enum { MOST_STAGES = 2000 };

static bool is_plausible(double amount)
{
    return amount >= 0 && amount <= 1e18;
}

WireProfile wire_profile_new(void)
{
    WireProfile profile = { .stages = json_array() };
    for (int i = 0; i < DRIVER_COUNTER_COUNT; i++)
        profile.counters[i] = -1;
    return profile;
}

void wire_profile_clear(WireProfile *profile)
{
    g_clear_pointer(&profile->stages, json_decref);
}

void wire_profile_count(WireProfile *profile, DriverCounter counter, double amount)
{
    if (is_plausible(amount))
        profile->counters[counter] = MAX(profile->counters[counter], 0) + amount;
}

void wire_profile_set_figure(json_t *stage, const char *key, double amount)
{
    if (!is_plausible(amount))
        return;
    json_int_t whole = (json_int_t)amount;
    json_object_set_new(stage, key, (double)whole == amount ? json_integer(whole) : json_real(amount));
}

json_t *wire_profile_add_stage(WireProfile *profile, const char *name)
{
    if (json_array_size(profile->stages) == MOST_STAGES)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    json_t *stage = json_pack("{ss}", "name", valid);
    json_array_append_new(profile->stages, stage);
    return stage;
}
