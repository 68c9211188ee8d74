/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sample profiles in LLVM's text format. */
#include "sample_uses.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct sample_profile profile;
	struct pgo_error err;
	struct lines file;

	sample_profile_init(&profile);
	lines_open_memory(&file, (struct pgo_bytes){ data, size });
	if (sample_profile_read(&profile, &file, &err))
		use_profile(&profile);
	lines_deinit(&file);
	sample_profile_deinit(&profile);
	return 0;
}
