/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An indexed profile, looked up by name and printed. */
#include "profile/profdata.h"
#include "profile_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_bytes bytes = { data, size };
	struct pgo_profdata profile;
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	struct pgo_profdata_match match;
	struct pgo_error err;

	if (!pgo_profdata_init(&profile, bytes, &err))
		return 0;
	while (pgo_profdata_next_entry(&profile, &iterator, &entry, &err) == PGO_STEP_ITEM)
		if (pgo_profdata_match(&profile, (const char *)entry.name.data, entry.name.size, 0,
				       &match, &err) &&
		    match.max_count > match.weight)
			abort();
	pgo_profdata_deinit(&profile);
	print_profile(bytes);
	return 0;
}
