/* The sandbox, described as a configuration file would describe it. */
#pragma once

#include "config/installation.h"
#include "sandbox/sandbox.h"

/* The result borrows from `sandbox`. Free it with g_free. */
ConfigInstallation *sandbox_installation_new(const Sandbox *sandbox);
