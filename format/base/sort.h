/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts many items by a number, several times as fast as qsort. */
#ifndef PGOMETA_BASE_SORT_H
#define PGOMETA_BASE_SORT_H

#include "base/util.h"

struct pgo_keyed {
	uint64_t key, value;
};

/* Items with equal keys keep their order. `spare` has room for as many items. */
void pgo_sort_keyed(struct pgo_keyed *items, struct pgo_keyed *spare, size_t count);

#endif
