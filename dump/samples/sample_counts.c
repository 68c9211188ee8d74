/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_counts.h"

#include "support/memory.h"

static const struct sample_entry *first_line(const struct sample_body *body)
{
	for (size_t i = 0; i < body->count; i++)
		if (body->entries[i].kind == ENTRY_LINE)
			return &body->entries[i];
	return NULL;
}

uint64_t sample_entry_estimate(const struct sample_tree *tree, uint32_t node,
			       const uint64_t *entries)
{
	const struct sample_record *record = sample_tree_record(tree, node);
	const struct sample_entry *line = first_line(&record->body);
	uint64_t first = line ? sample_location_key(line->location) : UINT64_MAX;
	struct pgo_count inlinees = { 0 };

	FOR_EACH_CONTEXT (child, &tree->order, node, WALK_CHILDREN) {
		const struct context_frame *frame = &sample_tree_node(tree, child.node)->frame;

		if (frame->inlined && sample_location_key(frame->call) <= first) {
			first = sample_location_key(frame->call);
			inlinees = pgo_known(pgo_add_sat(inlinees.value, entries[child.node]));
		}
	}

	uint64_t count = inlinees.known || !line ? inlinees.value : line->count;

	return count ? count : record->total > 0;
}

uint64_t *sample_entry_counts(const struct sample_tree *tree)
{
	uint64_t *entries = memory_array(tree->trie.nodes.count, sizeof(*entries));

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_UP) {
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (sample_tree_node(tree, walk.node)->frame.inlined && !record->head)
			entries[walk.node] = sample_entry_estimate(tree, walk.node, entries);
		else if (record)
			entries[walk.node] = record->head;
	}
	return entries;
}

uint64_t sample_self_count(const struct sample_tree *tree, uint32_t node)
{
	const struct sample_record *record = sample_tree_record(tree, node);
	uint64_t self = record ? record->total : 0;

	FOR_EACH_CONTEXT (child, &tree->order, node, WALK_CHILDREN)
		if (sample_tree_node(tree, child.node)->frame.inlined)
			self -= PGO_MIN(self, sample_tree_record(tree, child.node)->total);
	return self;
}

uint64_t *sample_inclusive_counts(const struct sample_tree *tree)
{
	uint64_t *counts = memory_array(tree->trie.nodes.count, sizeof(*counts));

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_UP) {
		uint32_t node = walk.node, parent = sample_tree_node(tree, node)->parent;

		counts[node] = pgo_add_sat(counts[node], sample_self_count(tree, node));
		counts[parent] = pgo_add_sat(counts[parent], counts[node]);
	}
	return counts;
}
