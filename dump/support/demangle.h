/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Source-level names for symbols. */
#ifndef PGOMETA_SUPPORT_DEMANGLE_H
#define PGOMETA_SUPPORT_DEMANGLE_H

#include <stddef.h>

/* For C++ and Rust: a string to free(), or NULL if `symbol` is not mangled. */
char *demangle(const char *symbol);
/* Likewise, without the parameters: "ns::f" for "ns::f(int)". */
char *demangle_bare(const char *symbol);

/* The length of the word at the start of a message, if it could be a symbol; otherwise 0. */
size_t demangle_word_length(const char *text);

/* Without the ".llvm.N" of ThinLTO and the ".N" of full LTO, which rename static functions. */
size_t demangle_length_before_link(const char *symbol);

#endif
