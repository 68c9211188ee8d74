/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/runaway.h"

#include "codec/record.h"
#include "producers/clang_guesses.h"
#include "rules/loop_nest.h"

enum {
	/* A function or loop is entered often, and a loop runs long, from these on. */
	OFTEN = 4096,
	LONG_LOOP = 256,
	/* A rare branch has at most the first chance, yet is taken at least the second number. */
	RARE_BRANCH = PGO_PROBABILITY_ONE / 1024,
	RARE_BRANCH_COUNT = 16,
	/* How far a block must outrun the profile's largest counter, or every entry count. */
	FAR_ABOVE = 16,
	/* LLVM scales a loop whose exits have probability 0 by 2^31, and an endless one by 4096. */
	CLOSED_LOOP = 1 << 29
};

/* Without a profile to compare with, a nest must claim at least this count. */
static const double implausible_count = 4e9;

/* What a loop's own blocks show; those of its inner loops are not among them. */
struct loop {
	double entries;
	double least_exit; /* the lowest probability above 0 among its exits, or 0 */
	double least_exit_count;
	double rare_count; /* the lowest among its rare branches, or 0 */
	double guessed_exit_count, guessed_branch_count; /* what takes such edges */
	bool has_real_exit, has_zero_exit, has_call;
};

/* The sum over the loops around the hottest block. */
struct signs {
	unsigned long_loops, guessed_loops;
	bool has_rare_branch, has_guessed_branch, has_miscounted_exit;
	/* Of a loop whose every exit has the probability 0. */
	bool has_closed_loop, closed_loop_calls;
	double closed_loop_entries;
};

static double count_of(const struct pgo_record *record, uint32_t block)
{
	return (double)record->entry_count.value * (double)record->blocks[block].frequency /
	       (double)record->blocks[0].frequency;
}

static uint32_t innermost_loop(const struct pgo_loop_nest *nest, uint32_t block)
{
	return nest->blocks[block].is_header ? block : nest->blocks[block].parent;
}

static void observe_exit(struct loop *loop, const struct pgo_block *target, uint32_t numerator,
			 double count)
{
	double probability = (double)numerator / PGO_PROBABILITY_ONE;
	/* LLVM gives the least probability above 0 to the way to a block that cannot return. */
	bool dead_end = !target->edge_count && !(target->flags & PGO_BLOCK_RETURN);

	if (numerator == PGO_GUESSED_EXIT || numerator == PGO_GUESSED_POINTER_EXIT)
		loop->guessed_exit_count += count;
	if (numerator <= dead_end) {
		loop->has_zero_exit = true;
		return;
	}
	if (!loop->has_real_exit || probability < loop->least_exit) {
		loop->least_exit = probability;
		loop->least_exit_count = count;
	}
	loop->has_real_exit = true;
}

static void observe_block(const struct pgo_graph *graph, const struct pgo_loop_nest *nest,
			  uint32_t from, struct loop *loops)
{
	const struct pgo_record *record = graph->record;
	const struct pgo_block *block = &record->blocks[from];
	uint32_t header = innermost_loop(nest, from);
	double unit = count_of(record, from) / PGO_PROBABILITY_ONE;

	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		uint32_t to = graph->targets.items[e], numerator = record->edges[e].probability;
		double count = unit * numerator;

		if (!pgo_loop_nest_leads_back(nest, from, to))
			loops[to].entries += count;
		if (header == PGO_NO_INDEX)
			continue;

		struct loop *loop = &loops[header];

		loop->has_call |= block->call_count != 0;
		if (numerator == PGO_GUESSED_INEQUALITY)
			loop->guessed_branch_count += count;
		if (numerator <= RARE_BRANCH && count >= RARE_BRANCH_COUNT &&
		    (loop->rare_count == 0 || count < loop->rare_count))
			loop->rare_count = count;
		if (to != header && nest->blocks[to].parent != header)
			observe_exit(loop, &record->blocks[to], numerator, count);
	}
}

/*
 * clang's front end miscounts a loop that "continue" repeats and "break" leaves. It gives a branch
 * that was never taken in N tries the probability 1/N, which betrays the true count: here, about
 * one round for each entry. A loop that is truly entered N times for N rounds has no other exit.
 */
static bool has_miscounted_exit(const struct loop *loop)
{
	double tries = loop->least_exit * loop->entries;

	return loop->entries >= OFTEN && tries > 0.8 && tries < 1.02 &&
	       loop->least_exit_count < 0.6 * loop->entries;
}

