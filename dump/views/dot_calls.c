/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/names.h"
#include "binary/hot_part.h"
#include "binary/hottest.h"
#include "support/intern.h"
#include "support/memory.h"
#include "views/dot.h"

struct printer {
	struct doc *doc;
	const struct pgo_inventory *inventory;
	struct pgo_names names;
	struct pgo_map nodes; /* by name and function, as static functions can share a name */
};

static void print_node(const struct printer *p, size_t node, const char *name,
		       const struct pgo_function *function)
{
	struct pgo_out *out = p->doc->out;

	pgo_out_printf(out, "\tn%zu [label=\"", node);
	dot_symbol(p->doc, name);
	if (pgo_function_is_suspect(function))
		pgo_out_text(out, "\\nsuspect counts");
	else if (function && function->total_count.value)
		pgo_out_printf(out, "\\n%s of block executions",
			       SHOW_SHARE(hottest_share(p->inventory, function)));
	pgo_out_char(out, '"');
	dot_node_style(out, function ? heat_of(&p->inventory->summary,
					       heat_trusted_count(function, function->max_count))
				     : HEAT_UNKNOWN);
	pgo_out_text(out, "]\n");
}

/* Declares the node when it is first needed. */
static size_t node_for(struct printer *p, const char *name, uint32_t function)
{
	uint32_t word = name ? intern(&p->names, name) : PGO_NO_INDEX;
	size_t fresh = p->nodes.count;
	const uint64_t *node = must_have(pgo_map_insert(&p->nodes, word, function, fresh));

	if (*node == fresh)
		print_node(p, fresh, name, pgo_inventory_function(p->inventory, function));
	return (size_t)*node;
}

static struct pgo_count trusted_weight(const struct pgo_inventory *inventory,
				       const struct pgo_call *call)
{
	return heat_trusted_count(pgo_inventory_function(inventory, call->caller_function),
				  pgo_known(call->weight));
}

static void print_call(struct printer *p, const struct pgo_call *call, uint64_t heaviest)
{
	size_t caller = node_for(p, call->caller, call->caller_function);
	size_t callee = node_for(p, call->callee, call->callee_function);
	struct pgo_count weight = trusted_weight(p->inventory, call);

	pgo_out_printf(p->doc->out, "\tn%zu -> n%zu [label=\" %s\"", caller, callee,
		       SHOW_CELL(cell_doubted(pgo_known(call->weight), !weight.known)));
	dot_edge_style(p->doc->out, heat_of(&p->inventory->summary, weight),
		       (double)weight.value / (double)PGO_MAX(heaviest, 1));
	pgo_out_text(p->doc->out, "]\n");
}

void dot_print_calls(struct doc *doc, const struct binary *binary, struct pgo_count top)
{
	const struct pgo_inventory *inventory = binary->inventory;
	struct printer p = { doc, inventory };
	weighted_list calls = { 0 };

	for (size_t i = 0; i < inventory->calls.count; i++)
		if (binary_selects_call(binary, &inventory->calls.items[i]))
			vec_push(
				&calls,
				(struct weighted){
					trusted_weight(inventory, &inventory->calls.items[i]).value,
					i });

	size_t all = calls.count;
	double share = hot_part_keep(&calls, top);

	dot_begin(doc->out, binary);
	pgo_out_text(doc->out, "\trankdir=LR\n");
	if (!all)
		pgo_out_text(doc->out,
			     "\tlabel=\"No calls are known: objects have them, and a link "
			     "through pgometa keeps them\"\n");
	else if (calls.count < all)
		pgo_out_printf(doc->out, "\tlabel=\"%s of %s edges, %s of the calls\"\n",
			       SHOW_NUMBER(calls.count), SHOW_NUMBER(all), SHOW_SHARE(share));
	for (size_t i = 0; i < calls.count; i++)
		print_call(&p, &inventory->calls.items[calls.items[i].index],
			   calls.items[0].weight);
	pgo_out_text(doc->out, "}\n");
	pgo_vec_deinit(&calls);
	pgo_names_deinit(&p.names);
	pgo_map_deinit(&p.nodes);
}
