/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/probes.h"

enum {
	KIND_TYPE_MASK = 0x0f,
	KIND_SENTINEL = 0x20,
	KIND_HAS_DISCRIMINATOR = 0x40,
	KIND_DELTA = 0x80
};

enum {
	MIN_PROBE_BYTES = 3,
	MIN_INLINEE_BYTES = 11
};

bool pgo_probe_descriptor_decode(struct pgo_cursor *c, struct pgo_probe_descriptor *ret)
{
	uint64_t length;

	return pgo_read_uint(c, "GUID", 8, &ret->guid) &&
	       pgo_read_uint(c, "checksum", 8, &ret->checksum) &&
	       pgo_read_uleb(c, "name length", &length) &&
	       pgo_read_bytes(c, "name", length, &ret->name);
}

static bool start_run(struct pgo_probe_tree *tree, struct pgo_probe_run run, struct pgo_error *err)
{
	/* A function's first probe can name another origin, which then replaces the function's. */
	if (run.origin != PGO_ORIGIN_FUNCTION &&
	    !tree->runs.items[tree->runs.count - 1].probe_count)
		tree->runs.count--;
	run.first_probe = (uint32_t)tree->probes.count;
	if (!pgo_vec_push(&tree->runs, run))
		return pgo_fail_nomem(err);
	return true;
}

/* Yields the probe's distance from the origin of the last run, which it may have started. */
static bool read_location(struct pgo_cursor *c, struct pgo_probe_tree *tree, uint64_t kind,
			  uint64_t *ret)
{
	struct pgo_probe_run run = {
		.origin = kind & KIND_SENTINEL ? PGO_ORIGIN_SYMBOL : PGO_ORIGIN_ADDRESS,
		.field = c->at,
	};
	int64_t delta;

	*ret = 0;
	if (!(kind & KIND_DELTA))
		return pgo_read_uint(c, "probe address", 8, &run.value) &&
		       start_run(tree, run, c->err);
	if (!pgo_read_sleb(c, "probe address", &delta))
		return false;
	if (tree->runs.items[tree->runs.count - 1].probe_count)
		*ret = tree->probes.items[tree->probes.count - 1].address;
	*ret += (uint64_t)delta;
	return true;
}

static bool read_probe(struct pgo_cursor *c, struct pgo_probe_tree *tree, uint32_t node)
{
	struct pgo_probe probe = { .node = node, .order = (uint32_t)tree->probes.count };
	uint64_t kind;

	if (!pgo_read_uleb32(c, "probe index", &probe.index) ||
	    !pgo_read_uint(c, "probe type", 1, &kind))
		return false;
	probe.type = kind & KIND_TYPE_MASK;
	if (probe.type > PGO_PROBE_CALL_DIRECT)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, c->at - 1, "probe type",
				      "there is no type %u", probe.type);
	if (!read_location(c, tree, kind, &probe.address) ||
	    ((kind & KIND_HAS_DISCRIMINATOR) &&
	     !pgo_read_uleb32(c, "discriminator", &probe.discriminator)))
		return false;
	if (kind & KIND_SENTINEL)
		return true;
	tree->runs.items[tree->runs.count - 1].probe_count++;
	if (!pgo_vec_push(&tree->probes, probe))
		return pgo_fail_nomem(c->err);
	return true;
}

/* A node whose inlinees are being read. */
struct open_node {
	uint32_t node, inlinees_left;
};

static bool read_node(struct pgo_cursor *c, struct pgo_probe_tree *tree, uint32_t caller,
		      struct open_node *ret)
{
	struct pgo_probe_node node = { .caller = caller };
	uint32_t probe_count;

	if ((caller != PGO_NO_INDEX && !pgo_read_uleb32(c, "call site", &node.call_index)) ||
	    !pgo_read_uint(c, "GUID", 8, &node.guid) ||
	    !pgo_read_count(c, "probe count", MIN_PROBE_BYTES, &probe_count) ||
	    !pgo_read_count(c, "inlinee count", MIN_INLINEE_BYTES, &ret->inlinees_left))
		return false;
	if (tree->nodes.count + tree->probes.count + probe_count >= PGO_NO_INDEX)
		return pgo_fail(c->err, PGO_E_LIMIT, "too many probes");
	if (caller == PGO_NO_INDEX &&
	    !start_run(tree, (struct pgo_probe_run){ PGO_ORIGIN_FUNCTION, node.guid }, c->err))
		return false;
	ret->node = (uint32_t)tree->nodes.count;
	if (!pgo_vec_push(&tree->nodes, node))
		return pgo_fail_nomem(c->err);
	for (uint32_t i = 0; i < probe_count; i++)
		if (!read_probe(c, tree, ret->node))
			return false;
	return true;
}

static bool read_function(struct pgo_cursor *c, struct pgo_probe_tree *tree)
{
	struct open_node stack[PGO_MAX_PROBE_DEPTH + 1];

	if (!read_node(c, tree, PGO_NO_INDEX, &stack[0]))
		return false;
	for (size_t depth = 1; depth;) {
		struct open_node *top = &stack[depth - 1];

		if (!top->inlinees_left) {
			depth--;
			continue;
		}
		if (depth == PGO_LENGTH(stack))
			return pgo_fail_field(c->err, PGO_E_LIMIT, c->at, "inlinee",
					      "inlined more than %d deep", PGO_MAX_PROBE_DEPTH);
		top->inlinees_left--;
		if (!read_node(c, tree, top->node, &stack[depth++]))
			return false;
	}
	return true;
}

bool pgo_probe_tree_decode(struct pgo_cursor *c, struct pgo_probe_tree *tree)
{
	while (pgo_cursor_left(c)) {
		struct pgo_probe_tree before = *tree;

		if (!read_function(c, tree)) {
			tree->nodes.count = before.nodes.count;
			tree->probes.count = before.probes.count;
			tree->runs.count = before.runs.count;
			return false;
		}
	}
	return true;
}

void pgo_probe_tree_deinit(struct pgo_probe_tree *tree)
{
	pgo_vec_deinit(&tree->nodes);
	pgo_vec_deinit(&tree->probes);
	pgo_vec_deinit(&tree->runs);
}
