// The operating systems that the targets' platforms are for.
#ifndef ISELC_SYSTEMS_H
#define ISELC_SYSTEMS_H

#include "target/platform.h"

extern const OperatingSystem linux_system, windows_system;

#endif
