/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <stdio.h>

#include "rules/glob.h"
#include "rules/glob_index.h"
#include "unit.h"

enum {
	GLOBS = 300,
	LONGEST = 7
};

static void random_text(uint64_t *seed, const char *alphabet, char text[LONGEST + 1])
{
	size_t length = 1 + random_below(seed, LONGEST);

	for (size_t i = 0; i < length; i++)
		text[i] = alphabet[random_below(seed, strlen(alphabet))];
	text[length] = '\0';
}

TEST(every_glob_that_fits_is_found_once_and_in_order)
{
	struct pgo_glob_index index = { 0 };
	char globs[GLOBS][LONGEST + 1], name[LONGEST + 1];
	uint64_t seed = 1;
	size_t fitting = 0;

	for (size_t i = 0; i < GLOBS; i++) {
		random_text(&seed, "aabb**?/.[]!\\()", globs[i]);
		assert_true(pgo_glob_index_add(&index, globs[i]));
	}
	for (size_t round = 0; round < 1000; round++) {
		size_t next = 0;

		random_text(&seed, "aaabbb/.[]*()", name);
		pgo_glob_index_search(&index, (const char *const[]){ NULL, name }, 2);
		for (size_t i = 0; i < GLOBS; i++) {
			bool found = next < index.found.count && index.found.items[next] == i;
			bool fits = pgo_glob_fits_name(globs[i], name) ||
				    pgo_glob_fits_path(globs[i], name) ||
				    pgo_glob_fits_input(globs[i], name);

			if (fits && !found)
				fail_msg("'%s' fits '%s'", globs[i], name);
			next += found;
			fitting += fits;
		}
		assert_int_equal(next, index.found.count);
	}
	assert_true(fitting > 1000);
	pgo_glob_index_deinit(&index);
}

TEST(globs_that_share_most_of_their_text_are_told_apart)
{
	static const char *const shapes[] = {
		"usr/lib/plugins/*x%04u", "*%04u*/libplugin.so",
		"_ZN7a_very_long_namespace_name_that_all_share%04uEv"
	};

	for (size_t shape = 0; shape < PGO_LENGTH(shapes); shape++) {
		struct pgo_glob_index index = { 0 };
		const char *number = strchr(shapes[shape], '%');
		char glob[100];

		for (unsigned i = 0; i < 5000; i++) {
			snprintf(glob, sizeof(glob), "%.*s%04u%s", (int)(number - shapes[shape]),
				 shapes[shape], i, number + strlen("%04u"));
			assert_true(pgo_glob_index_add(&index, glob));
		}
		pgo_glob_index_search(&index, (const char *const[]){ glob }, 1);
		assert_in_range(index.found.count, 1, 2);
		pgo_glob_index_deinit(&index);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_glob_that_fits_is_found_once_and_in_order),
		cmocka_unit_test(globs_that_share_most_of_their_text_are_told_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
