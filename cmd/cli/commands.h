#pragma once

#include "cmd/cli/command.h"
