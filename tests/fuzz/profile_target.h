/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the targets for .profdata and .gcda files share. */
#ifndef PGOMETA_FUZZ_PROFILE_TARGET_H
#define PGOMETA_FUZZ_PROFILE_TARGET_H

#include "fuzz.h"
#include "profiles/profile_print.h"

static inline void print_profile(struct pgo_bytes file)
{
	struct doc doc = { .out = discarded_output(),
			   .format = file.size % 2 ? FORMAT_TEXT : FORMAT_JSON };
	struct profile_contents profile;
	struct pgo_error err;

	if (!profile_contents_init(&profile, file, &err))
		return;
	doc_begin(&doc);
	profile_print_summary(&doc, &profile);
	profile_print_heaviest(&doc, &profile, SIZE_MAX);
	doc_end(&doc);
	profile_contents_deinit(&profile);
}

#endif
