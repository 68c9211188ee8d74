/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Growable arrays. A zeroed vector is empty. Macro arguments are evaluated more than once. */
#ifndef PGOMETA_BASE_VEC_H
#define PGOMETA_BASE_VEC_H

#include "base/util.h"

#define PGO_VEC(type)                   \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}

/*
 * Returns the array with room for `count + extra` items and updates *capacity. If memory runs
 * out, returns `items` and leaves *capacity alone.
 */
void *pgo_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size);

/* For a block that is about to be filled: a few large page faults cost less than many small. */
void pgo_advise_huge_pages(void *block, size_t size);

#define pgo_vec_has_room(v, extra) ((v)->capacity - (v)->count >= (size_t)(extra))

/* Makes room for `extra` more items; false if memory ran out. */
#define pgo_vec_reserve(v, extra)                                                  \
	(PGO_LIKELY(pgo_vec_has_room(v, extra)) ||                                 \
	 ((v)->items = pgo_vec_grow((v)->items, &(v)->capacity, (v)->count, extra, \
				    sizeof(*(v)->items)),                          \
	  pgo_vec_has_room(v, extra)))

/* Appends a value; false if memory ran out. */
#define pgo_vec_push(v, ...) \
	(pgo_vec_reserve(v, 1) && ((v)->items[(v)->count] = (__VA_ARGS__), (v)->count++, true))

#define pgo_vec_sort(v, compare) pgo_sort((v)->items, (v)->count, sizeof(*(v)->items), compare)

#define pgo_vec_lower_bound(v, key, compare) \
	pgo_lower_bound((v)->items, (v)->count, sizeof(*(v)->items), key, compare)

#define pgo_vec_deinit(v) (free((v)->items), (v)->items = NULL, (v)->count = (v)->capacity = 0)

#endif
