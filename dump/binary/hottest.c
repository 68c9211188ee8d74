/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/hottest.h"

#include <math.h>

#include "support/memory.h"

static int hottest_first(const void *left, const void *right)
{
	const struct pgo_function *a = *(const struct pgo_function *const *)left;
	const struct pgo_function *b = *(const struct pgo_function *const *)right;

	if (a->total_count.value != b->total_count.value)
		return PGO_COMPARE(b->total_count.value, a->total_count.value);
	if (a->entry_count.value != b->entry_count.value)
		return PGO_COMPARE(b->entry_count.value, a->entry_count.value);
	return PGO_COMPARE(a, b);
}

static function_list rank(const struct binary *binary, bool suspect)
{
	function_list ran = { 0 };

	for (size_t i = 0; i < binary->selected.count; i++) {
		const struct pgo_function *function = binary_function(binary, i);

		if (function->profile == PGO_PROFILE_RAN && pgo_function_is_live(function) &&
		    pgo_function_is_suspect(function) == suspect)
			vec_push(&ran, function);
	}
	pgo_vec_sort(&ran, hottest_first);
	return ran;
}

function_list hottest_functions(const struct binary *binary)
{
	return rank(binary, false);
}

function_list hottest_suspects(const struct binary *binary)
{
	return rank(binary, true);
}

double hottest_share(const struct pgo_inventory *inventory, const struct pgo_function *function)
{
	if (!function->total_count.known || !pgo_function_is_live(function) ||
	    pgo_function_is_suspect(function) || !inventory->summary.total)
		return NAN;
	return (double)function->total_count.value / (double)inventory->summary.total;
}
