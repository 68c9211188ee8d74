/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/function_ranking.h"

#include <math.h>

#include "binary/hottest.h"
#include "support/memory.h"

/* A smaller loss is not worth a picture. */
static const double visible_loss = 0.0005;

static double largest_share(const struct ranked_function *ranked)
{
	return fmax(0, fmax(ranked->share, ranked->true_share));
}

static int by_interest(const void *left, const void *right)
{
	const struct ranked_function *a = left, *b = right;
	bool a_lacks = a->function->profile == PGO_PROFILE_NONE;
	bool b_lacks = b->function->profile == PGO_PROFILE_NONE;
	double a_share = largest_share(a), b_share = largest_share(b);

	if (a_share != b_share)
		return PGO_COMPARE(b_share, a_share);
	if (a_lacks != b_lacks)
		return b_lacks - a_lacks;
	if (a->function->size != b->function->size)
		return PGO_COMPARE(b->function->size, a->function->size);
	return PGO_COMPARE(a->function, b->function);
}

function_ranking function_ranking_all(const struct report_data *report)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	function_ranking all = { 0 };

	vec_reserve(&all, inventory->functions.count);
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (!pgo_function_is_live(function))
			continue;

		const struct function_score *score =
			observed_heat_score(report->accuracy, function);

		vec_push(&all, (struct ranked_function){
				       function, score, hottest_share(inventory, function),
				       score ? score->actual / report->accuracy->actual : NAN });
	}
	pgo_vec_sort(&all, by_interest);
	return all;
}

/* The `limit` items with the greatest measure above 0, by insertion: the limit is small. */
static function_ranking take_greatest(const function_ranking *all, size_t limit,
				      double (*measure)(const struct ranked_function *))
{
	function_ranking top = { 0 };

	vec_reserve(&top, limit + 1);
	for (size_t i = 0; i < all->count; i++) {
		double value = measure(&all->items[i]);
		size_t at = top.count;

		if (!(value > 0))
			continue;
		for (; at && measure(&top.items[at - 1]) < value; at--)
			top.items[at] = top.items[at - 1];
		top.items[at] = all->items[i];
		top.count = PGO_MIN(top.count + 1, limit);
	}
	return top;
}

static double estimated_share(const struct ranked_function *ranked)
{
	return ranked->share;
}

static double true_share(const struct ranked_function *ranked)
{
	return ranked->true_share;
}

function_ranking function_ranking_hottest(const function_ranking *all, bool by_trace, size_t limit)
{
	return take_greatest(all, limit, by_trace ? true_share : estimated_share);
}

function_ranking function_ranking_worst(const function_ranking *all,
					const struct accuracy *accuracy, size_t limit)
{
	function_ranking worst = { 0 };

	for (size_t i = 0; accuracy && i < accuracy->worst_functions.count && i < limit; i++) {
		const struct function_score *score =
			&accuracy->functions[accuracy->worst_functions.items[i]];
		size_t at = 0;

		while (at < all->count && all->items[at].score != score)
			at++;
		if (at < all->count && score->loss >= visible_loss)
			vec_push(&worst, all->items[at]);
	}
	return worst;
}
