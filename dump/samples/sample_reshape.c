/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_reshape.h"

#include "base/map.h"
#include "samples/sample_counts.h"
#include "support/memory.h"

/* Copies a tree's records into a new tree, each under the end of its old context. */
struct move {
	const struct sample_tree *from;
	struct sample_tree to;
	/*
	 * By node: how many frames it keeps, where 0 deletes the record. An inlinee that keeps 1 is
	 * outlined; any other goes wherever its parent does.
	 */
	uint32_t *frames;
	bool keeps_attributes;

	uint32_t *new_nodes;	    /* by node: its place in `to`, or PGO_NO_INDEX */
	uint64_t *entries, *totals; /* by node; only if something is outlined */
	context_path path;
};

static struct move begin_move(const struct sample_tree *from, bool keeps_attributes)
{
	struct move move = { .from = from, .keeps_attributes = keeps_attributes };

	sample_tree_init(&move.to);
	move.frames = memory_array(from->trie.nodes.count, sizeof(*move.frames));
	FOR_EACH_CONTEXT (walk, &from->order, CONTEXT_ROOT, WALK_DOWN)
		move.frames[walk.node] = MAX_CONTEXT_DEPTH;
	return move;
}

static bool is_outlined(const struct move *move, uint32_t node)
{
	return move->frames[node] == 1 && sample_tree_node(move->from, node)->frame.inlined;
}

/* An outlined callee takes its samples out of its callers' totals and leaves its calls there. */
static uint64_t total_after_outlining(const struct move *move, uint32_t node)
{
	const struct sample_tree *from = move->from;
	uint64_t total = sample_tree_record(from, node)->total;

	FOR_EACH_CONTEXT (child, &from->order, node, WALK_CHILDREN) {
		if (!sample_tree_node(from, child.node)->frame.inlined)
			continue;

		bool outlined = is_outlined(move, child.node);
		uint64_t before = sample_tree_record(from, child.node)->total;
		uint64_t after = (outlined ? move->entries : move->totals)[child.node];

		if (outlined || after != before)
			total = pgo_add_sat(total - PGO_MIN(total, before), after);
	}
	return total;
}

static void prepare_outlining(struct move *move)
{
	const struct sample_tree *from = move->from;

	move->entries = sample_entry_counts(from);
	move->totals = memory_array(from->trie.nodes.count, sizeof(*move->totals));
	FOR_EACH_CONTEXT (walk, &from->order, CONTEXT_ROOT, WALK_UP)
		if (sample_tree_record(from, walk.node))
			move->totals[walk.node] = total_after_outlining(move, walk.node);
}

static void leave_call(struct move *move, const struct context_node *callee, uint64_t count)
{
	struct sample_body *body =
		&sample_tree_record(&move->to, move->new_nodes[callee->parent])->body;
	struct context_frame frame = callee->frame;

	sample_body_add(body, (struct sample_entry){ frame.call, ENTRY_LINE, 0, count });
	sample_body_add(body, (struct sample_entry){ frame.call, ENTRY_TARGET, frame.name, count });
}

static uint32_t find_new_node(struct move *move, uint32_t node)
{
	const struct context_node *old = sample_tree_node(move->from, node);

	if (old->frame.inlined && !is_outlined(move, node)) {
		uint32_t parent = move->new_nodes[old->parent];

		return parent == PGO_NO_INDEX
			       ? parent
			       : context_trie_add(&move->to.trie, parent, old->frame);
	}
	if (!move->frames[node])
		return PGO_NO_INDEX;
	context_trie_path(&move->from->trie, node, move->frames[node], &move->path);
	return context_trie_add_path(&move->to.trie, &move->path);
}

static void move_record(struct move *move, uint32_t node)
{
	struct sample_record record = *sample_tree_record(move->from, node);

	move->new_nodes[node] = find_new_node(move, node);
	if (move->new_nodes[node] == PGO_NO_INDEX)
		return;
	if (!move->keeps_attributes)
		record.attributes = 0;
	if (move->totals) {
		record.total = move->totals[node];
		/* Inlinees keep their estimates, which would drift as their records change. */
		record.head = move->entries[node];
		if (is_outlined(move, node))
			leave_call(move, sample_tree_node(move->from, node), record.head);
	}
	sample_tree_add(&move->to, move->new_nodes[node], &record);
}

static struct sample_tree finish_move(struct move *move, const struct pgo_names *names)
{
	move->new_nodes = memory_array(move->from->trie.nodes.count, sizeof(*move->new_nodes));
	FOR_EACH_CONTEXT (walk, &move->from->order, CONTEXT_ROOT, WALK_DOWN)
		if (sample_tree_record(move->from, walk.node))
			move_record(move, walk.node);
	sample_tree_settle(&move->to, names);
	free(move->frames);
	free(move->new_nodes);
	free(move->entries);
	free(move->totals);
	pgo_vec_deinit(&move->path);
	return move->to;
}

static void apply_move(struct sample_profile *profile, struct move *move)
{
	sample_profile_replace_tree(profile, finish_move(move, &profile->names));
	profile->has_stored_summary = false;
}

void sample_profile_promote(struct sample_profile *profile, uint32_t node)
{
	const struct sample_tree *tree = &profile->tree;
	uint32_t callers = sample_tree_node(tree, node)->depth - 1;
	struct move move = begin_move(tree, true);

	FOR_EACH_CONTEXT (walk, &tree->order, node, WALK_DOWN)
		move.frames[walk.node] = sample_tree_node(tree, walk.node)->depth - callers;
	if (is_outlined(&move, node))
		prepare_outlining(&move);
	apply_move(profile, &move);
}

struct sample_tree sample_tree_by_function(const struct sample_profile *profile)
{
	const struct sample_tree *tree = &profile->tree;
	struct move move = begin_move(tree, false);

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN)
		if (!sample_tree_node(tree, walk.node)->frame.inlined)
			move.frames[walk.node] = 1;
	return finish_move(&move, &profile->names);
}

static void outline_all(struct sample_profile *profile)
{
	const struct sample_tree *tree = &profile->tree;
	struct move move = begin_move(tree, false);

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN)
		move.frames[walk.node] = 1;
	prepare_outlining(&move);
	apply_move(profile, &move);
	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN)
		sample_tree_record(tree, walk.node)->head =
			sample_entry_estimate(tree, walk.node, NULL);
}

void sample_profile_flatten(struct sample_profile *profile)
{
	if (!profile->traits.context_sensitive)
		outline_all(profile);
	else if (!profile->without_callers)
		sample_profile_replace_tree(profile, sample_tree_by_function(profile));
	for (size_t i = 0; i < profile->tree.records.count; i++)
		profile->tree.records.items[i].attributes = 0;
	profile->traits.context_sensitive = profile->traits.preinlined = false;
	profile->has_stored_summary = false;
}

void sample_profile_cut_cold(struct sample_profile *profile, uint64_t threshold, uint32_t frames)
{
	const struct sample_tree *tree = &profile->tree;
	struct move move = begin_move(tree, true);

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (record && record->total < threshold &&
		    !sample_tree_node(tree, walk.node)->frame.inlined)
			move.frames[walk.node] = frames;
	}
	apply_move(profile, &move);
}
