/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks a compiler what it is and how it links. */
#ifndef PGOMETA_FLAGS_TOOLCHAIN_QUERY_H
#define PGOMETA_FLAGS_TOOLCHAIN_QUERY_H

#include "base/fail.h"
#include "toolchain/toolchain.h"

/* `compiler` is split at blanks, as $CC is. */
bool toolchain_query_compiler(const char *compiler, struct toolchain *toolchain,
			      struct pgo_error *err);
/* After toolchain_query_compiler. Fails if the compiler cannot run the linker. */
bool toolchain_query_linker(const char *compiler, enum linker_kind wanted,
			    struct toolchain *toolchain, struct pgo_error *err);

#endif
