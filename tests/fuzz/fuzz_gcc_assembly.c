/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's annotated assembly, for each target. */
#include "compile/gcc_rewrite.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct gcc_text text = gcc_text_over((struct pgo_bytes){ data, size });
	struct pgo_unit unit = { .flags = PGO_UNIT_LTO, .profile.kind = PGO_KIND_GCOV };
	struct pgo_error err;

	gcc_shows_profile(text);
	gcc_rewrite(text, gcc_target_named("x86_64-linux-gnu"), &unit, discarded_output(), &err);
	gcc_rewrite(text, gcc_target_named("aarch64-linux-gnu"), &unit, discarded_output(), &err);
	return 0;
}
