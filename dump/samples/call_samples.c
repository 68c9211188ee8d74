/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/call_samples.h"

#include "samples/sample_fit.h"
#include "support/memory.h"

struct sampler {
	const struct sample_keys *keys;
	bool accurate;
	struct sample_tree tree;
	/* By record: its body with the back end's copies summed. Made on first use. */
	struct sample_body *base_bodies;
	PGO_VEC(const struct source_scope *) stack;
	double share; /* of the record at hand, that belongs to the inlined copy at hand */
};

static uint32_t name_of(const struct sampler *s, const char *symbol)
{
	return sample_name_of(&s->keys->profile->names, symbol);
}

static uint32_t own_record(const struct sampler *s, uint32_t name)
{
	uint32_t node = context_trie_find(&s->tree.trie, CONTEXT_ROOT,
					  (struct context_frame){ .name = name });
	const struct sample_record *record = sample_tree_record(&s->tree, node);

	return record && record->total ? node : PGO_NO_INDEX;
}

static const struct sample_body *base_body(struct sampler *s, uint32_t node)
{
	uint32_t index = sample_tree_node(&s->tree, node)->value;

	if (!s->base_bodies[index].entries)
		s->base_bodies[index] = sample_body_rekeyed(&s->tree.records.items[index].body,
							    NULL, s->keys->base_mask);
	return &s->base_bodies[index];
}

/* The inliner divides a callee's counts among its copies, by how often each is entered. */
static void take_share(struct sampler *s, struct call_site *site, const struct sample_entry *call,
		       uint64_t entries)
{
	if (call->count >= entries)
		return;
	s->share *= (double)call->count / (double)entries;
	site->entry = pgo_mix(site->entry ^ (uintptr_t)call);
}

/* The record for an inlined scope, given its caller's; PGO_NO_INDEX if that call never ran. */
static uint32_t descend(struct sampler *s, uint32_t node, const struct source_scope *scope,
			struct call_site *site)
{
	struct context_frame frame = { .name = name_of(s, scope->function), .inlined = true };
	uint32_t own = own_record(s, frame.name);

	if (sample_keys_locate(s->keys, scope->caller, scope->call, &frame.call)) {
		frame.call = sample_keys_base(s->keys, frame.call);

		uint32_t child = context_trie_find(&s->tree.trie, node, frame);
		const struct sample_entry *line =
			sample_body_find(base_body(s, node), (struct sample_entry){ frame.call });

		if (child != PGO_NO_INDEX || !line || !line->count || own == PGO_NO_INDEX)
			return child;
		take_share(s, site, line, sample_tree_record(&s->tree, own)->head);
	}
	site->from_own_record = true;
	return own;
}

static uint32_t innermost_record(struct sampler *s, uint32_t node, struct call_site *site)
{
	s->stack.count = 0;
	s->share = 1;
	for (const struct source_scope *scope = site->row->scope; scope->caller;
	     scope = scope->caller)
		vec_push(&s->stack, scope);
	while (s->stack.count && node != PGO_NO_INDEX)
		node = descend(s, node, s->stack.items[--s->stack.count], site);
	return node;
}

static bool has_no_line(const struct sampler *s, const struct call_site *site)
{
	return !site->row->position.line && !s->keys->profile->traits.probe_based;
}

/* Without the targets that the compiler has made direct calls of. */
static uint64_t sum_targets(const struct sampler *s, const struct call_site *site,
			    const struct sample_entry *targets, size_t count)
{
	uint32_t caller = name_of(s, site->row->scope->function);
	uint64_t sum = 0;

	for (size_t i = 0; i < count; i++)
		if (sample_keys_call(s->keys, caller, site->location, targets[i].name) <
		    CALL_PRESENT)
			sum = pgo_add_sat(sum, targets[i].count);
	return sum;
}

