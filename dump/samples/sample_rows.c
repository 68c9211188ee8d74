/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_rows.h"

#include "samples/sample_counts.h"
#include "support/memory.h"

struct lister {
	const struct sample_tree *tree;
	const struct context_filter *filter;
	uint64_t *inclusive, *entries; /* by node */
	bool *selected;		       /* by name */
	struct context_order order;    /* heavier siblings first */
	struct context_rows rows;
};

bool *sample_select_names(const struct sample_profile *profile, const struct selection *selection)
{
	bool *selected = memory_array(profile->names.list.count, sizeof(*selected));

	for (uint32_t i = 0; i < profile->names.list.count; i++)
		selected[i] = selection_fits_name(selection, pgo_names_text(&profile->names, i));
	return selected;
}

static struct lister begin_list(const struct sample_profile *profile,
				const struct context_filter *filter)
{
	const struct sample_tree *tree = &profile->tree;
	struct lister lister = { tree, filter, sample_inclusive_counts(tree),
				 sample_entry_counts(tree),
				 sample_select_names(profile, &filter->functions) };

	context_order_init(&lister.order, &tree->trie, &profile->names, lister.inclusive);
	vec_reserve(&lister.rows.list, tree->records.count);
	lister.rows.total = lister.inclusive[CONTEXT_ROOT];
	return lister;
}

static struct context_rows end_list(struct lister *lister)
{
	free(lister->inclusive);
	free(lister->entries);
	free(lister->selected);
	context_order_deinit(&lister->order);
	return lister->rows;
}

/* What is below a pruned context is pruned too, being deeper and no heavier. */
static bool is_pruned(const struct lister *lister, uint32_t node)
{
	const struct context_filter *filter = lister->filter;

	return (filter->max_depth &&
		sample_tree_node(lister->tree, node)->depth > filter->max_depth) ||
	       (double)lister->inclusive[node] / (double)PGO_MAX(lister->rows.total, 1) <
		       filter->min_share;
}

static bool is_selected(const struct lister *lister, uint32_t node)
{
	return lister->selected[sample_tree_node(lister->tree, node)->frame.name];
}

static void add_row(struct lister *lister, uint32_t node, uint32_t parent)
{
	struct context_row row = {
		.node = node,
		.parent = parent,
		.self = sample_self_count(lister->tree, node),
		.inclusive = lister->inclusive[node],
		.entries = { lister->entries[node],
			     sample_tree_record(lister->tree, node) != NULL },
		.selected = is_selected(lister, node) ||
			    (parent != PGO_NO_INDEX && lister->rows.list.items[parent].selected),
	};

	vec_push(&lister->rows.list, row);
}

struct context_rows sample_tree_rows(const struct sample_profile *profile,
				     const struct context_filter *filter)
{
	struct lister lister = begin_list(profile, filter);
	uint32_t *row_of = memory_array(profile->tree.trie.nodes.count, sizeof(*row_of));

	row_of[CONTEXT_ROOT] = PGO_NO_INDEX;
	FOR_EACH_CONTEXT (walk, &lister.order, CONTEXT_ROOT, WALK_DOWN) {
		uint32_t parent = row_of[sample_tree_node(lister.tree, walk.node)->parent];

		if (!is_pruned(&lister, walk.node)) {
			row_of[walk.node] = (uint32_t)lister.rows.list.count;
			add_row(&lister, walk.node, parent);
			continue;
		}
		row_of[walk.node] = PGO_NO_INDEX;
		lister.rows.pruned++;
		if (parent != PGO_NO_INDEX) {
			uint64_t *pruned = &lister.rows.list.items[parent].pruned;

			*pruned = pgo_add_sat(*pruned, lister.inclusive[walk.node]);
		}
	}
	free(row_of);
	return end_list(&lister);
}

static int heaviest_first(const void *left, const void *right, void *order)
{
	const struct context_row *a = left, *b = right;

	if (a->inclusive != b->inclusive)
		return PGO_COMPARE(b->inclusive, a->inclusive);
	return context_order_compare(order, a->node, b->node);
}

struct context_rows sample_function_rows(const struct sample_profile *profile,
					 const struct context_filter *filter)
{
	struct lister lister = begin_list(profile, filter);

	FOR_EACH_CONTEXT (walk, &lister.order, CONTEXT_ROOT, WALK_DOWN) {
		if (!is_selected(&lister, walk.node))
			continue;
		if (is_pruned(&lister, walk.node))
			lister.rows.pruned++;
		else
			add_row(&lister, walk.node, PGO_NO_INDEX);
	}
	if (lister.rows.list.count)
		qsort_r(lister.rows.list.items, lister.rows.list.count, sizeof(struct context_row),
			heaviest_first, &lister.order);
	return end_list(&lister);
}
