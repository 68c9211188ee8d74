/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/vec.h"

enum {
	FIRST_CAPACITY = 8
};

void *pgo_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
{
	if (extra > SIZE_MAX / 2 - count)
		return items;

	size_t wanted = PGO_MAX(count + extra, *capacity ? *capacity * 2 : FIRST_CAPACITY);
	void *grown = reallocarray(items, wanted, item_size);

	if (!grown)
		return items;
	*capacity = wanted;
	return grown;
}
