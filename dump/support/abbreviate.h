/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Shortens long C++ and Rust names without losing the function's own name. */
#ifndef PGOMETA_SUPPORT_ABBREVIATE_H
#define PGOMETA_SUPPORT_ABBREVIATE_H

#include <stddef.h>

/* The most bytes that a name takes in a table or a sentence. */
#define NAME_LIMIT 100

/*
 * NULL if `name` has at most `limit` bytes. Otherwise a string to free(), in which template
 * arguments and parameters give way first. It ends in a hash of the whole name, such as " #3fa21",
 * so that two instances of a template can still be told apart. `limit` must be 20 or more.
 */
char *abbreviate(const char *name, size_t limit);

#endif
