/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_fit.h"

#include "samples/sample_counts.h"
#include "support/memory.h"

static uint64_t count_in(const struct sample_record *record, struct sample_entry key)
{
	const struct sample_entry *entry = record ? sample_body_find(&record->body, key) : NULL;

	return entry ? entry->count : 0;
}

/* Gives the caller's new record what `old`, its record in the profile, lacks of a call. */
static void add_call(struct sample_record *caller, const struct sample_record *old,
		     struct context_frame frame, uint64_t entries)
{
	struct sample_entry line = { frame.call, ENTRY_LINE };
	struct sample_entry target = { frame.call, ENTRY_TARGET, frame.name, entries };
	uint64_t listed = count_in(old, target);

	/* A target counts the calls into a context, but those beside an inlinee. */
	if (listed && !frame.inlined)
		return;
	line.count = pgo_add_sat(entries, listed);
	line.count -= PGO_MIN(line.count, count_in(old, line));
	sample_body_add(&caller->body, line);
	sample_body_add(&caller->body, target);
	if (!old)
		caller->total = pgo_add_sat(caller->total, entries);
}

static void add_record(struct sample_tree *fitted, uint32_t new_node,
		       const struct sample_record *old, uint64_t entries)
{
	struct sample_record record = old ? *old : (struct sample_record){ 0 };

	record.head = entries;
	sample_tree_add(fitted, new_node, &record);
}

static uint32_t find_new_node(const struct sample_keys *keys, struct sample_tree *fitted,
			      const struct context_node *node, uint32_t new_parent)
{
	uint32_t caller = sample_tree_node(fitted, new_parent)->frame.name;
	struct context_frame frame = { sample_keys_base(keys, node->frame.call), node->frame.name,
				       true };

	if (node->parent != CONTEXT_ROOT &&
	    sample_keys_call(keys, caller, frame.call, frame.name) == CALL_INLINED)
		return context_trie_add(&fitted->trie, new_parent, frame);
	return context_trie_add(&fitted->trie, CONTEXT_ROOT,
				(struct context_frame){ .name = frame.name });
}

struct sample_tree sample_tree_fit(const struct sample_keys *keys)
{
	const struct sample_tree *tree = &keys->profile->tree;
	uint64_t *entries = sample_entry_counts(tree);
	uint32_t *new_nodes = memory_array(tree->trie.nodes.count, sizeof(*new_nodes));
	struct sample_tree fitted;

	sample_tree_init(&fitted);
	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct context_node *node = sample_tree_node(tree, walk.node);
		uint32_t new_parent = new_nodes[node->parent];
		uint32_t new_node = new_nodes[walk.node] =
			find_new_node(keys, &fitted, node, new_parent);
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (node->parent != CONTEXT_ROOT)
			add_call(sample_tree_record(&fitted, new_parent),
				 sample_tree_record(tree, node->parent), node->frame,
				 entries[walk.node]);
		if (record && node->frame.inlined && (record->attributes & SAMPLE_ALSO_IN_BASE) &&
		    sample_tree_node(&fitted, new_node)->parent == CONTEXT_ROOT)
			context_walk_skip(&walk);
		else
			add_record(&fitted, new_node, record, entries[walk.node]);
	}
	sample_tree_settle(&fitted, &keys->profile->names);
	free(new_nodes);
	free(entries);
	return fitted;
}