/* The compiler weighs a direct call by its line, and an indirect one by its targets. */
static void read_entry(const struct sampler *s, const struct sample_body *body,
		       const struct sample_entry *line, struct call_site *site)
{
	const struct sample_entry *first = line + 1;
	size_t targets = first < body->entries + body->count && first->kind == ENTRY_TARGET
				 ? sample_body_run(body, first)
				 : 0;
	struct sample_entry key = { line->location, ENTRY_TARGET,
				    sample_keys_callee(s->keys, site) };
	/*
	 * One of several targets is an indirect call's, which the compiler has made direct. Line 0
	 * lumps together all code that lost its line, so there only a target says anything.
	 */
	bool lumped = has_no_line(s, site);
	const struct sample_entry *own = targets > 1 || lumped ? sample_body_find(body, key) : NULL;

	if (lumped && !own)
		return;

	uint64_t count = site->kind == CALL_INDIRECT ? sum_targets(s, site, first, targets)
						     : (own ? own : line)->count;

	site->entry ^= (uintptr_t)line;
	site->basis = own || site->kind == CALL_INDIRECT ? BASIS_TARGETS : BASIS_LINE;
	site->count.value = s->share < 1 ? (uint64_t)((double)count * s->share + 0.5) : count;
}

/* A rebuilt binary need not have the copies that were profiled; then they count as one. */
static void look_up(struct sampler *s, uint32_t node, struct call_site *site)
{
	const struct sample_body *body = &sample_tree_record(&s->tree, node)->body;
	const struct sample_entry *line =
		sample_body_find(body, (struct sample_entry){ site->location });

	if (!line) {
		body = base_body(s, node);
		line = sample_body_find(
			body, (struct sample_entry){ sample_keys_base(s->keys, site->location) });
	}
	if (line)
		read_entry(s, body, line, site);
}

static void sample_located(struct sampler *s, uint32_t node, struct call_site *site)
{
	site->basis = BASIS_NO_ENTRY;
	node = innermost_record(s, node, site);
	if (node != PGO_NO_INDEX)
		look_up(s, node, site);
	if (site->basis == BASIS_NO_ENTRY) {
		site->entry = 0;
		site->from_own_record = false;
		if (node != PGO_NO_INDEX && has_no_line(s, site))
			site->basis = BASIS_NO_LINE;
	}
	site->count.known = site->basis != BASIS_NO_LINE;
}

static enum call_basis basis_without_record(const struct sampler *s, const char *function)
{
	if (s->accurate)
		return BASIS_ACCURATE;
	/* A name that the profile mentions at all did run, if only inlined. */
	if (name_of(s, function) == PGO_NO_INDEX &&
	    sample_name_of(&s->keys->profile->symbol_list, function) != PGO_NO_INDEX)
		return BASIS_SYMBOL_LIST;
	return BASIS_NO_PROFILE;
}

static bool is_stale(const struct sampler *s, const struct source_scope *scope)
{
	for (; scope; scope = scope->caller) {
		uint32_t name = name_of(s, scope->function);

		if (name != PGO_NO_INDEX && s->keys->functions[name] == FUNCTION_OTHER_CHECKSUM)
			return true;
	}
	return false;
}

static void sample_site(struct sampler *s, struct call_site *site)
{
	const struct source_scope *outermost = source_outermost(site->row);
	const char *function =
		outermost && outermost->function ? outermost->function : site->caller;
	uint32_t node = own_record(s, name_of(s, function));

	site->located = outermost && sample_keys_locate(s->keys, site->row->scope,
							site->row->position, &site->location);
	if (node == PGO_NO_INDEX) {
		site->basis = basis_without_record(s, function);
		site->count.known = site->basis != BASIS_NO_PROFILE;
	} else if (outermost && is_stale(s, site->row->scope)) {
		site->basis = BASIS_STALE;
	} else if (!site->located) {
		site->basis = outermost && s->keys->profile->traits.probe_based ? BASIS_NO_PROBE
										: BASIS_NO_SOURCE;
	} else {
		sample_located(s, node, site);
	}
}

void call_sites_sample(struct call_sites *sites, const struct sample_keys *keys, bool accurate)
{
	struct sampler s = { keys, accurate, sample_tree_fit(keys) };

	s.base_bodies = memory_array(s.tree.records.count, sizeof(*s.base_bodies));
	for (size_t i = 0; i < sites->list.count; i++)
		sample_site(&s, &sites->list.items[i]);
	for (size_t i = 0; i < s.tree.records.count; i++)
		sample_body_deinit(&s.base_bodies[i]);
	free(s.base_bodies);
	sample_tree_deinit(&s.tree);
	pgo_vec_deinit(&s.stack);
}
