/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A .gcda file, read and printed. */
#include "profile_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	print_profile((struct pgo_bytes){ data, size });
	return 0;
}
