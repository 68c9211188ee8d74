/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/rust.h"
#include "rules/checker.h"
#include "rules/count_limits.h"
#include "rules/histogram.h"
#include "rules/loop_nest.h"
#include "rules/record_check.h"
#include "unit.h"

#define ONE PGO_PROBABILITY_ONE
#define UNIT ((uint64_t)1 << 40)

struct function {
	struct pgo_record record;
	struct pgo_range range;
	struct pgo_block blocks[5];
	struct pgo_edge edges[6];
	uint16_t machine;
};

/* A branch whose likelier arm loops on itself. The IDs are out of order, and one is large. */
static void make_sound(struct function *f)
{
	*f = (struct function){
		.record = { .name = "f",
			    .version = 5,
			    .features = PGO_FEATURE_FREQUENCIES | PGO_FEATURE_PROBABILITIES,
			    .ranges = &f->range,
			    .blocks = f->blocks,
			    .edges = f->edges,
			    .range_count = 1,
			    .block_count = 5,
			    .edge_count = 5 },
		.range = { .block_count = 5 },
		.blocks = { { 7, .first_edge = 0, .edge_count = 2, .frequency = 4 * UNIT },
			    { 1, .first_edge = 2, .edge_count = 1, .frequency = UNIT },
			    { 900000, .first_edge = 3, .edge_count = 2, .frequency = 6 * UNIT },
			    { 0, .flags = PGO_BLOCK_RETURN, .frequency = 4 * UNIT },
			    { 4 } },
		.edges = { { 1, ONE / 4 },
			   { 900000, ONE / 4 * 3 },
			   { 0, ONE },
			   { 900000, ONE / 2 },
			   { 0, ONE / 2 } },
		.machine = EM_X86_64,
	};
}

static struct pgo_inventory check(const struct function *f, unsigned times)
{
	struct pgo_object obj = { .target = { f->machine, 8 } };
	struct pgo_inventory inventory = { 0 };
	struct pgo_checker checker = { &obj, &inventory };

	while (times--)
		assert_true(pgo_record_check(&checker, &f->record));
	assert_true(pgo_checker_finish(&checker));
	return inventory;
}

static void assert_finding(const struct function *f, const char *tag, const char *words)
{
	struct pgo_inventory inventory = check(f, 1);

	assert_int_equal(inventory.findings.count, tag ? 1 : 0);
	for (size_t i = 0; tag && i < inventory.findings.count; i++) {
		assert_string_equal(inventory.findings.items[i].tag, tag);
		assert_string_equal(inventory.findings.items[i].function, "f");
		assert_non_null(strstr(inventory.findings.items[i].message, words));
	}
	pgo_inventory_deinit(&inventory);
}

#define AFTER(change, tag, words)               \
	do {                                    \
		struct function f;              \
                                                \
		make_sound(&f);                 \
		(void)(change);                 \
		assert_finding(&f, tag, words); \
	} while (0)

TEST(structural_faults_are_errors)
{
	const char *tag = "inconsistent-metadata";

	AFTER(0, NULL, NULL);
	AFTER(f.blocks[4].id = 1, tag, "two blocks have the ID 1");
	AFTER(f.blocks[4].id = 900000, tag, "two blocks have the ID 900000");
	AFTER(f.edges[2].id = 5, tag, "successor 5 that does not exist");
	AFTER(f.edges[2].id = 800000, tag, "successor 800000 that does not exist");
	AFTER(f.edges[2].probability = ONE + 1, tag, "above 100%");
	AFTER(f.blocks[0].offset = 4, tag, "starts 4 bytes into it");
	AFTER(f.edges[2].id = 7, tag, "back to the entry");
}

