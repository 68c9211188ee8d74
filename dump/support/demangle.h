/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Source-level names for C++ and Rust symbols. */
#ifndef PGOMETA_SUPPORT_DEMANGLE_H
#define PGOMETA_SUPPORT_DEMANGLE_H

/* A string to free(), or NULL if `symbol` is not mangled. */
char *demangle(const char *symbol);

#endif
