/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/call_counts.h"

#include "elf/direct_calls.h"

enum {
	/* Inlining takes estimates off a callee's entry count, so that can well be too low. */
	AGREED_RATIO = 2,
	MISMATCHED_RATIO = 10,
	IMPOSSIBLE_RATIO = 100
};

static bool index_call_graph(struct pgo_call_counts *counts)
{
	const struct pgo_inventory *inventory = counts->inventory;

	counts->next = calloc(inventory->calls.count, sizeof(*counts->next));
	if (!counts->next)
		return false;
	for (uint32_t i = 0; i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (call->weight <= PGO_LEAST_TELLING_CALLS ||
		    call->callee_function == PGO_NO_INDEX)
			continue;

		uint64_t *head =
			pgo_map_insert(&counts->heads, call->caller_function, 0, PGO_NO_INDEX);

		if (!head)
			return false;
		counts->next[i] = (uint32_t)*head;
		*head = i;
	}
	return true;
}

/* Folded functions share their code, so what enters it is the sum of their counts. */
static bool index_folded(struct pgo_call_counts *counts)
{
	for (size_t i = 0; i < counts->inventory->functions.count; i++) {
		const struct pgo_function *function = &counts->inventory->functions.items[i];

		if (!(function->flags & PGO_FUNCTION_FOLDED))
			continue;

		uint64_t *entries = pgo_map_insert(&counts->folded, function->address, 0, 0);

		if (!entries)
			return false;
		*entries = pgo_add_sat(*entries, function->entry_count.value);
	}
	return true;
}

bool pgo_call_counts_init(struct pgo_call_counts *counts)
{
	return index_folded(counts) &&
	       (!counts->inventory->calls.count || index_call_graph(counts));
}

void pgo_call_counts_deinit(struct pgo_call_counts *counts)
{
	pgo_map_deinit(&counts->heads);
	pgo_map_deinit(&counts->folded);
	free(counts->next);
}

static void keep_heavier(struct pgo_call_count *kept, struct pgo_call_count call)
{
	if (call.calls > kept->calls)
		*kept = call;
}

static void weigh(const struct pgo_call_counts *counts, uint32_t index, uint64_t calls,
		  struct pgo_caller *caller)
{
	const struct pgo_function *callee = &counts->inventory->functions.items[index];
	const uint64_t *folded = pgo_map_find(&counts->folded, callee->address, 0);
	struct pgo_call_count call = {
		index, calls, pgo_add_sat(callee->entry_count.value, folded ? *folded : 0)
	};

	if (!callee->entry_count.known || callee->profile == PGO_PROFILE_NONE)
		return;
	if (calls / AGREED_RATIO <= call.entries)
		keep_heavier(&caller->agreed, call);
	if (calls / MISMATCHED_RATIO > call.entries)
		keep_heavier(&caller->mismatched, call);
	/* A computed goto can spoil the callee's own entry count, and leave its loops larger. */
	if (call.entries &&
	    calls / IMPOSSIBLE_RATIO > PGO_MAX(call.entries, callee->max_count.value))
		keep_heavier(&caller->impossible, call);
}

static int starts_before(const void *extent, const void *address)
{
	return PGO_COMPARE(((const struct pgo_extent *)extent)->address,
			   *(const uint64_t *)address);
}

static uint32_t function_starting_at(const struct pgo_inventory *inventory, uint64_t address)
{
	size_t at = pgo_vec_lower_bound(&inventory->extents, &address, starts_before);

	if (at == inventory->extents.count)
		return PGO_NO_INDEX;

	uint32_t index = inventory->extents.items[at].function;

	return inventory->functions.items[index].address == address ? index : PGO_NO_INDEX;
}

static void weigh_site(const struct pgo_call_counts *counts, const struct pgo_call_site *site,
		       struct pgo_caller *caller)
{
	struct pgo_count target = pgo_direct_call_target(counts->obj, site->section, site->end);
	uint32_t callee =
		target.known ? function_starting_at(counts->inventory, target.value) : PGO_NO_INDEX;

	if (callee != PGO_NO_INDEX)
		weigh(counts, callee, site->count, caller);
}

struct pgo_caller pgo_call_counts_of(const struct pgo_call_counts *counts, uint32_t function,
				     const struct pgo_call_site *sites, size_t site_count)
{
	const struct pgo_call *calls = counts->inventory->calls.items;
	const uint64_t *head = pgo_map_find(&counts->heads, function, 0);
	bool readable = pgo_direct_calls_are_readable(counts->obj);
	struct pgo_caller caller = { 0 };

	for (uint32_t i = head ? (uint32_t)*head : PGO_NO_INDEX; i != PGO_NO_INDEX;
	     i = counts->next[i])
		weigh(counts, calls[i].callee_function, calls[i].weight, &caller);
	/* The call graph was made before code generation, which can lose a branch's weights. */
	for (size_t i = 0; readable && i < site_count; i++)
		weigh_site(counts, &sites[i], &caller);
	return caller;
}
