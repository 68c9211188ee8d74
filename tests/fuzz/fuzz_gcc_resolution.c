/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The resolution file of GCC's LTO plugin. */
#include "fuzz.h"
#include "plugin/gcc_resolution.h"

/* Every path must be a piece of the input. */
static void check_source(void *context, const struct merge_source *source)
{
	const struct pgo_bytes *text = context;

	if (!memmem(text->data, text->size, source->path, strlen(source->path)))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_bytes text = { data, size };

	if (!gcc_resolution_parse(text, check_source, &text))
		abort();
	return 0;
}
