/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Matching the functions and branches of two builds. */
#include <math.h>

#include "accuracy/build_diff_compare.h"
#include "support/memory.h"
#include "unit.h"

static const double tolerance = 1e-9;

struct builds {
	struct scorecard old, new;
	struct build_diff diff;
};

static struct builds make_builds(void)
{
	struct builds builds;

	scorecard_init(&builds.old, "old");
	scorecard_init(&builds.new, "new");
	return builds;
}

static void compare(struct builds *builds)
{
	builds->diff = build_diff_compare(&builds->old, &builds->new);
}

static void release(struct builds *builds)
{
	build_diff_deinit(&builds->diff);
	scorecard_deinit(&builds->old);
	scorecard_deinit(&builds->new);
}

static void add_function(struct scorecard *card, const char *name, const char *file, uint64_t count,
			 enum card_heat heat, enum pgo_profile profile)
{
	scorecard_add_function(card, (struct card_function){ .name = name,
							     .file = file,
							     .entry_count = count,
							     .max_count = count,
							     .heat = heat,
							     .profile = profile,
							     .actual = NAN });
}

static void add_hot(struct scorecard *card, const char *name, const char *file, uint64_t count)
{
	add_function(card, name, file, count, CARD_HOT, PGO_PROFILE_RAN);
}

static const struct function_change *only(const struct build_diff *diff, enum change_kind kind)
{
	assert_int_equal(diff->functions[kind].count, 1);
	return diff->functions[kind].items;
}

static size_t count_changes(const struct build_diff *diff)
{
	size_t count = 0;

	for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		count += diff->functions[kind].count;
	return count;
}

TEST(suffixes_and_directories_do_not_hide_a_function)
{
	struct builds b = make_builds();

	add_hot(&b.old, "thin.llvm.123", "/a/x.c", 5);
	add_hot(&b.new, "thin.llvm.456", "/b/x.c", 5);
	add_hot(&b.old, "unique.__uniq.1", NULL, 5);
	add_hot(&b.new, "unique.__uniq.2", "y.c", 5);
	add_hot(&b.old, "full.7", "z.c", 5);
	add_hot(&b.new, "full", "z.c", 5);
	compare(&b);
	assert_int_equal(count_changes(&b.diff), 0);
	release(&b);
}

TEST(static_functions_of_one_name_are_told_apart_by_file)
{
	struct builds b = make_builds();

	add_hot(&b.old, "helper", "a.c", 9);
	add_hot(&b.old, "helper", "b.c", 7);
	add_function(&b.new, "helper", "b.c", 0, CARD_COLD, PGO_PROFILE_NONE);
	add_hot(&b.new, "helper", "a.c", 9);
	compare(&b);
	assert_string_equal(only(&b.diff, CHANGE_LOST_PROFILE)->old->file, "b.c");
	assert_int_equal(b.diff.hot_functions_lost, 1);
	assert_int_equal(count_changes(&b.diff), 1);
	release(&b);
}

TEST(a_count_of_0_that_the_profile_confirms_is_no_loss)
{
	struct builds b = make_builds();

	add_hot(&b.old, "inlined", NULL, 9);
	add_function(&b.new, "inlined", NULL, 0, CARD_COLD, PGO_PROFILE_COLD);
	compare(&b);
	assert_string_equal(only(&b.diff, CHANGE_TURNED_COLD)->new->name, "inlined");
	assert_int_equal(b.diff.hot_functions_lost, 0);
	release(&b);
}

TEST(each_change_has_its_list_with_the_heaviest_first)
{
	struct builds b = make_builds();

	add_hot(&b.old, "light", NULL, 2);
	add_hot(&b.old, "heavy", NULL, 200);
	add_hot(&b.new, "fresh", NULL, 1);
	add_function(&b.old, "rising", NULL, 1, CARD_WARM, PGO_PROFILE_RAN);
	add_hot(&b.new, "rising", NULL, 50);
	add_function(&b.old, "trained", NULL, 0, CARD_COLD, PGO_PROFILE_NONE);
	add_function(&b.new, "trained", NULL, 1, CARD_WARM, PGO_PROFILE_RAN);
	compare(&b);
	assert_int_equal(b.diff.functions[CHANGE_REMOVED].count, 2);
	assert_string_equal(b.diff.functions[CHANGE_REMOVED].items->old->name, "heavy");
	assert_string_equal(only(&b.diff, CHANGE_ADDED)->new->name, "fresh");
	assert_string_equal(only(&b.diff, CHANGE_TURNED_HOT)->new->name, "rising");
	assert_string_equal(only(&b.diff, CHANGE_GAINED_PROFILE)->new->name, "trained");
	assert_true(isnan(b.diff.workload_overlap));
	release(&b);
}

/* A branch 3 lines into `function`, which starts at line `start` and was inlined into `caller`. */
static void add_branch(struct scorecard *card, const char *function, uint32_t start,
		       const char *caller, double executions, double misplaced)
{
	struct source_frame frames[] = {
		{ .function = function, .decl_line = start, .position = { "a.c", start + 3 } },
		{ .function = caller, .decl_line = 1, .position = { "a.c", 2 } },
	};

	card->branch_executions = (card->scored ? card->branch_executions : 0) + executions;
	card->scored = true;
	scorecard_add_branch(card, caller, &(source_stack){ frames, PGO_LENGTH(frames) },
			     executions, misplaced);
}

TEST(branches_match_by_stack_and_then_by_position_wherever_the_function_moved)
{
	struct builds b = make_builds();

	add_branch(&b.old, "moved", 10, "main", 50, 0);
	add_branch(&b.new, "moved", 90, "main", 50, 20);
	add_branch(&b.old, "helper", 20, "one", 30, 10);
	add_branch(&b.new, "helper", 20, "other", 50, 0);
	add_branch(&b.old, "deleted", 30, "main", 20, 20);
	compare(&b);
	assert_int_equal(b.diff.branches.count, 2);

	const struct branch_change *changes = b.diff.branches.items;

	assert_string_equal(changes[0].example->position, "a.c:93");
	assert_int_equal(changes[0].matched_by, BY_STACK);
	assert_float_equal(changes[0].new_error, 0.2, tolerance);
	assert_int_equal(changes[1].matched_by, BY_POSITION);
	assert_float_equal(changes[1].old_error, 0.1, tolerance);
	assert_float_equal(b.diff.old_unmatched, 0.2, tolerance);
	assert_float_equal(b.diff.new_unmatched, 0, tolerance);
	assert_float_equal(b.diff.workload_overlap, 0.8, tolerance);
	release(&b);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(suffixes_and_directories_do_not_hide_a_function),
		cmocka_unit_test(static_functions_of_one_name_are_told_apart_by_file),
		cmocka_unit_test(a_count_of_0_that_the_profile_confirms_is_no_loss),
		cmocka_unit_test(each_change_has_its_list_with_the_heaviest_first),
		cmocka_unit_test(
			branches_match_by_stack_and_then_by_position_wherever_the_function_moved),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
