/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/names.h"

#include "base/hash.h"
#include "base/map.h"

enum {
	FIRST_SLOT_COUNT = 32
};

static struct pgo_name describe(const char *text, size_t length)
{
	return (struct pgo_name){ text, (uint32_t)length,
				  (uint32_t)pgo_hash(text, length, pgo_map_seed()) };
}

/* The name's slot, or the free one where it belongs. */
static uint32_t *probe(const struct pgo_names *names, const struct pgo_name *name)
{
	for (size_t i = name->hash;; i++) {
		uint32_t *slot = &names->slots[i & (names->slot_count - 1)];

		if (!*slot)
			return slot;

		const struct pgo_name *other = &names->list.items[*slot - 1];

		if (other->hash == name->hash && other->length == name->length &&
		    memcmp(other->text, name->text, name->length) == 0)
			return slot;
	}
}

static bool grow(struct pgo_names *names)
{
	size_t count = PGO_MAX(names->slot_count * 2, FIRST_SLOT_COUNT);
	uint32_t *slots = calloc(count, sizeof(*slots));

	if (!slots)
		return false;
	free(names->slots);
	names->slots = slots;
	names->slot_count = count;
	for (uint32_t i = 0; i < names->list.count; i++)
		*probe(names, &names->list.items[i]) = i + 1;
	return true;
}

uint32_t pgo_names_add(struct pgo_names *names, const char *text, size_t length)
{
	if (length >= UINT32_MAX || (names->list.count >= names->slot_count / 2 && !grow(names)))
		return PGO_NO_INDEX;

	struct pgo_name name = describe(text, length);
	uint32_t *slot = probe(names, &name);

	if (!*slot) {
		name.text = pgo_arena_text(&names->arena, text, length);
		if (!name.text || !pgo_vec_push(&names->list, name))
			return PGO_NO_INDEX;
		*slot = (uint32_t)names->list.count;
	}
	return *slot - 1;
}

uint32_t pgo_names_find(const struct pgo_names *names, const char *text, size_t length)
{
	struct pgo_name name = describe(text, length);

	return names->list.count ? *probe(names, &name) - 1 : PGO_NO_INDEX;
}

void pgo_names_deinit(struct pgo_names *names)
{
	pgo_vec_deinit(&names->list);
	free(names->slots);
	pgo_arena_deinit(&names->arena);
	*names = (struct pgo_names){ 0 };
}
