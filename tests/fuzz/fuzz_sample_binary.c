/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Binary sample profiles, read in place so that the sanitizer sees the end of the input. */
#include "sample_uses.h"
#include "samples/sample_formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct sample_profile profile;
	struct pgo_error err;

	sample_profile_init(&profile);
	if (sample_binary_read(&profile, (struct pgo_bytes){ data, size }, &profile.traits, &err))
		use_profile(&profile);
	sample_profile_deinit(&profile);
	return 0;
}
