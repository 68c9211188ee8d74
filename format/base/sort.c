/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/sort.h"

#include <limits.h>

enum {
	DIGITS = 1 << CHAR_BIT,
	FEW_ITEMS = 48
};

static void sort_by_insertion(struct pgo_keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct pgo_keyed item = items[i];
		size_t at = i;

		for (; at && items[at - 1].key > item.key; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

static void sort_by_digit(const struct pgo_keyed *from, struct pgo_keyed *to, size_t count,
			  unsigned shift)
{
	size_t starts[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(from[i].key >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void pgo_sort_keyed(struct pgo_keyed *items, struct pgo_keyed *spare, size_t count)
{
	struct pgo_keyed *from = items, *to = spare;
	uint64_t varying = 0;
	bool sorted = true;

	if (count <= FEW_ITEMS) {
		sort_by_insertion(items, count);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		varying |= items[i].key ^ items[0].key;
		sorted &= items[i - 1].key <= items[i].key;
	}
	for (unsigned shift = 0; !sorted && shift < sizeof(varying) * CHAR_BIT; shift += CHAR_BIT) {
		if (!((varying >> shift) % DIGITS))
			continue;
		sort_by_digit(from, to, count, shift);
		to = from;
		from = from == items ? spare : items;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
}
