/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/record_check.h"

bool pgo_record_check(struct pgo_checker *checker, const struct pgo_record *record)
{
	if (!record->block_count)
		return true;
	if (!pgo_graph_build(&checker->graph, record) ||
	    !pgo_vec_reserve(&checker->flows, record->block_count))
		return false;
	memset(checker->flows.items, 0, record->block_count * sizeof(*checker->flows.items));
	if (pgo_checker_check_structure(checker))
		pgo_checker_check_numbers(checker);
	return !checker->failed;
}
