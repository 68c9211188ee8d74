/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/known_records.h"

#include "base/hash.h"

enum {
	/* No header and first address take more than this. */
	KEY_START = 24,
	KEY_SIZE = 32,
	/* The table is only a cache, so a record for which these slots are taken is left out. */
	MAX_PROBES = 8,
	FIRST_ALLOWANCE = 16 << 20
};

uint32_t merge_outline_key(struct pgo_bytes bytes)
{
	if (bytes.size < KEY_START + KEY_SIZE)
		return 0;
	return (uint32_t)pgo_hash(bytes.data + KEY_START, KEY_SIZE, 0) | 1;
}

static struct merge_known_place *slot_at(const struct merge_known_records *known, uint32_t key,
					 size_t probe)
{
	return &known->slots[(key / 2 + probe) & (known->slot_count - 1)];
}

static const struct merge_input *input_of(const struct merge_known_records *known,
					  struct merge_known_place place)
{
	return known->inputs[place.input - 1];
}

static void add_record(struct merge_known_records *known, struct merge_known_place place)
{
	const struct merge_input *input = input_of(known, place);
	uint32_t key = input->outline_keys.items[place.outline];

	for (size_t probe = 0; key && probe < MAX_PROBES; probe++) {
		struct merge_known_place *slot = slot_at(known, key, probe);

		if (!slot->input) {
			*slot = place;
			return;
		}
		/* Many inputs have the same inline functions. */
		if (input_of(known, *slot)->outlines.items[slot->outline].fingerprint ==
		    input->outlines.items[place.outline].fingerprint)
			return;
	}
}

bool merge_known_records_init(struct merge_known_records *known, struct merge_input *const *inputs,
			      size_t count, size_t address_size)
{
	size_t records = 0;

	*known = (struct merge_known_records){ inputs, address_size, .slot_count = MAX_PROBES,
					       .allowance = FIRST_ALLOWANCE };
	for (size_t i = 0; i < count; i++)
		records += inputs[i]->outline_keys.count;
	while (known->slot_count < 2 * records)
		known->slot_count *= 2;
	known->slots = calloc(known->slot_count, sizeof(*known->slots));
	if (!known->slots)
		return false;
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t r = 0; r < inputs[i]->outline_keys.count; r++)
			add_record(known, (struct merge_known_place){ i + 1, r });
	return true;
}

void merge_known_records_deinit(struct merge_known_records *known)
{
	free(known->slots);
}

/* `key` is that of `bytes`, which may run on past a short record. */
static bool fits(struct merge_known_records *known, struct merge_known_place place,
		 struct pgo_bytes bytes, uint32_t key)
{
	const struct merge_input *input = input_of(known, place);

	if (place.outline >= input->outline_keys.count)
		return false;

	uint32_t own = input->outline_keys.items[place.outline];
	struct pgo_outline_view outline = pgo_outline_at(&input->outlines, place.outline);

	if ((own && own != key) || outline.head->size > known->allowance)
		return false;
	if (pgo_outline_fits(outline, bytes, known->address_size)) {
		known->allowance += outline.head->size;
		return true;
	}
	known->allowance -= outline.head->size;
	return false;
}

struct pgo_outline_view merge_known_records_find(struct merge_known_records *known,
						 struct pgo_bytes bytes)
{
	uint32_t key = merge_outline_key(bytes);
	/* Linkers mostly keep an input's records together and in order. */
	struct merge_known_place place = { known->last.input, known->last.outline + 1 };

	for (size_t probe = 0; !place.input || !fits(known, place, bytes, key); probe++) {
		place = *slot_at(known, key, probe);
		if (!place.input || probe == MAX_PROBES)
			return (struct pgo_outline_view){ 0 };
	}
	known->last = place;
	return pgo_outline_at(&input_of(known, place)->outlines, place.outline);
}
