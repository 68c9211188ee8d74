/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/context_trie.h"

#include "base/map.h"
#include "support/memory.h"

enum {
	FIRST_SLOT_COUNT = 64
};

/*
 * A quarter of the size of a pgo_map's slot, as the key is in the node. The root marks a free one.
 */
struct context_slot {
	uint32_t hash, node;
};

void context_trie_init(struct context_trie *trie)
{
	*trie = (struct context_trie){ .slots =
					       memory_array(FIRST_SLOT_COUNT, sizeof(*trie->slots)),
				       .slot_count = FIRST_SLOT_COUNT,
				       .seed = pgo_map_seed() };
	vec_push(&trie->nodes, (struct context_node){ .frame.name = PGO_NO_INDEX,
						      .parent = PGO_NO_INDEX,
						      .value = PGO_NO_INDEX });
}

void context_trie_deinit(struct context_trie *trie)
{
	pgo_vec_deinit(&trie->nodes);
	free(trie->slots);
	trie->slots = NULL;
}

static uint32_t hash_edge(const struct context_trie *trie, uint32_t parent,
			  struct context_frame frame)
{
	uint64_t ends = (uint64_t)parent << 32 | frame.name;

	return (uint32_t)pgo_mix(pgo_mix(sample_location_key(frame.call) ^ trie->seed) ^ ends);
}

static bool is_edge(const struct context_node *node, uint32_t parent, struct context_frame frame)
{
	return node->parent == parent && node->frame.name == frame.name &&
	       sample_location_key(node->frame.call) == sample_location_key(frame.call) &&
	       node->frame.inlined == frame.inlined;
}

/* The child's slot, or the free one where it belongs. */
PGO_INLINE struct context_slot *probe(const struct context_trie *trie, uint32_t hash,
				      uint32_t parent, struct context_frame frame)
{
	for (size_t i = hash;; i++) {
		struct context_slot *slot = &trie->slots[i & (trie->slot_count - 1)];

		if (slot->node == CONTEXT_ROOT ||
		    (slot->hash == hash && is_edge(&trie->nodes.items[slot->node], parent, frame)))
			return slot;
	}
}

static void grow(struct context_trie *trie)
{
	size_t count = trie->slot_count * 2;
	struct context_slot *slots = memory_array(count, sizeof(*slots));

	for (size_t i = 0; i < trie->slot_count; i++) {
		size_t at = trie->slots[i].hash & (count - 1);

		if (trie->slots[i].node == CONTEXT_ROOT)
			continue;
		while (slots[at].node != CONTEXT_ROOT)
			at = (at + 1) & (count - 1);
		slots[at] = trie->slots[i];
	}
	free(trie->slots);
	trie->slots = slots;
	trie->slot_count = count;
}

uint32_t context_trie_find(const struct context_trie *trie, uint32_t parent,
			   struct context_frame frame)
{
	uint32_t node = probe(trie, hash_edge(trie, parent, frame), parent, frame)->node;

	return node == CONTEXT_ROOT ? PGO_NO_INDEX : node;
}

uint32_t context_trie_add(struct context_trie *trie, uint32_t parent, struct context_frame frame)
{
	if (trie->nodes.count >= trie->slot_count / 2)
		grow(trie);

	uint32_t hash = hash_edge(trie, parent, frame);
	struct context_slot *slot = probe(trie, hash, parent, frame);

	if (slot->node == CONTEXT_ROOT) {
		uint32_t depth = trie->nodes.items[parent].depth + 1;

		must(trie->nodes.count < PGO_NO_INDEX);
		*slot = (struct context_slot){ hash, (uint32_t)trie->nodes.count };
		vec_push(&trie->nodes, (struct context_node){ frame, parent, depth, PGO_NO_INDEX });
	}
	return slot->node;
}

void context_trie_path(const struct context_trie *trie, uint32_t node, uint32_t limit,
		       context_path *ret)
{
	size_t count = PGO_MIN(limit, trie->nodes.items[node].depth);

	ret->count = 0;
	vec_reserve(ret, count);
	ret->count = count;
	for (size_t i = count; i-- > 0; node = trie->nodes.items[node].parent) {
		struct context_frame frame = trie->nodes.items[node].frame;

		ret->items[i] = i ? frame : (struct context_frame){ .name = frame.name };
	}
}

uint32_t context_trie_add_path(struct context_trie *trie, const context_path *path)
{
	uint32_t node = CONTEXT_ROOT;

	for (size_t i = 0; i < path->count; i++)
		node = context_trie_add(trie, node, path->items[i]);
	return node;
}
