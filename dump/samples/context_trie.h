/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Calling contexts as paths in a trie: [a:1 @ b:2 @ c] is the root, a, b called at 1, c called at
 * 2. Nodes are numbered from 0 and are never removed; a parent's number is below its children's.
 */
#ifndef PGOMETA_SAMPLES_CONTEXT_TRIE_H
#define PGOMETA_SAMPLES_CONTEXT_TRIE_H

#include "base/names.h"

#define CONTEXT_ROOT 0
#define MAX_CONTEXT_DEPTH 10000

/* A place in a function: lines from its start, or the number of a pseudo probe. */
struct sample_location {
	uint32_t offset, discriminator;
};

/* One number that sorts as locations do. */
static inline uint64_t sample_location_key(struct sample_location location)
{
	return (uint64_t)location.offset << 32 | location.discriminator;
}

/* What tells a node from its siblings. A child of the root has only a name. */
struct context_frame {
	struct sample_location call; /* in the parent */
	uint32_t name;
	bool inlined; /* nested in its parent's record, whose total includes it */
};

struct context_node {
	struct context_frame frame;
	uint32_t parent;
	uint32_t depth; /* the number of frames */
	uint32_t value; /* the owner's; starts as PGO_NO_INDEX */
};

struct context_trie {
	PGO_VEC(struct context_node) nodes;
	struct context_slot *slots;
	size_t slot_count;
	uint64_t seed;
};

void context_trie_init(struct context_trie *trie);
void context_trie_deinit(struct context_trie *trie);

/* The child of `parent`, or PGO_NO_INDEX; that is also the child of PGO_NO_INDEX. */
uint32_t context_trie_find(const struct context_trie *trie, uint32_t parent,
			   struct context_frame frame);
/* The child of `parent`, after adding it if it is new. */
uint32_t context_trie_add(struct context_trie *trie, uint32_t parent, struct context_frame frame);

/* Frames, outermost first. */
typedef PGO_VEC(struct context_frame) context_path;

/* Sets *ret to the last `limit` frames of the node's context, as a context of their own. */
void context_trie_path(const struct context_trie *trie, uint32_t node, uint32_t limit,
		       context_path *ret);
uint32_t context_trie_add_path(struct context_trie *trie, const context_path *path);

/* The nodes that have a value or lead to one, parents first. Holds until the trie changes. */
struct context_order {
	uint32_t *nodes;
	struct context_span *spans; /* by node */
};

/*
 * Orders siblings by call, then by the text of the name. If `weights` is not NULL, it has a number
 * for each node, and heavier siblings come first.
 */
void context_order_init(struct context_order *order, const struct context_trie *trie,
			const struct pgo_names *names, const uint64_t *weights);
void context_order_deinit(struct context_order *order);
bool context_order_has(const struct context_order *order, uint32_t node);
/* Negative if `a` comes before `b`, as for qsort. */
int context_order_compare(const struct context_order *order, uint32_t a, uint32_t b);

enum context_route {
	WALK_DOWN, /* the start and all below it, each node before its children */
	WALK_UP,   /* the same nodes, each after its children */
	WALK_CHILDREN
};

/* The iterator. No walk yields the root. */
struct context_walk {
	uint32_t node;

	const struct context_order *order;
	enum context_route route;
	uint32_t next, end;
};

struct context_walk context_walk_from(const struct context_order *order, uint32_t start,
				      enum context_route route);
/* Sets walk->node; false at the end. */
bool context_walk_next(struct context_walk *walk);
/* On the way down, leaves out what is below walk->node. */
void context_walk_skip(struct context_walk *walk);

#define FOR_EACH_CONTEXT(walk, order, start, route)                             \
	for (struct context_walk walk = context_walk_from(order, start, route); \
	     context_walk_next(&walk);)

#endif