TEST(probability_sums_have_their_exemptions)
{
	const char *tag = "probability-sum";

	AFTER(f.edges[0].probability += 1026, NULL, NULL);
	AFTER(f.edges[0].probability -= 1026, NULL, NULL);
	AFTER(f.edges[0].probability += 1027, tag, "block 7 add up to 100.00005%");
	AFTER(f.edges[2].probability = 0, tag, "add up to 0%");
	AFTER((f.edges[0].probability += 1027, f.machine = EM_ARM), NULL, NULL);
	AFTER((f.edges[2].probability = 0, f.machine = EM_ARM), NULL, NULL);
	AFTER((f.edges[2].probability = 0, f.blocks[1].flags = PGO_BLOCK_RETURN), NULL, NULL);
	AFTER((f.edges[2].probability = 0, f.blocks[1].call_count = 1), NULL, NULL);
	AFTER((f.edges[2].probability = 0, f.blocks[1].call_count = 1, f.machine = EM_AARCH64), tag,
	      "block 1");
}

TEST(frequencies_must_follow_the_flow)
{
	const char *tag = "flow-imbalance";

	AFTER(f.blocks[3].frequency += 4 * UNIT / 300, NULL, NULL);
	AFTER(f.blocks[3].frequency += 4 * UNIT / 100, tag, "block 0 runs 1.01 times");
	AFTER(f.blocks[4].frequency = 1, tag, "cannot be reached");
	AFTER(f.blocks[1].frequency = 0, tag, "has no frequency");
	/* Blocks 1 and 900000 now lead to each other, and the entry to both. */
	AFTER((f.edges[2].id = 900000, f.edges[3].id = 1), NULL, NULL);
}

TEST(repeated_findings_are_counted)
{
	struct function f;

	make_sound(&f);
	f.edges[2].id = 5;

	struct pgo_inventory inventory = check(&f, PGO_MAX_FINDINGS_PER_TAG + 7);

	assert_int_equal(inventory.findings.count, PGO_MAX_FINDINGS_PER_TAG + 1);
	assert_non_null(strstr(inventory.findings.items[PGO_MAX_FINDINGS_PER_TAG].message,
			       "this finding: 7"));
	pgo_inventory_deinit(&inventory);
}

enum {
	NODES = 7
};

/* The textbook definition: drop self-loops, and merge any node that has one predecessor. */
static bool reduces_to_a_point(unsigned successors[NODES])
{
	unsigned alive = 1;

	for (unsigned pass = 0; pass < NODES; pass++)
		for (unsigned i = 0; i < NODES; i++)
			alive |= alive >> i & 1 ? successors[i] : 0;
	for (unsigned step = 0; step < NODES * NODES; step++) {
		unsigned node = step % NODES, count = 0, parent = 0;

		for (unsigned i = 0; i < NODES; i++) {
			if (i != node && (alive >> i & 1) && (successors[i] >> node & 1)) {
				count++;
				parent = i;
			}
		}
		if (node && count == 1 && (alive >> node & 1)) {
			successors[parent] |= successors[node];
			alive &= ~(1U << node);
		}
	}
	return alive == 1;
}

TEST(irreducibility_agrees_with_its_definition)
{
	struct pgo_graph graph = { 0 };
	unsigned irreducible_count = 0;

	for (uint64_t round = 0, seed = 1; round < 5000; round++) {
		struct pgo_block blocks[NODES];
		struct pgo_edge edges[NODES * NODES];
		struct pgo_record record = { .blocks = blocks,
					     .edges = edges,
					     .block_count = NODES };
		unsigned successors[NODES] = { 0 };
		struct pgo_loop_nest nest;

		for (uint32_t from = 0; from < NODES; from++) {
			blocks[from] = (struct pgo_block){ from, .first_edge = record.edge_count };
			for (uint32_t to = 1; to < NODES; to++) {
				if (random_below(&seed, 4))
					continue;
				successors[from] |= 1U << to;
				edges[record.edge_count++].id = to;
				blocks[from].edge_count++;
			}
		}
		assert_true(pgo_graph_build(&graph, &record));
		assert_true(pgo_loop_nest_init(&nest, &graph));
		assert_int_equal(nest.irreducible, !reduces_to_a_point(successors));
		irreducible_count += nest.irreducible;
		pgo_loop_nest_deinit(&nest);
	}
	assert_in_range(irreducible_count, 500, 4500);
	pgo_graph_deinit(&graph);
}

