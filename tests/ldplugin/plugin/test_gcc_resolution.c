/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names that GCC's resolution file can hold. It quotes none of them. */
#include <inttypes.h>

#include "plugin/gcc_resolution.h"
#include "unit.h"

static void print_source(void *out, const struct merge_source *source)
{
	pgo_out_printf(out, "%s|%" PRIx64 "\n", source->path, source->offset);
}

TEST(only_an_offset_at_the_end_marks_a_member)
{
	static const char text[] = "4\n"
				   "a b.o 1\n"
				   "190 c4 PREVAILING_DEF main\n"
				   "a@b/liba.a@0x9c 0\n"
				   "a@b.o 0\n"
				   "cut\n"
				   "a@0x1.o 0";
	struct pgo_bytes copy = exact_copy(text, strlen(text));
	struct capture capture;

	assert_true(gcc_resolution_parse(copy, print_source, capture_begin(&capture)));
	assert_captured(&capture, "a b.o|0\na@b/liba.a|9c\na@b.o|0\na@0x1.o|0\n");
	free_copy(copy);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_an_offset_at_the_end_marks_a_member),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
