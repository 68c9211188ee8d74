/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lays a trie's nodes out in preorder, so that a walk is a scan and needs no stack. */
#include "samples/context_trie.h"
#include "support/memory.h"

/* Where a node and those below it are in the order. Empty for a node that is left out. */
struct context_span {
	uint32_t first, size;
};

struct sorter {
	const struct context_node *nodes;
	const struct pgo_names *names;
	const uint64_t *weights;
};

static int compare_siblings(const void *left, const void *right, void *user)
{
	const struct sorter *sorter = user;
	uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
	const struct context_frame *a = &sorter->nodes[i].frame, *b = &sorter->nodes[j].frame;
	uint64_t a_call = sample_location_key(a->call), b_call = sample_location_key(b->call);

	if (sorter->weights && sorter->weights[i] != sorter->weights[j])
		return PGO_COMPARE(sorter->weights[j], sorter->weights[i]);
	if (a_call != b_call)
		return PGO_COMPARE(a_call, b_call);
	if (a->name != b->name)
		return strcmp(pgo_names_text(sorter->names, a->name),
			      pgo_names_text(sorter->names, b->name));
	return PGO_COMPARE(a->inlined, b->inlined);
}

static void measure_spans(const struct context_trie *trie, struct context_span *spans)
{
	for (size_t i = trie->nodes.count - 1; i > CONTEXT_ROOT; i--) {
		const struct context_node *node = &trie->nodes.items[i];

		if (spans[i].size || node->value != PGO_NO_INDEX)
			spans[node->parent].size += ++spans[i].size;
	}
	spans[CONTEXT_ROOT].size++;
}

/* Returns the nodes grouped by parent, and sets ends[N] to the end of N's children among them. */
static uint32_t *group_children(const struct context_trie *trie, const struct context_span *spans,
				uint32_t *ends)
{
	const struct context_node *nodes = trie->nodes.items;
	uint32_t *children = memory_array(trie->nodes.count, sizeof(*children));

	for (uint32_t i = CONTEXT_ROOT + 1; i < trie->nodes.count; i++)
		ends[nodes[i].parent + 1] += spans[i].size != 0;
	for (uint32_t i = 1; i < trie->nodes.count; i++)
		ends[i] += ends[i - 1];
	for (uint32_t i = CONTEXT_ROOT + 1; i < trie->nodes.count; i++)
		if (spans[i].size)
			children[ends[nodes[i].parent]++] = i;
	return children;
}

static void place_children(struct context_order *order, uint32_t parent, const uint32_t *children,
			   size_t count)
{
	uint32_t at = order->spans[parent].first + 1;

	for (size_t i = 0; i < count; i++) {
		order->nodes[at] = children[i];
		order->spans[children[i]].first = at;
		at += order->spans[children[i]].size;
	}
}

void context_order_init(struct context_order *order, const struct context_trie *trie,
			const struct pgo_names *names, const uint64_t *weights)
{
	struct sorter sorter = { trie->nodes.items, names, weights };
	uint32_t *ends = memory_array(trie->nodes.count, sizeof(*ends));

	*order = (struct context_order){ .spans = memory_array(trie->nodes.count,
							       sizeof(*order->spans)) };
	measure_spans(trie, order->spans);
	order->nodes = memory_array(trie->nodes.count, sizeof(*order->nodes));

	uint32_t *children = group_children(trie, order->spans, ends);

	for (uint32_t parent = 0, start = 0; parent < trie->nodes.count; start = ends[parent++]) {
		size_t count = ends[parent] - start;

		if (count > 1)
			qsort_r(children + start, count, sizeof(*children), compare_siblings,
				&sorter);
		place_children(order, parent, children + start, count);
	}
	free(children);
	free(ends);
}

void context_order_deinit(struct context_order *order)
{
	free(order->nodes);
	free(order->spans);
	*order = (struct context_order){ 0 };
}

bool context_order_has(const struct context_order *order, uint32_t node)
{
	return node != PGO_NO_INDEX && order->spans[node].size;
}

int context_order_compare(const struct context_order *order, uint32_t a, uint32_t b)
{
	return PGO_COMPARE(order->spans[a].first, order->spans[b].first);
}

struct context_walk context_walk_from(const struct context_order *order, uint32_t start,
				      enum context_route route)
{
	struct context_span span = order->spans[start];
	bool below = route == WALK_CHILDREN || start == CONTEXT_ROOT;

	return (struct context_walk){ start, order, route, span.first + below,
				      span.first + span.size };
}

bool context_walk_next(struct context_walk *walk)
{
	if (walk->next >= walk->end)
		return false;
	walk->node = walk->order->nodes[walk->route == WALK_UP ? --walk->end : walk->next++];
	if (walk->route == WALK_CHILDREN)
		context_walk_skip(walk);
	return true;
}

void context_walk_skip(struct context_walk *walk)
{
	struct context_span span = walk->order->spans[walk->node];

	walk->next = span.first + span.size;
}
