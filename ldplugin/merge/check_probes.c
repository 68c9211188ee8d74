/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds functions whose control flow differs between two objects, by their probes' checksums. */
#include <inttypes.h>

#include "merge/hashes.h"
#include "merge/link.h"
#include "rules/findings.h"

struct comparison {
	const struct merge_link *link;
	struct pgo_inventory *inventory;
	struct pgo_map first; /* GUID -> the input's number and the checksum's, 32 bits each */
};

/* In `first`, for a function that has its finding. */
#define REPORTED UINT64_MAX

/* A weak default and the definition that replaces it are meant to differ. */
static bool is_replaced(const struct merge_link *link, const struct merge_input *input,
			const char *name)
{
	uint64_t name_hash = merge_name_hash(name);
	const struct merge_definition *own = merge_input_definition(input, name_hash);
	const struct merge_input *prevailing;

	return own && own->weak &&
	       !merge_prevailing(link->resolution, name_hash, &prevailing)->weak;
}

static bool compare(struct comparison *c, const struct merge_input *input, uint32_t index)
{
	const struct merge_checksum *mine = &input->checksums.items[index];

	if (is_replaced(c->link, input, mine->name))
		return true;

	uint64_t *first =
		pgo_map_insert(&c->first, mine->guid, 0, (uint64_t)input->number << 32 | index);

	if (!first || *first == REPORTED)
		return first;

	const struct merge_input *other = c->link->selection->objects.items[*first >> 32];
	const struct merge_checksum *theirs = &other->checksums.items[(uint32_t)*first];

	if (theirs->checksum == mine->checksum || other == input)
		return true;
	*first = REPORTED;
	return pgo_finding_add(c->inventory, PGO_TAG_PROBE_CHECKSUM_MISMATCH,
			       merge_input_name(c->link, input), mine->name,
			       "its control flow has the checksum 0x%" PRIx64 " here and 0x%" PRIx64
			       " in %s",
			       mine->checksum, theirs->checksum,
			       merge_input_name(c->link, other)) &&
	       pgo_finding_advise(c->inventory,
				  "compile both with the same headers, macros and flags");
}

bool merge_check_probes(const struct merge_link *link, struct pgo_inventory *inventory)
{
	struct comparison c = { link, inventory };
	bool ok = true;

	for (size_t i = 0; i < link->selection->objects.count; i++)
		for (uint32_t f = 0; ok && f < link->selection->objects.items[i]->checksums.count;
		     f++)
			ok = compare(&c, link->selection->objects.items[i], f);
	pgo_map_deinit(&c.first);
	return ok;
}
