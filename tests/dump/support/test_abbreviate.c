/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Shortening long names. */
#include "support/abbreviate.h"
#include "unit.h"

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"

enum {
	HASH_BYTES = 7,
	RANDOM_NAMES = 5000,
	RANDOM_PIECES = 60,
	LEAST_LIMIT = 20
};

static void assert_abbreviated(const char *name, size_t limit, const char *expected)
{
	char *shorter = abbreviate(name, limit);

	assert_true(strlen(shorter) <= limit);
	shorter[strlen(shorter) - HASH_BYTES] = '\0';
	assert_string_equal(shorter, expected);
	free(shorter);
}

TEST(namespaces_go_first_and_then_the_innermost_arguments)
{
	static const char name[] = "std::vector<" STRING " >::push_back(" STRING " const&)";

	assert_null(abbreviate(name, strlen(name)));
	assert_abbreviated(
		name, 170,
		"std::vector<basic_string<char, char_traits<char>, allocator<char>>>::"
		"push_back(basic_string<char, char_traits<char>, allocator<char>> const&)");
	assert_abbreviated(name, 80,
			   "std::vector<basic_string<...>>::push_back(basic_string<...> const&)");
	assert_abbreviated(name, 40, "std::vector<...>::push_back(...)");
	assert_abbreviated(name, 26, "...::push_back(...)");
}

TEST(operators_are_not_brackets)
{
	assert_abbreviated("Box<" STRING " >::operator<<(int)", 60,
			   "Box<basic_string<...>>::operator<<(int)");
	assert_abbreviated("(anonymous namespace)::Box<" STRING " >::operator->()", 60,
			   "Box<basic_string<...>>::operator->()");
	assert_abbreviated("Box<" STRING ", ((1)<(2))>::operator()()", 60,
			   "Box<basic_string<...>, (...)>::operator()()");
}

TEST(instances_that_shorten_alike_still_differ)
{
	char *one = abbreviate("Box<Pair<" STRING ", int> >::get()", 40);
	char *other = abbreviate("Box<Pair<" STRING ", long> >::get()", 40);

	assert_memory_equal(one, other, strlen(one) - HASH_BYTES);
	assert_string_not_equal(one, other);
	free(one);
	free(other);
}

TEST(any_text_comes_within_the_limit)
{
	static const char *const pieces[] = { "<",	  ">",	  "(", ")",	  "::",
					      "operator", "name", " ", "\xc3\xa9" };

	for (uint64_t round = 0; round < RANDOM_NAMES; round++) {
		uint64_t seed = round;
		size_t limit = LEAST_LIMIT + random_below(&seed, LEAST_LIMIT);
		char name[RANDOM_PIECES * sizeof("operator")], *end = name;

		for (int i = 0; i < RANDOM_PIECES; i++)
			end = stpcpy(end, pieces[random_below(&seed, PGO_LENGTH(pieces))]);

		char *shorter = abbreviate(name, limit);

		assert_true(strlen(shorter) <= limit);
		for (const char *at = shorter; *at; at++)
			assert_int_equal(at[0] == '\xc3', at[1] == '\xa9');
		free(shorter);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(namespaces_go_first_and_then_the_innermost_arguments),
		cmocka_unit_test(operators_are_not_brackets),
		cmocka_unit_test(instances_that_shorten_alike_still_differ),
		cmocka_unit_test(any_text_comes_within_the_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
