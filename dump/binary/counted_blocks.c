/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/counted_blocks.h"

void counted_blocks_visit(struct binary *binary, const struct source_map *map, block_visitor *visit,
			  void *user)
{
	for (size_t i = 0; i < binary->selected.count; i++) {
		const struct pgo_function *function = binary_function(binary, i);
		const struct pgo_record *record = function->flags & PGO_FUNCTION_DEAD
							  ? NULL
							  : binary_record(binary, function);

		for (uint32_t b = 0; record && b < record->block_count; b++) {
			const struct pgo_block *block = &record->blocks[b];

			visit(user, block,
			      source_address(map, record->ranges[block->range].section,
					     pgo_block_address(record, block)),
			      pgo_function_block_count(function, record, block),
			      function->count_quality);
		}
	}
}
