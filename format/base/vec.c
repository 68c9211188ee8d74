/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/vec.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
	FIRST_CAPACITY = 8,
	HUGE_PAGE_SIZE = 2 << 20
};

/* All of its pages, as realloc would have to copy a mapping that the advice had cut in pieces. */
void pgo_advise_huge_pages(void *block, size_t size)
{
	if (size < HUGE_PAGE_SIZE)
		return;

	size_t before = (uintptr_t)block % (size_t)getpagesize();

	madvise((char *)block - before, before + size, MADV_HUGEPAGE);
}

void *pgo_vec_grow(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size)
{
	if (extra > SIZE_MAX / 2 - count)
		return items;

	size_t wanted = PGO_MAX(count + extra, *capacity ? *capacity * 2 : FIRST_CAPACITY);
	void *grown = reallocarray(items, wanted, item_size);

	if (!grown)
		return items;
	/* Room that is reserved in one step is likely to be used. */
	if (extra > count)
		pgo_advise_huge_pages(grown, wanted * item_size);
	*capacity = wanted;
	return grown;
}
