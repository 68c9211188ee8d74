/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/context_trie.h"
#include "unit.h"

/* Adds a context of one-letter names, such as "a1b2c" for [a:1 @ b:2 @ c]. */
static uint32_t add(struct context_trie *trie, struct pgo_names *names, const char *context)
{
	struct context_frame frame = { 0 };
	uint32_t node = CONTEXT_ROOT;

	for (const char *at = context;; at += 2) {
		frame.name = pgo_names_add(names, at, 1);
		node = context_trie_add(trie, node, frame);
		if (!at[1])
			return node;
		frame.call.offset = (uint32_t)(at[1] - '0');
	}
}

static void assert_walk(const struct context_trie *trie, const struct pgo_names *names,
			uint32_t start, enum context_route route, const char *expected)
{
	struct context_order order;
	char seen[16] = "", *end = seen;

	context_order_init(&order, trie, names, NULL);
	FOR_EACH_CONTEXT (walk, &order, start, route)
		*end++ = *pgo_names_text(names, trie->nodes.items[walk.node].frame.name);
	assert_string_equal(seen, expected);
	context_order_deinit(&order);
}

static void walks_do_not_depend_on_the_order_of_arrival(void **state)
{
	static const char *const contexts[] = { "z", "a2b", "a1d1e", "a1c" };

	(void)state;
	for (size_t first = 0; first < PGO_LENGTH(contexts); first++) {
		struct pgo_names names = { 0 };
		struct context_trie trie;

		context_trie_init(&trie);
		for (size_t i = 0; i < PGO_LENGTH(contexts); i++) {
			uint32_t node =
				add(&trie, &names, contexts[(first + i) % PGO_LENGTH(contexts)]);

			trie.nodes.items[node].value = 0;
		}
		add(&trie, &names, "a3x"); /* it leads to no value */
		assert_walk(&trie, &names, CONTEXT_ROOT, WALK_DOWN, "acdebz");
		assert_walk(&trie, &names, CONTEXT_ROOT, WALK_UP, "zbedca");
		assert_walk(&trie, &names, add(&trie, &names, "a"), WALK_CHILDREN, "cdb");
		assert_walk(&trie, &names, add(&trie, &names, "a1d"), WALK_DOWN, "de");
		context_trie_deinit(&trie);
		pgo_names_deinit(&names);
	}
}

static void the_end_of_a_path_is_a_context_of_its_own(void **state)
{
	struct pgo_names names = { 0 };
	context_path path = { 0 };
	struct context_trie trie;

	(void)state;
	context_trie_init(&trie);
	context_trie_path(&trie, add(&trie, &names, "a1b2c"), 2, &path);
	assert_int_equal(context_trie_find(&trie, CONTEXT_ROOT, path.items[0]), PGO_NO_INDEX);
	assert_int_equal(context_trie_add_path(&trie, &path), add(&trie, &names, "b2c"));
	pgo_vec_deinit(&path);
	context_trie_deinit(&trie);
	pgo_names_deinit(&names);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(walks_do_not_depend_on_the_order_of_arrival),
		cmocka_unit_test(the_end_of_a_path_is_a_context_of_its_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
