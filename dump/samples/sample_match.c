/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_match.h"

#include "producers/facts.h"
#include "samples/sample_counts.h"
#include "support/memory.h"

/* One function's figures, over all its contexts. */
struct tally {
	bool has_record;
	uint64_t samples;
	uint64_t calls[CALL_PRESENT + 1]; /* by enum call_state; present in any way */
};

static void tally_call(const struct sample_keys *keys, struct tally *tallies, uint32_t caller,
		       struct sample_location location, uint32_t callee, uint64_t count)
{
	enum call_state state = sample_keys_call(keys, caller, location, callee);
	uint64_t *sum = &tallies[caller].calls[state > CALL_ELSEWHERE ? CALL_PRESENT : state];

	*sum = pgo_add_sat(*sum, count);
}

static void tally_record(const struct sample_keys *keys, struct tally *tallies, uint32_t name,
			 const struct sample_body *body)
{
	tallies[name].has_record = true;
	for (size_t i = 0; i < body->count; i++) {
		const struct sample_entry *entry = &body->entries[i];

		if (entry->kind == ENTRY_LINE)
			tallies[name].samples = pgo_add_sat(tallies[name].samples, entry->count);
		else if (entry->kind == ENTRY_TARGET)
			tally_call(keys, tallies, name, entry->location, entry->name, entry->count);
	}
}

/* A call into a context can be one of its caller's targets too. */
static bool is_a_target(const struct sample_tree *tree, const struct context_node *node)
{
	const struct sample_record *caller = sample_tree_record(tree, node->parent);
	struct sample_entry key = { node->frame.call, ENTRY_TARGET, node->frame.name };

	return !node->frame.inlined && caller && sample_body_find(&caller->body, key);
}

static struct tally *tally_functions(const struct sample_keys *keys)
{
	const struct sample_tree *tree = &keys->profile->tree;
	struct tally *tallies = memory_array(keys->profile->names.list.count, sizeof(*tallies));
	uint64_t *entries = sample_entry_counts(tree);

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct context_node *node = sample_tree_node(tree, walk.node);
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (node->parent != CONTEXT_ROOT && !is_a_target(tree, node))
			tally_call(keys, tallies, sample_tree_node(tree, node->parent)->frame.name,
				   node->frame.call, node->frame.name, entries[walk.node]);
		if (record && node->frame.inlined && (record->attributes & SAMPLE_ALSO_IN_BASE))
			context_walk_skip(&walk);
		else if (record)
			tally_record(keys, tallies, node->frame.name, &record->body);
	}
	free(entries);
	return tallies;
}

static void add_to(struct match_ratio *ratio, uint64_t count, bool matched)
{
	ratio->total = pgo_add_sat(ratio->total, count);
	ratio->matched = pgo_add_sat(ratio->matched, matched ? count : 0);
}

static bool find_problem(enum function_state state, const struct tally *tally,
			 enum stale_problem *ret)
{
	if (state == FUNCTION_PRESENT) {
		*ret = STALE_MOVED;
		return tally->calls[CALL_ELSEWHERE] > tally->calls[CALL_PRESENT];
	}
	*ret = state == FUNCTION_MISSING ? STALE_MISSING : STALE_CHECKSUM;
	return state != FUNCTION_SAME_CHECKSUM;
}

static void add_function(struct sample_match *match, const char *name, enum function_state state,
			 const struct tally *tally)
{
	struct stale_function function = { name, tally->samples };
	bool stale = find_problem(state, tally, &function.problem);

	add_to(&match->functions, 1, !stale);
	add_to(&match->samples, tally->samples, !stale);
	if (state == FUNCTION_SAME_CHECKSUM || state == FUNCTION_OTHER_CHECKSUM)
		add_to(&match->checksums, 1, !stale);
	for (size_t i = 0; i < PGO_LENGTH(tally->calls); i++)
		add_to(&match->calls, tally->calls[i],
		       i == CALL_PRESENT && state != FUNCTION_OTHER_CHECKSUM);
	if (stale)
		vec_push(&match->stale, function);
}

static int most_samples_first(const void *left, const void *right)
{
	const struct stale_function *a = left, *b = right;

	return a->samples != b->samples ? PGO_COMPARE(b->samples, a->samples)
					: strcmp(a->name, b->name);
}

struct sample_match sample_match_compute(const struct sample_keys *keys)
{
	const struct pgo_names *names = &keys->profile->names;
	struct tally *tallies = tally_functions(keys);
	struct sample_match match = { 0 };

	for (uint32_t i = 0; i < names->list.count; i++)
		if (tallies[i].has_record)
			add_function(&match, pgo_names_text(names, i), keys->functions[i],
				     &tallies[i]);
	pgo_vec_sort(&match.stale, most_samples_first);
	free(tallies);
	return match;
}

bool sample_match_is_poor(const struct sample_match *match)
{
	return match && match->stale.count && match->samples.total &&
	       (double)(match->samples.total - match->samples.matched) >=
		       (double)match->samples.total * PGO_STALE_PERCENT / 100;
}
