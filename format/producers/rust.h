/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Rust's standard library comes precompiled, so no profile covers it. It has no block map either,
 * until rustc's link-time optimisation generates its code again among the program's own.
 */
#ifndef PGOMETA_PRODUCERS_RUST_H
#define PGOMETA_PRODUCERS_RUST_H

#include "base/util.h"

/* Whether it has one of Rust's two manglings. */
bool pgo_rust_is_mangled(const char *symbol);

/*
 * Whether the symbol names a function of that library, or of a crate that it is built from. A
 * program's own copy of such a crate, as of memchr, cannot be told from the library's.
 */
bool pgo_rust_is_library_symbol(const char *symbol);

#endif
