/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Callgrind's output, read and then scored. */
#include "trace_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_trace(data, size, trace_callgrind_read);
}
