/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/placement.h"

#include "elf/object.h"

enum pgo_placement pgo_placement_of(const char *section)
{
	/* x86-64's large code model has its own family. */
	const char *family = pgo_section_name_is_in(section, ".ltext") ? ".ltext" : ".text";

	if (!pgo_section_name_is_in(section, family))
		return PGO_PLACED_ELSEWHERE;

	const char *rest = section + strlen(family);

	/* LLVM ends these with a dot, lest they be taken for the sections of such functions. */
	if (pgo_starts_with(rest, ".hot."))
		return PGO_PLACED_AS_HOT;
	if (pgo_starts_with(rest, ".unlikely."))
		return PGO_PLACED_AS_UNLIKELY;
	if (pgo_starts_with(rest, ".split.") || pgo_starts_with(rest, ".unknown.") ||
	    pgo_section_name_is_in(rest, ".startup") || pgo_section_name_is_in(rest, ".exit"))
		return PGO_PLACED_ELSEWHERE;
	return PGO_PLACED_PLAINLY;
}
