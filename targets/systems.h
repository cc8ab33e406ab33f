// The operating systems that the targets' platforms are for.
#ifndef ISELC_SYSTEMS_H
#define ISELC_SYSTEMS_H

#include "target/platform.h"

extern const OperatingSystem linux_system, android_system, freebsd_system, windows_system;

// What each of the platforms of these two has, beside the fields that it shares with Linux's.
#define ON_ANDROID .system = &android_system, .default_environment = "__fe_dfl_env"
#define ON_FREEBSD \
    .system = &freebsd_system, .default_environment = "__fe_dfl_env", .has_global_guard = true

enum { FIRST_ANDROID_WITH_TLS = 29 };

#endif
