/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/training.h"

#include <inttypes.h>

#include "base/names.h"
#include "rules/findings.h"
#include "rules/units.h"

struct archive {
	const char *member; /* the name of one, which starts with the archive's */
	bool ran;
};

struct archives {
	struct pgo_names names;
	PGO_VEC(struct archive) all; /* by the number of the name */
};

/* The unit records know the whole profile, and their own rule has then spoken. */
static bool check_executions(struct pgo_inventory *inventory)
{
	uint64_t total = inventory->summary.total;

	for (size_t i = 0; total < PGO_WEAK_TRAINING_TOTAL && i < inventory->functions.count; i++)
		if (pgo_function_is_suspect(&inventory->functions.items[i]))
			return true;
	if (inventory->totals.weighed || !total || total >= PGO_WEAK_TRAINING_TOTAL)
		return true;
	if (!pgo_finding_add(inventory, PGO_TAG_WEAK_TRAINING, NULL, NULL,
			     "its block counts add up to only %" PRIu64, total))
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(inventory, "see that the training run does real work, and does "
					     "not exit early; pgometa-cc checks the whole profile");
}

/* The length of "libz.a" in "libz.a(inflate.o)"; 0 if it names no archive's member. */
static size_t archive_length(const char *input)
{
	const char *end = strstr(input, ".a(");

	return end ? (size_t)(end - input) + strlen(".a") : 0;
}

static bool gather_archives(const struct pgo_inventory *inventory, struct archives *archives)
{
	for (size_t i = 0; i < inventory->inputs.count; i++) {
		const struct pgo_input *input = &inventory->inputs.items[i];
		size_t length = archive_length(input->name);

		if (!length || !pgo_status_shows_profile(input->status))
			continue;

		uint32_t number = pgo_names_add(&archives->names, input->name, length);

		if (number == PGO_NO_INDEX ||
		    (number == archives->all.count &&
		     !pgo_vec_push(&archives->all, (struct archive){ input->name })))
			return false;
		archives->all.items[number].ran |= input->status != PGO_STATUS_COLD;
	}
	return true;
}

static bool raise_cold(struct pgo_inventory *inventory, const struct archive *archive)
{
	const char *name =
		pgo_arena_text(&inventory->arena, archive->member, archive_length(archive->member));

	return name &&
	       pgo_finding_add(inventory, PGO_TAG_NEVER_RAN, name, NULL,
			       "none of the archive's code ran in training") &&
	       pgo_finding_advise(inventory, "if it should have, see that every process lives to "
					     "write its counts, each to a file of its own");
}

bool pgo_training_check(struct pgo_inventory *inventory)
{
	struct archives archives = { 0 };

	if (inventory->totals.status != PGO_STATUS_PROFILED &&
	    inventory->totals.status != PGO_STATUS_STALE)
		return true;

	bool ok = check_executions(inventory) && gather_archives(inventory, &archives);

	for (size_t i = 0; ok && i < archives.all.count; i++)
		ok = archives.all.items[i].ran || raise_cold(inventory, &archives.all.items[i]);
	pgo_names_deinit(&archives.names);
	pgo_vec_deinit(&archives.all);
	return ok;
}
