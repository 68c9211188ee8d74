/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Limits on the metrics. */
#include <math.h>

#include "accuracy/gates.h"
#include "unit.h"

struct scores {
	double of[METRIC_COUNT];
};

static struct scores all_at(double value)
{
	struct scores scores;

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		scores.of[metric] = value;
	return scores;
}

static struct scores with(struct scores scores, enum metric metric, double value)
{
	scores.of[metric] = value;
	return scores;
}

static bool passes(struct gate request, struct scores now, struct scores baseline)
{
	gate_list requests = { &request, 1 };
	gate_list gates = gates_apply(&requests, now.of, baseline.of);
	bool passed = gates_passed(&gates);

	assert_true(gates.count);
	pgo_vec_deinit(&gates);
	return passed;
}

TEST(a_limit_is_inclusive_and_allows_for_rounding)
{
	struct gate least = { GATE_MIN, METRIC_BLOCK_OVERLAP, 0.8 };
	struct gate most = { GATE_MAX, METRIC_PROBABILITY_ERROR, 0.8 };

	assert_true(passes(least, all_at(0.8 - 1e-10), all_at(NAN)));
	assert_false(passes(least, all_at(0.7999), all_at(NAN)));
	assert_true(passes(most, all_at(0.8 + 1e-10), all_at(NAN)));
	assert_false(passes(most, all_at(0.8001), all_at(NAN)));
}

TEST(an_undefined_metric_never_passes)
{
	struct gate drop = { GATE_MAX_DROP, METRIC_HIT_RATE, 1 };

	assert_false(passes((struct gate){ GATE_MIN, METRIC_HIT_RATE, 0 }, all_at(NAN), all_at(1)));
	assert_false(passes((struct gate){ GATE_MAX, METRIC_HIT_RATE, 1 }, all_at(NAN), all_at(1)));
	assert_false(passes(drop, all_at(NAN), all_at(1)));
	assert_false(passes(drop, all_at(1), all_at(NAN)));
}

TEST(a_drop_is_a_move_in_the_worse_direction)
{
	struct gate any = { GATE_MAX_DROP, METRIC_COUNT, 0.1 };
	struct scores half = all_at(0.5);

	assert_true(passes(any, with(half, METRIC_EDGE_OVERLAP, 0.4), half));
	assert_false(passes(any, with(half, METRIC_EDGE_OVERLAP, 0.3), half));
	assert_true(passes(any, with(half, METRIC_EDGE_OVERLAP, 0.9), half));
	assert_false(passes(any, with(half, METRIC_PROBABILITY_ERROR, 0.7), half));
	assert_true(passes(any, with(half, METRIC_PROBABILITY_ERROR, 0.1), half));
	assert_true(passes(any, with(half, METRIC_HIT_RATE_LIMIT, 0), half));
}

TEST(a_gate_on_every_metric_skips_what_the_baseline_lacks_except_block_overlap)
{
	struct gate any = { GATE_MAX_DROP, METRIC_COUNT, 0.1 };
	struct scores sampled = with(all_at(0.5), METRIC_ESTIMATE_NEVER_RAN, NAN);
	struct scores unprofiled = with(all_at(0.5), METRIC_BLOCK_OVERLAP, NAN);

	assert_true(passes(any, sampled, sampled));
	assert_false(passes(any, sampled, all_at(0.5)));
	assert_false(passes(any, unprofiled, unprofiled));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_limit_is_inclusive_and_allows_for_rounding),
		cmocka_unit_test(an_undefined_metric_never_passes),
		cmocka_unit_test(a_drop_is_a_move_in_the_worse_direction),
		cmocka_unit_test(
			a_gate_on_every_metric_skips_what_the_baseline_lacks_except_block_overlap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
