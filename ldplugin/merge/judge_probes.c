/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds functions whose control flow differs between two objects, by their probes' checksums. */
#include <inttypes.h>

#include "merge/label.h"
#include "merge/state.h"
#include "rules/findings.h"

struct comparison {
	struct merge *merge;
	struct pgo_map first; /* GUID -> the input's number and the checksum's, 32 bits each */
	uint64_t mismatches;
};

/* In `first`, for a function that has its finding. */
#define REPORTED UINT64_MAX

/* A weak default and the definition that replaces it are meant to differ. */
static bool is_replaced(const struct merge *merge, const struct merge_input *input,
			const char *name)
{
	uint64_t label = merge_label(name);
	const struct merge_definition *own = merge_input_definition(input, label);
	struct merge_input *winner;

	return own && own->weak && !merge_winner(merge, label, &winner)->weak;
}

static bool compare(struct comparison *c, const struct merge_input *input, uint32_t index)
{
	const struct merge_checksum *mine = &input->checksums.items[index];

	if (is_replaced(c->merge, input, mine->name))
		return true;

	uint64_t *first =
		pgo_map_insert(&c->first, mine->guid, 0, (uint64_t)input->number << 32 | index);

	if (!first || *first == REPORTED)
		return first;

	const struct merge_input *other = c->merge->inputs.items[*first >> 32];
	const struct merge_checksum *theirs = &other->checksums.items[(uint32_t)*first];

	if (theirs->checksum == mine->checksum || other == input)
		return true;
	*first = REPORTED;
	return ++c->mismatches > PGO_MAX_FINDINGS_PER_TAG ||
	       pgo_finding_add(&c->merge->inventory, PGO_TAG_PROBE_CHECKSUM_MISMATCH,
			       merge_name_of(c->merge, input), mine->name,
			       "its control flow has the checksum 0x%" PRIx64 " here and 0x%" PRIx64
			       " in %s; compile both with the same headers, macros and flags",
			       mine->checksum, theirs->checksum, merge_name_of(c->merge, other));
}

bool merge_judge_probes(struct merge *merge)
{
	struct comparison c = { merge };
	bool ok = true;

	for (size_t i = 0; i < merge->inputs.count; i++)
		for (uint32_t f = 0; ok && f < merge->inputs.items[i]->checksums.count; f++)
			ok = compare(&c, merge->inputs.items[i], f);
	pgo_map_free(&c.first);
	return ok && pgo_finding_add_excess(&merge->inventory, PGO_TAG_PROBE_CHECKSUM_MISMATCH,
					    c.mismatches);
}
