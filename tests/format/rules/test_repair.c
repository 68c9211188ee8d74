/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The repair of frequencies, and the signs of a runaway, on graphs that are written by hand. */
#include <elf.h>
#include <math.h>

#include "codec/record.h"
#include "rules/repair.h"
#include "rules/runaway.h"
#include "unit.h"

#define ONE PGO_PROBABILITY_ONE

enum {
	MAX_BLOCKS = 10
};

struct function {
	struct pgo_record record;
	struct pgo_block blocks[MAX_BLOCKS];
	struct pgo_edge edges[MAX_BLOCKS * MAX_BLOCKS];
};

static void begin(struct function *f, uint64_t entries)
{
	*f = (struct function){ .record = { .version = 5,
					    .entry_count = pgo_known(entries),
					    .blocks = f->blocks,
					    .edges = f->edges } };
}

static void add_block(struct function *f)
{
	f->blocks[f->record.block_count] =
		(struct pgo_block){ f->record.block_count, .flags = PGO_BLOCK_RETURN,
				    .first_edge = f->record.edge_count, .frequency = 1 };
	f->record.block_count++;
}

static void add_edge(struct function *f, uint32_t to, uint32_t probability)
{
	f->edges[f->record.edge_count++] = (struct pgo_edge){ to, probability };
	f->blocks[f->record.block_count - 1].edge_count++;
}

/* Adds a block that goes to `rare` once in `period` times, and otherwise to `usual`. */
static void add_branch(struct function *f, uint32_t usual, uint32_t rare, uint32_t period)
{
	uint32_t probability = period ? ONE / period : 0;

	add_block(f);
	add_edge(f, usual, ONE - probability);
	add_edge(f, rare, probability);
}

static double per_entry(const struct function *f, uint32_t block)
{
	return (double)f->blocks[block].frequency / (double)f->blocks[0].frequency;
}

/* Most of these graphs have loops with several ways in. */
TEST(repaired_frequencies_balance_in_any_graph)
{
	uint64_t seed = 17;

	for (unsigned round = 0; round < 2000; round++) {
		double inflow[MAX_BLOCKS] = { 1 };
		struct function f;

		begin(&f, 1);
		for (uint32_t from = 0; from < MAX_BLOCKS; from++) {
			add_block(&f);
			for (uint32_t to = 1; to < MAX_BLOCKS; to++)
				if (to == from + 1 || !random_below(&seed, 4))
					add_edge(&f, to, ONE / 100 * (1 + random_below(&seed, 10)));
		}
		assert_true(pgo_repair_is_needed(&f.record, EM_X86_64));
		assert_true(pgo_repair_solve(&f.record, f.blocks));
		for (uint32_t from = 0; from < MAX_BLOCKS; from++) {
			const struct pgo_edge *edges = &f.edges[f.blocks[from].first_edge];

			for (uint32_t e = 0; e < f.blocks[from].edge_count; e++)
				inflow[edges[e].id] +=
					per_entry(&f, from) * edges[e].probability / ONE;
		}
		for (uint32_t i = 0; i < MAX_BLOCKS; i++)
			assert_true(fabs(inflow[i] - per_entry(&f, i)) < 1e-9);
	}
}

TEST(only_a_way_out_of_the_function_is_repaired)
{
	struct function f;

	begin(&f, 1);
	add_block(&f);
	add_edge(&f, 1, ONE / 2);
	add_block(&f);
	assert_true(pgo_repair_is_needed(&f.record, EM_AARCH64));
	assert_false(pgo_repair_is_needed(&f.record, EM_ARM));
	f.blocks[0].flags = 0;
	assert_false(pgo_repair_is_needed(&f.record, EM_AARCH64));

	f.edges[0].id = 7;
	assert_true(pgo_repair_solve(&f.record, f.blocks));
	assert_int_equal(f.blocks[0].frequency, 1);
}

static bool runs_away(struct function *f, struct pgo_count_limits limits)
{
	struct pgo_graph graph = { 0 };
	const char *reason;

	assert_true(pgo_repair_solve(&f->record, f->blocks));
	assert_true(pgo_graph_build(&graph, &f->record));
	assert_true(pgo_runaway_find(&graph, &limits, f->record.entry_count.value, &reason));
	pgo_graph_deinit(&graph);
	return reason;
}

/* Two loops of 2,000 rounds. The outer has a side branch, taken once in `period` rounds. */
static void make_nest(struct function *f, uint64_t entries, uint32_t period)
{
	begin(f, entries);
	add_branch(f, 1, 5, 0);
	add_branch(f, 3, 2, period);
	add_branch(f, 3, 5, 0);
	add_branch(f, 3, 4, 2000);
	add_branch(f, 1, 5, 2000);
	add_block(f);
}

TEST(a_nest_is_never_suspect_for_its_ratio_alone)
{
	const struct pgo_count_limits none = { 0 };
	struct function f;

	make_nest(&f, 10000, 80000);
	assert_true(runs_away(&f, none));
	assert_true(runs_away(&f, (struct pgo_count_limits){ PGO_KIND_IR, 1000000000 }));
	assert_false(runs_away(&f, (struct pgo_count_limits){ PGO_KIND_IR, 40000000000 }));
	make_nest(&f, 10000, 0);
	assert_false(runs_away(&f, none));
	make_nest(&f, 10000, 2000);
	assert_false(runs_away(&f, none));
	make_nest(&f, 2000, 80000);
	assert_false(runs_away(&f, none));
}

static void make_closed_loop(struct function *f, uint64_t entries)
{
	begin(f, entries);
	add_branch(f, 1, 2, 0);
	add_branch(f, 1, 2, 0);
	add_block(f);
}

TEST(a_loop_without_a_way_out_may_truly_have_run_for_billions_of_rounds)
{
	const struct pgo_count_limits none = { 0 };
	struct function f;

	make_closed_loop(&f, 1);
	assert_false(runs_away(&f, none));
	assert_false(runs_away(&f, (struct pgo_count_limits){ PGO_KIND_IR, 5000000000 }));
	assert_true(runs_away(&f, (struct pgo_count_limits){ PGO_KIND_IR, 5000000 }));
	f.blocks[1].call_count = 1;
	assert_true(runs_away(&f, none));
	make_closed_loop(&f, 1000);
	assert_true(runs_away(&f, none));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(repaired_frequencies_balance_in_any_graph),
		cmocka_unit_test(only_a_way_out_of_the_function_is_repaired),
		cmocka_unit_test(a_nest_is_never_suspect_for_its_ratio_alone),
		cmocka_unit_test(
			a_loop_without_a_way_out_may_truly_have_run_for_billions_of_rounds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