static void add_signs(struct signs *signs, const struct loop *loop, double count)
{
	double rounds = loop->entries > 0 ? count / loop->entries : 0;

	/* Code that never ran has guessed branches under any profile, but next to no flow. */
	signs->guessed_loops += loop->guessed_exit_count > loop->entries / 4;
	signs->has_guessed_branch |= loop->guessed_branch_count > count / 4;
	signs->has_miscounted_exit |= rounds >= PGO_RUNAWAY_ROUNDS && has_miscounted_exit(loop);
	if (rounds < LONG_LOOP)
		return;
	signs->long_loops++;
	/* A test for the first or the last round is rare too, but is taken once for each entry. */
	signs->has_rare_branch |= loop->rare_count > 0 && loop->rare_count < loop->entries / 4;
	if (rounds >= CLOSED_LOOP && loop->has_zero_exit && !loop->has_real_exit) {
		signs->has_closed_loop = true;
		signs->closed_loop_calls = loop->has_call;
		signs->closed_loop_entries = loop->entries;
	}
}

static bool find_signs(const struct pgo_graph *graph, uint32_t hottest, struct signs *ret)
{
	struct pgo_loop_nest nest;

	if (!pgo_loop_nest_init(&nest, graph))
		return false;

	struct loop *loops = calloc(graph->record->block_count, sizeof(*loops));
	bool ok = loops;

	if (ok) {
		for (uint32_t i = 0; i < nest.reached; i++)
			observe_block(graph, &nest, nest.order[i], loops);
		for (uint32_t header = innermost_loop(&nest, hottest); header != PGO_NO_INDEX;
		     header = nest.blocks[header].parent)
			add_signs(ret, &loops[header], count_of(graph->record, header));
		/* A computed goto ties all into one nest, where each header is taken for a loop. */
		if (nest.irreducible)
			ret->guessed_loops = 0;
	}
	free(loops);
	pgo_loop_nest_deinit(&nest);
	return ok;
}

/*
 * An exit's probability also rounds to 0 after billions of true rounds. But training enters such a
 * loop a whole, small number of times, and did not leave it through a call, by exit or longjmp.
 */
static bool may_truly_be_closed(const struct signs *signs, const struct pgo_count_limits *limits,
				double count, double most_entries)
{
	if (pgo_count_limits_hold(limits))
		return count / 2 <= (double)limits->max_count;
	return signs->closed_loop_entries > 0.9 && signs->closed_loop_entries < FAR_ABOVE &&
	       (!signs->closed_loop_calls || count <= most_entries * FAR_ABOVE);
}

static const char *explain(const struct signs *signs, const struct pgo_count_limits *limits,
			   double entries, double count, double most_entries)
{
	bool front_end = limits->kind == PGO_KIND_FRONT_END || limits->kind == PGO_KIND_UNKNOWN;
	double bound = pgo_count_limits_hold(limits) ? (double)limits->max_count * FAR_ABOVE
						     : implausible_count;

	if (signs->has_closed_loop && !may_truly_be_closed(signs, limits, count, most_entries))
		return "its loop seems to have no way out";
	if (signs->long_loops > 1 && signs->has_rare_branch && entries >= OFTEN && count > bound)
		return "nested loops multiply implausibly small chances to leave them";
	if (front_end && signs->has_miscounted_exit)
		return "the chance of one of its loop's exits shows about one round for each entry";
	/* As with code from system headers, which a front-end profile leaves out. */
	if (front_end && signs->guessed_loops > 1 && signs->has_guessed_branch)
		return "nested loops multiply the compiler's guesses, as they have no profile";
	return NULL;
}

bool pgo_runaway_find(const struct pgo_graph *graph, const struct pgo_count_limits *limits,
		      uint64_t most_entries, const char **ret)
{
	const struct pgo_record *record = graph->record;
	uint32_t hottest = pgo_record_hottest_block(record);
	struct signs signs = { 0 };

	*ret = NULL;
	if (!pgo_graph_is_closed(graph))
		return true;
	if (!find_signs(graph, hottest, &signs))
		return false;
	*ret = explain(&signs, limits, (double)record->entry_count.value, count_of(record, hottest),
		       (double)most_entries);
	return true;
}

bool pgo_runaway_is_possible(const struct pgo_graph *graph, bool *ret)
{
	static const struct pgo_count_limits strictest = { PGO_KIND_UNKNOWN, .max_count = 1 };
	const char *reason;
	bool ok = pgo_runaway_find(graph, &strictest, 0, &reason);

	*ret = reason;
	return ok;
}
