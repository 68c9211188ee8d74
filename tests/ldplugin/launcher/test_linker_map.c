/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lines of a map that real links seldom give; the other tests read real maps. */
#include <inttypes.h>

#include "launcher/linker_map.h"
#include "unit.h"

static const char *const maps[][2] = {
	{ "  VMA  LMA Size Align Out     In      Symbol\n"
	  " 1000 1000   2a    16 .text\n"
	  " 1000 1000   2a    16         a:b.o:(.text)\n"
	  " 1000 1000   2a    16         . = ALIGN(16)\n"
	  " 1000 1000   2a    16         _end = .\n"
	  " 1000 1000   2g    16         wrong.o:(.text)\n"
	  " 1000 1000    0     1                 f:(int)\n",
	  ".text .text 1000 2a a:b.o\n" },
	{ "    VMA Size Align Out     In      Symbol\n"
	  " 0x1000   42    16 .text\n"
	  " 0x1000   42    16         a.o:(.text)\n"
	  " 0x1000 18446744073709551616 1         wrong.o:(.text)\n",
	  ".text .text 1000 2a a.o\n" },
};

TEST(only_input_sections_are_read)
{
	for (size_t i = 0; i < PGO_LENGTH(maps); i++) {
		struct pgo_bytes text = exact_copy(maps[i][0], strlen(maps[i][0]));
		struct linker_map map = linker_map_over(text);
		struct capture capture;
		struct pgo_out *out = capture_begin(&capture);
		struct map_entry e;

		while (linker_map_next(&map, &e))
			pgo_out_printf(out, "%.*s %.*s %" PRIx64 " %" PRIx64 " %.*s\n",
				       (int)e.output_section.length, e.output_section.start,
				       (int)e.section.length, e.section.start, e.address, e.size,
				       (int)e.file.length, e.file.start);
		assert_captured(&capture, maps[i][1]);
		free_copy(text);
	}
}

TEST(a_map_that_is_cut_short_names_only_its_own_bytes)
{
	for (size_t i = 0; i < PGO_LENGTH(maps); i++) {
		for (size_t size = 0; size < strlen(maps[i][0]); size++) {
			struct pgo_bytes text = exact_copy(maps[i][0], size);
			struct linker_map map = linker_map_over(text);
			struct map_entry e;

			while (linker_map_next(&map, &e))
				assert_in_range(e.file.start + e.file.length, text.data + 1,
						text.data + size);
			free_copy(text);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_input_sections_are_read),
		cmocka_unit_test(a_map_that_is_cut_short_names_only_its_own_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
