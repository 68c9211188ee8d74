/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/inventory.h"

#include <math.h>

#define ITEM_AT(vector, index) ((index) < (vector).count ? &(vector).items[index] : NULL)

void pgo_inventory_deinit(struct pgo_inventory *inventory)
{
	pgo_vec_deinit(&inventory->inputs);
	pgo_vec_deinit(&inventory->functions);
	pgo_vec_deinit(&inventory->extents);
	pgo_vec_deinit(&inventory->calls);
	pgo_vec_deinit(&inventory->findings);
	pgo_vec_deinit(&inventory->profile_ids);
	pgo_vec_deinit(&inventory->lost);
	pgo_vec_deinit(&inventory->inlined);
	pgo_arena_deinit(&inventory->arena);
	*inventory = (struct pgo_inventory){ 0 };
}

void pgo_inventory_destroy(struct pgo_inventory *inventory)
{
	if (inventory)
		pgo_inventory_deinit(inventory);
	free(inventory);
}

void pgo_inventory_tally(struct pgo_inventory *inventory)
{
	struct pgo_totals *totals = &inventory->totals;

	totals->coverage = (struct pgo_coverage){ 0 };
	totals->blocks = totals->lacking_inputs = 0;
	memcpy(totals->coverage.bytes, inventory->unmapped, sizeof(inventory->unmapped));
	totals->coverage.bytes[PGO_PROFILE_NONE] = 0;
	totals->unmapped_bytes = inventory->unmapped[PGO_PROFILE_NONE];
	totals->inputs = inventory->inputs.count;
	totals->lost_functions = inventory->lost.count;
	/* Without a block map, the profile's counters are the best measure. */
	totals->executions = (struct pgo_count){ totals->accepted_weight, totals->weighed };
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (!pgo_function_is_live(function))
			continue;
		totals->coverage.functions[function->profile]++;
		totals->coverage.bytes[function->profile] += function->size;
		totals->blocks += function->block_count;
		if (function->entry_count.known)
			totals->executions = pgo_known(inventory->summary.total);
	}
	for (size_t i = 0; i < inventory->inputs.count; i++)
		totals->lacking_inputs += pgo_status_is_lacking(inventory->inputs.items[i].status);
}

void pgo_inventory_recover_unmapped(struct pgo_inventory *inventory)
{
	memcpy(inventory->unmapped, inventory->totals.coverage.bytes, sizeof(inventory->unmapped));
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];
		uint64_t *bytes = &inventory->unmapped[function->profile];

		if (pgo_function_is_live(function))
			*bytes -= PGO_MIN(*bytes, function->size);
	}
	inventory->unmapped[PGO_PROFILE_NONE] = inventory->totals.unmapped_bytes;
}

static enum pgo_profile profile_of(const struct pgo_function *function)
{
	switch (function->outcome) {
	case PGO_OUTCOME_RAN:
	case PGO_OUTCOME_NEVER_RAN:
		/* A function that ran has no entries left if every call of it was inlined. */
		if (!function->entry_count.known)
			return PGO_PROFILE_UNKNOWN;
		return function->entry_count.value ? PGO_PROFILE_RAN : PGO_PROFILE_COLD;
	case PGO_OUTCOME_DISCARDED:
	case PGO_OUTCOME_ABSENT:
	case PGO_OUTCOME_EXEMPT:
		return PGO_PROFILE_NONE;
	default:
		return PGO_PROFILE_UNKNOWN;
	}
}

void pgo_function_set_outcome(struct pgo_function *function, enum pgo_outcome outcome)
{
	function->outcome = outcome;
	function->profile = profile_of(function);
	if (function->profile == PGO_PROFILE_NONE)
		function->max_count = function->total_count = (struct pgo_count){ 0 };
}

struct pgo_count pgo_function_block_count(const struct pgo_function *function,
					  const struct pgo_record *record,
					  const struct pgo_block *block)
{
	if (function->profile == PGO_PROFILE_NONE)
		return (struct pgo_count){ 0 };
	return pgo_block_count(record, block);
}

uint64_t pgo_coverage_sum(const uint64_t parts[PGO_PROFILE_COUNT])
{
	uint64_t sum = 0;

	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++)
		sum = pgo_add_sat(sum, parts[i]);
	return sum;
}

struct pgo_share pgo_profiled_share(const struct pgo_coverage *coverage, uint64_t unmapped_bytes)
{
	const uint64_t *bytes = coverage->bytes;
	uint64_t all = pgo_add_sat(pgo_coverage_sum(bytes), unmapped_bytes);
	uint64_t least = pgo_add_sat(bytes[PGO_PROFILE_RAN], bytes[PGO_PROFILE_COLD]);
	uint64_t most = pgo_add_sat(least, bytes[PGO_PROFILE_UNKNOWN]);

	if (!all)
		return (struct pgo_share){ NAN, NAN };
	return (struct pgo_share){ (double)least / (double)all, (double)most / (double)all };
}

double pgo_weight_share(const struct pgo_totals *totals, struct pgo_count weight)
{
	double all = (double)totals->accepted_weight + (double)totals->discarded_weight;

	return totals->weighed && weight.known && all > 0 ? (double)weight.value / all : NAN;
}

double pgo_matched_share(const struct pgo_totals *totals)
{
	return totals->lacks_weights ? NAN
				     : pgo_weight_share(totals, pgo_known(totals->accepted_weight));
}

enum pgo_source pgo_inventory_source(const struct pgo_inventory *inventory)
{
	return inventory->source;
}

const struct pgo_totals *pgo_inventory_totals(const struct pgo_inventory *inventory)
{
	return &inventory->totals;
}

const struct pgo_summary *pgo_inventory_summary(const struct pgo_inventory *inventory)
{
	return &inventory->summary;
}

const struct pgo_input *pgo_inventory_input(const struct pgo_inventory *inventory, size_t index)
{
	return ITEM_AT(inventory->inputs, index);
}

const struct pgo_function *pgo_inventory_function(const struct pgo_inventory *inventory,
						  size_t index)
{
	return ITEM_AT(inventory->functions, index);
}

const struct pgo_call *pgo_inventory_call(const struct pgo_inventory *inventory, size_t index)
{
	return ITEM_AT(inventory->calls, index);
}

const struct pgo_finding *pgo_inventory_finding(const struct pgo_inventory *inventory, size_t index)
{
	return ITEM_AT(inventory->findings, index);
}

const struct pgo_lost_function *pgo_inventory_lost_function(const struct pgo_inventory *inventory,
							    size_t index)
{
	return ITEM_AT(inventory->lost, index);
}

uint64_t pgo_inventory_profile_id(const struct pgo_inventory *inventory, size_t index)
{
	return index < inventory->profile_ids.count ? inventory->profile_ids.items[index] : 0;
}
