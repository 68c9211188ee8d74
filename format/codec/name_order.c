/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts by eight bytes of each name at a time, which reads a name only as far as it is shared. */
#include "codec/name_order.h"

#include <limits.h>

#include "base/sort.h"

/* Names that share this many bytes are left to qsort. */
enum {
	MAX_DEPTH = 512
};

struct sorting {
	const struct pgo_function *functions;
	struct pgo_keyed *spare;
};

static uint64_t key_of(const char *text)
{
	uint64_t key = 0;

	for (size_t i = 0; i < sizeof(key); i++) {
		key = key << CHAR_BIT | (uint8_t)*text;
		text += *text != '\0';
	}
	return key;
}

static int by_name(const void *left, const void *right, void *sorting)
{
	const struct pgo_function *functions = ((const struct sorting *)sorting)->functions;
	const struct pgo_keyed *a = left, *b = right;
	int order = strcmp(functions[a->value].name, functions[b->value].name);

	return order ? order : PGO_COMPARE(a->value, b->value);
}

/* The names agree in their first `depth` bytes. */
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it
static void sort_from(struct sorting *s, struct pgo_keyed *items, size_t count, size_t depth)
{
	if (depth == MAX_DEPTH) {
		qsort_r(items, count, sizeof(*items), by_name, s);
		return;
	}
	for (size_t i = 0; i < count; i++)
		items[i].key = key_of(s->functions[items[i].value].name + depth);
	pgo_sort_keyed(items, s->spare, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && items[end].key == items[first].key)
			end++;
		if (end - first > 1 && (uint8_t)items[first].key)
			sort_from(s, items + first, end - first, depth + sizeof(items->key));
	}
}

bool pgo_order_by_name(const struct pgo_inventory *inventory, uint64_t *references, size_t *count)
{
	struct pgo_keyed *items = calloc(2 * inventory->functions.count + 1, sizeof(*items));

	*count = 0;
	if (!items)
		return false;

	struct sorting s = { inventory->functions.items, items + inventory->functions.count };

	for (size_t i = 0; i < inventory->functions.count; i++)
		if (s.functions[i].name && *s.functions[i].name)
			items[(*count)++].value = i;
	sort_from(&s, items, *count, 0);
	for (size_t i = 0; i < *count; i++)
		references[i] = items[i].value + 1;
	free(items);
	return true;
}
