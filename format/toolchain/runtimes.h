/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The libraries and start files that a toolchain supplies, which a program's profile never covers.
 */
#ifndef PGOMETA_TOOLCHAIN_RUNTIMES_H
#define PGOMETA_TOOLCHAIN_RUNTIMES_H

#include "base/util.h"

/* Of an object or an archive. It may look at the files beside it. */
bool toolchain_is_runtime_file(const char *path);
/* Of a shared library, by the name under which a program needs it. */
bool toolchain_is_runtime_library(const char *soname);
/* Whether a symbol that an object defines shows it to be one. `producer` may be NULL. */
bool toolchain_is_runtime_symbol(const char *producer, const char *name);

#endif
