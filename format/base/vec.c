/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/vec.h"

#include <sys/mman.h>

enum {
	FIRST_CAPACITY = 8,
	HUGE_PAGE_SIZE = 2 << 20
};

void pgo_advise_huge_pages(void *block, size_t size)
{
	size_t skipped = -(uintptr_t)block % HUGE_PAGE_SIZE;

	if (size >= skipped + HUGE_PAGE_SIZE)
		madvise((char *)block + skipped, size - skipped, MADV_HUGEPAGE);
}

void *pgo_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
{
	if (extra > SIZE_MAX / 2 - count)
		return items;

	size_t wanted = PGO_MAX(count + extra, *capacity ? *capacity * 2 : FIRST_CAPACITY);
	void *grown = reallocarray(items, wanted, item_size);

	if (!grown)
		return items;
	/* Room that is reserved at the start is likely to be used, and not to move. */
	if (!count)
		pgo_advise_huge_pages(grown, wanted * item_size);
	*capacity = wanted;
	return grown;
}
