/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Matches the branches of two builds by inline stack, and what is left by position alone. */
#include <math.h>

#include "accuracy/build_diff_parts.h"
#include "base/map.h"
#include "support/memory.h"

enum {
	OLD,
	NEW,
	SIDES
};

/* The branches with one key. The sums are shares of their build's branch executions. */
struct group {
	const struct card_branch *example;
	double executions[SIDES], misplaced[SIDES];
};

struct grouping {
	enum branch_key key;
	struct pgo_map numbers;
	PGO_VEC(struct group) groups;
};

static bool is_matched(const struct group *group)
{
	return group->executions[OLD] > 0 && group->executions[NEW] > 0;
}

static struct group *group_of(struct grouping *grouping, const struct card_branch *branch)
{
	const uint64_t *number = must_have(pgo_map_insert(
		&grouping->numbers, branch->keys[grouping->key], 0, grouping->groups.count));

	if (*number == grouping->groups.count)
		vec_push(&grouping->groups, (struct group){ branch });
	return &grouping->groups.items[*number];
}

/* Leaves out the branches that `earlier`, if not NULL, has matched. */
static struct grouping group_branches(const struct build_diff *diff, enum branch_key key,
				      struct grouping *earlier)
{
	struct grouping grouping = { key };

	/* The new build comes first, so that its line numbers are the ones shown. */
	for (int side = NEW; side >= OLD; side--) {
		const struct scorecard *card = side == OLD ? diff->old : diff->new;

		for (size_t i = 0; i < card->branches.count; i++) {
			const struct card_branch *branch = &card->branches.items[i];

			if (!branch->position || (earlier && is_matched(group_of(earlier, branch))))
				continue;

			struct group *group = group_of(&grouping, branch);

			group->executions[side] += branch->executions / card->branch_executions;
			group->misplaced[side] += branch->misplaced / card->branch_executions;
		}
	}
	return grouping;
}

static void free_grouping(struct grouping *grouping)
{
	pgo_map_deinit(&grouping->numbers);
	pgo_vec_deinit(&grouping->groups);
}

static void take_matches(struct build_diff *diff, const struct grouping *grouping)
{
	for (size_t i = 0; i < grouping->groups.count; i++) {
		const struct group *group = &grouping->groups.items[i];

		if (!is_matched(group))
			continue;
		diff->old_unmatched -= group->executions[OLD];
		diff->new_unmatched -= group->executions[NEW];
		if (fabs(group->misplaced[NEW] - group->misplaced[OLD]) >= NOTABLE_CHANGE)
			vec_push(&diff->branches,
				 (struct branch_change){ group->example, grouping->key,
							 group->misplaced[OLD],
							 group->misplaced[NEW] });
	}
}

static double workload_overlap(const struct build_diff *diff)
{
	struct grouping grouping = group_branches(diff, BY_POSITION, NULL);
	double common = 0, placed[SIDES] = { 0 };

	for (size_t i = 0; i < grouping.groups.count; i++) {
		const double *executions = grouping.groups.items[i].executions;

		common += fmin(executions[OLD], executions[NEW]);
		placed[OLD] += executions[OLD];
		placed[NEW] += executions[NEW];
	}
	free_grouping(&grouping);
	return common / fmin(placed[OLD], placed[NEW]);
}

static int by_change(const void *left, const void *right)
{
	const struct branch_change *x = left, *y = right;
	double a = fabs(x->new_error - x->old_error), b = fabs(y->new_error - y->old_error);

	return a != b ? PGO_COMPARE(b, a) : PGO_COMPARE(x->example, y->example);
}

static double without_rounding(double share)
{
	const double rounding_error = 1e-9; /* of sums of reals that a report stored in 12 digits */

	return share < rounding_error ? 0 : share;
}

void build_diff_branches(struct build_diff *diff)
{
	struct grouping stacks = group_branches(diff, BY_STACK, NULL);
	struct grouping positions = group_branches(diff, BY_POSITION, &stacks);

	diff->old_unmatched = diff->new_unmatched = 1;
	take_matches(diff, &stacks);
	take_matches(diff, &positions);
	diff->old_unmatched = without_rounding(diff->old_unmatched);
	diff->new_unmatched = without_rounding(diff->new_unmatched);
	diff->workload_overlap = workload_overlap(diff);
	pgo_vec_sort(&diff->branches, by_change);
	free_grouping(&stacks);
	free_grouping(&positions);
}
