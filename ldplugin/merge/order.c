/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tells identical functions apart by their neighbours. The GNU linkers lay out an output section
 * in the order of the inputs. Going up through its functions and always taking the earliest
 * candidate that keeps this order, then down and taking the latest, brackets the true one: where
 * the two agree, no other fits. If no choice keeps the order, something reordered the section, and
 * nothing is concluded.
 */
#include "merge/candidates.h"

struct step {
	uint64_t address;
	uint32_t section, function;
	const struct merge_candidate *earliest;
};

static int by_address(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	return a->address != b->address ? PGO_COMPARE(a->address, b->address)
					: PGO_COMPARE(a->function, b->function);
}

static size_t count_before(struct merge_span span, const struct merge_candidate *bound)
{
	return pgo_lower_bound(span.first, span.count, sizeof(*span.first), bound,
			       merge_compare_order);
}

static bool walk_up(struct step *steps, size_t count, const struct merge_span *spans)
{
	struct merge_candidate bound = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct merge_span span = spans[steps[i].function];
		size_t skipped = count_before(span, &bound);

		if (skipped == span.count)
			return false;
		steps[i].earliest = span.first + skipped;
		bound = *steps[i].earliest;
		bound.order[1]++;
	}
	return true;
}

/* As walk_up found a way, there is always a candidate below the bound. */
static void walk_down(const struct step *steps, size_t count, struct merge_span *spans)
{
	struct merge_candidate bound = { .order = { UINT64_MAX } };

	for (size_t i = count; i-- > 0;) {
		struct merge_span *span = &spans[steps[i].function];
		const struct merge_candidate *latest =
			span->first + count_before(*span, &bound) - 1;

		bound = *latest;
		if (latest == steps[i].earliest)
			*span = (struct merge_span){ latest, 1 };
	}
}

bool merge_narrow_by_order(const struct merge_output *output, struct merge_span *spans)
{
	struct step *steps = calloc(output->records.count + 1, sizeof(*steps));
	size_t count = 0;

	if (!steps)
		return false;
	for (uint32_t i = 0; i < output->records.count; i++) {
		const struct pgo_function *function = &output->inventory->functions.items[i];

		if (spans[i].count && function->size && pgo_function_is_live(function))
			steps[count++] = (struct step){ function->address,
							output->records.items[i].section, i };
	}
	pgo_sort(steps, count, sizeof(*steps), by_address);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && steps[end].section == steps[first].section)
			end++;
		if (walk_up(steps + first, end - first, spans))
			walk_down(steps + first, end - first, spans);
	}
	free(steps);
	return true;
}
