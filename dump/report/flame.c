/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/flame.h"

#include "support/memory.h"

struct flame flame_lay_out(const struct sample_profile *profile)
{
	struct context_filter filter = { .max_depth = MAX_FLAME_LEVELS,
					 .min_share = LEAST_FLAME_SHARE };
	struct flame flame = { sample_tree_rows(profile, &filter) };
	/* By depth, where the next frame goes. Rows are in preorder. */
	uint64_t next[MAX_FLAME_LEVELS + 2] = { 0 };

	flame.starts = memory_array(flame.rows.list.count, sizeof(*flame.starts));
	for (size_t i = 0; i < flame.rows.list.count; i++) {
		const struct context_row *row = &flame.rows.list.items[i];
		uint32_t depth = sample_tree_node(&profile->tree, row->node)->depth;

		flame.starts[i] = next[depth + 1] = next[depth];
		next[depth] = pgo_add_sat(next[depth], row->inclusive);
		flame.levels = PGO_MAX(flame.levels, depth);
	}
	return flame;
}

void flame_deinit(struct flame *flame)
{
	pgo_vec_deinit(&flame->rows.list);
	free(flame->starts);
}