TEST(the_summary_takes_whole_groups)
{
	struct pgo_histogram histogram = { 0 };
	struct pgo_summary summary;

	assert_true(pgo_histogram_summarize(&histogram, &summary));
	assert_false(summary.hot_threshold.known);
	assert_true(
		pgo_histogram_add(&histogram, 1000000, 9) && pgo_histogram_add(&histogram, 0, 5) &&
		pgo_histogram_add(&histogram, 99999, 10) && pgo_histogram_add(&histogram, 1, 10));
	assert_true(pgo_histogram_summarize(&histogram, &summary));
	assert_int_equal(summary.total, 10000000);
	assert_int_equal(summary.counts, 34);
	assert_int_equal(summary.cutoffs[0].counts, 9);
	assert_int_equal(summary.hot_threshold.value, 99999);
	assert_int_equal(summary.cold_threshold.value, 99999);
	assert_true(pgo_histogram_add(&histogram, UINT64_MAX, 2));
	assert_true(pgo_histogram_summarize(&histogram, &summary));
	assert_int_equal(summary.total, UINT64_MAX);
	pgo_histogram_deinit(&histogram);
}

TEST(rusts_library_is_known_in_both_manglings)
{
	static const char *const library[] = {
		"_RNvNtCsgEmfK2I1SDS_4core9panicking5panic",
		"_RNvCs1a_7___rustc17rust_begin_unwind",
		"_ZN3std2io5stdio6_print17h0123456789abcdefE",
		"_ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE",
		"rust_eh_personality",
	};
	static const char *const others[] = {
		"_RNvCs1a_5cores4main",
		"_RNvC3app4main",
		"_ZN3app4main17h0123456789abcdefE",
		"_ZN4core4initEv",
		"_ZN12_$LT$app..T$GT$1f17h0123456789abcdefE",
		"rust_proof",
	};

	for (size_t i = 0; i < PGO_LENGTH(library); i++)
		assert_true(pgo_rust_is_library_symbol(library[i]));
	for (size_t i = 0; i < PGO_LENGTH(others); i++)
		assert_false(pgo_rust_is_library_symbol(others[i]));
}

TEST(the_kind_of_a_mixture_does_not_depend_on_its_order)
{
	static const enum pgo_profile_kind kinds[] = { PGO_KIND_NONE,	PGO_KIND_GCOV,
						       PGO_KIND_SAMPLE, PGO_KIND_IR,
						       PGO_KIND_CS_IR,	PGO_KIND_FRONT_END };

	for (size_t first = 0; first < PGO_LENGTH(kinds); first++) {
		for (size_t second = 1; second < PGO_LENGTH(kinds); second++) {
			struct pgo_count_limits limits = { 0 };

			pgo_count_limits_add(&limits,
					     &(struct pgo_unit){ .profile.kind = kinds[first] });
			pgo_count_limits_add(&limits,
					     &(struct pgo_unit){ .profile.kind = kinds[second] });
			assert_int_equal(limits.kind, kinds[PGO_MAX(first, second)]);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(structural_faults_are_errors),
		cmocka_unit_test(probability_sums_have_their_exemptions),
		cmocka_unit_test(frequencies_must_follow_the_flow),
		cmocka_unit_test(repeated_findings_are_counted),
		cmocka_unit_test(irreducibility_agrees_with_its_definition),
		cmocka_unit_test(the_summary_takes_whole_groups),
		cmocka_unit_test(rusts_library_is_known_in_both_manglings),
		cmocka_unit_test(the_kind_of_a_mixture_does_not_depend_on_its_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
