/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions that a sound profile leaves out, as far as their names tell. */
#ifndef PGOMETA_PRODUCERS_CLANG_NAMES_H
#define PGOMETA_PRODUCERS_CLANG_NAMES_H

#include <stdbool.h>

/* Whether the compiler made it: a thunk, an initialiser, a sanitizer's constructor and so on. */
bool pgo_clang_made_function(const char *symbol);

/* Whether it is in the C++ library's namespaces. The front end gives system headers no counters. */
bool pgo_clang_is_library_function(const char *symbol);

/* Whether it is a constructor, destructor or assignment. Nor do implicit ones get counters. */
bool pgo_clang_is_special_member(const char *symbol);

/* Whether a template's arguments occur in it. */
bool pgo_clang_names_template(const char *symbol);

#endif
