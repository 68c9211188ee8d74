/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ranks functions by the block executions that the profile gives them. */
#ifndef PGOMETA_BINARY_HOTTEST_H
#define PGOMETA_BINARY_HOTTEST_H

#include "binary/binary.h"

typedef PGO_VEC(const struct pgo_function *) function_list;

/*
 * The selected functions that ran, hottest first: those whose counts can be believed, and the
 * others. The caller frees the vector.
 */
function_list hottest_functions(const struct binary *binary);
function_list hottest_suspects(const struct binary *binary);

/* The function's share of all block executions; NaN if that is unknown. */
double hottest_share(const struct pgo_inventory *inventory, const struct pgo_function *function);

#endif
