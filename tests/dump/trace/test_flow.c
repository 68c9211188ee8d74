/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Solving for unknown counts by conservation of flow. */
#include "support/memory.h"
#include "trace/flow.h"
#include "unit.h"

enum {
	MAX_BLOCKS = 24,
	RANDOM_GRAPHS = 300,
	WALKS = 50
};

static const uint64_t no_exits[MAX_BLOCKS];

/* One function of `count` blocks. Add the edges in the order of their sources. */
static struct cfg make_graph(uint32_t count)
{
	struct cfg graph = { 0 };

	vec_push(&graph.functions, (struct cfg_function){ .block_count = count });
	for (uint32_t i = 0; i < count; i++) {
		vec_push(&graph.blocks, (struct cfg_block){ .address = i, .size = 1, .id = i });
		vec_push(&graph.by_address, i);
	}
	return graph;
}

static void add_edge(struct cfg *graph, uint32_t source, uint32_t target)
{
	struct cfg_block *block = &graph->blocks.items[source];

	if (!block->edge_count++)
		block->first_edge = (uint32_t)graph->edges.count;
	vec_push(&graph->edges,
		 (struct cfg_edge){ .source = source, .target = target, .listed = target });
}

/* Its edges are 0 to 1, 0 to 2, 1 to 3 and 2 to 3. */
static struct cfg make_diamond(void)
{
	struct cfg graph = make_graph(4);

	add_edge(&graph, 0, 1);
	add_edge(&graph, 0, 2);
	add_edge(&graph, 1, 3);
	add_edge(&graph, 2, 3);
	return graph;
}

static void assert_count(struct pgo_count count, uint64_t expected)
{
	assert_true(count.known);
	assert_int_equal(count.value, expected);
}

TEST(one_arm_and_the_entry_give_the_whole_diamond)
{
	struct cfg graph = make_diamond();
	struct flow flow;

	flow_init(&flow, &graph);
	flow.entries[0] = pgo_known(10);
	flow.edges[0] = pgo_known(3);
	flow_solve(&flow, &graph, no_exits);
	assert_count(flow.blocks[0], 10);
	assert_count(flow.blocks[1], 3);
	assert_count(flow.blocks[2], 7);
	assert_count(flow.blocks[3], 10);
	assert_count(flow_out_of(&flow, &graph.blocks.items[0]), 10);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

TEST(what_does_not_follow_stays_unknown)
{
	struct cfg graph = make_diamond();
	struct flow flow;

	flow_init(&flow, &graph);
	flow.entries[0] = pgo_known(10);
	flow_solve(&flow, &graph, no_exits);
	assert_count(flow.blocks[0], 10);
	assert_false(flow.blocks[1].known || flow.blocks[2].known || flow.edges[0].known);
	assert_false(flow_out_of(&flow, &graph.blocks.items[0]).known);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

TEST(a_conditional_tail_call_takes_its_share)
{
	struct cfg graph = make_diamond();
	struct flow flow;

	flow_init(&flow, &graph);
	flow.entries[0] = pgo_known(10);
	flow.edges[0] = pgo_known(3);
	flow_solve(&flow, &graph, (const uint64_t[MAX_BLOCKS]){ 5 });
	assert_count(flow.blocks[2], 2);
	assert_count(flow.blocks[3], 5);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

TEST(an_edge_carries_no_more_than_its_target_received)
{
	struct cfg graph = make_diamond();
	struct flow flow;

	flow_init(&flow, &graph);
	/* A call in block 1 did not return one time in four. */
	flow.blocks[1] = pgo_known(4);
	flow.blocks[3] = pgo_known(3);
	flow_solve(&flow, &graph, no_exits);
	assert_count(flow.edges[2], 3);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

TEST(contradictory_counts_never_wrap_around)
{
	struct cfg graph = make_diamond();
	struct flow flow;

	flow_init(&flow, &graph);
	flow.entries[0] = pgo_known(2);
	flow.edges[0] = pgo_known(5);
	flow_solve(&flow, &graph, no_exits);
	assert_count(flow.edges[1], 0);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

TEST(an_empty_block_is_counted_from_the_edge_through_it)
{
	struct cfg graph = make_graph(3);

	graph.blocks.items[1].size = 0;
	graph.blocks.items[1].flags = PGO_BLOCK_FALLS_THROUGH;
	add_edge(&graph, 0, 2);
	graph.edges.items[0].listed = 1;

	struct flow flow;

	flow_init(&flow, &graph);
	flow.edges[0] = pgo_known(6);
	flow_count_empty_blocks(&flow, &graph);
	assert_count(flow.blocks[1], 6);
	flow_deinit(&flow);
	cfg_deinit(&graph);
}

/* Every block but the last falls through, and may also jump to any block but the entry. */
static struct cfg make_random_graph(uint64_t *seed)
{
	uint32_t count = 2 + (uint32_t)random_below(seed, MAX_BLOCKS - 1);
	struct cfg graph = make_graph(count);

	for (uint32_t i = 0; i + 1 < count; i++) {
		uint32_t target = (uint32_t)random_below(seed, count);

		add_edge(&graph, i, i + 1);
		if (target && target != i + 1)
			add_edge(&graph, i, target);
	}
	return graph;
}

static void walk(const struct cfg *graph, struct flow *counts, uint64_t *seed)
{
	count_add(&counts->entries[0], 1);
	for (uint32_t at = 0;;) {
		const struct cfg_block *block = &graph->blocks.items[at];

		count_add(&counts->blocks[at], 1);
		if (!block->edge_count)
			return;

		uint32_t edge =
			block->first_edge + (block->edge_count > 1 && !random_below(seed, 8));

		count_add(&counts->edges[edge], 1);
		at = graph->edges.items[edge].target;
	}
}

/* A tracer sees jumps only, and the edges that fall through are a spanning tree. */
TEST(entries_and_jumps_give_every_count_of_a_random_run)
{
	for (uint64_t round = 0; round < RANDOM_GRAPHS; round++) {
		uint64_t seed = round;
		struct cfg graph = make_random_graph(&seed);
		struct flow walked, solved;

		flow_init(&walked, &graph);
		flow_init(&solved, &graph);
		for (int i = 0; i < WALKS; i++)
			walk(&graph, &walked, &seed);
		solved.entries[0] = walked.entries[0];
		for (size_t i = 0; i < graph.edges.count; i++)
			if (graph.edges.items[i].target != graph.edges.items[i].source + 1)
				solved.edges[i] = pgo_known(walked.edges[i].value);
		flow_solve(&solved, &graph, no_exits);
		for (size_t i = 0; i < graph.blocks.count; i++)
			assert_count(solved.blocks[i], walked.blocks[i].value);
		for (size_t i = 0; i < graph.edges.count; i++)
			assert_count(solved.edges[i], walked.edges[i].value);
		flow_deinit(&walked);
		flow_deinit(&solved);
		cfg_deinit(&graph);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_arm_and_the_entry_give_the_whole_diamond),
		cmocka_unit_test(what_does_not_follow_stays_unknown),
		cmocka_unit_test(a_conditional_tail_call_takes_its_share),
		cmocka_unit_test(an_edge_carries_no_more_than_its_target_received),
		cmocka_unit_test(contradictory_counts_never_wrap_around),
		cmocka_unit_test(an_empty_block_is_counted_from_the_edge_through_it),
		cmocka_unit_test(entries_and_jumps_give_every_count_of_a_random_run),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
