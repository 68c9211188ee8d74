/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The map of lld or mold. */
#include "fuzz.h"
#include "launcher/linker_map.h"

static void check_within(struct map_text text, const uint8_t *data, size_t size)
{
	if (!text.length || text.start < (const char *)data ||
	    text.start + text.length > (const char *)data + size)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct linker_map map = linker_map_over((struct pgo_bytes){ data, size });
	struct map_entry entry;

	while (linker_map_next(&map, &entry)) {
		check_within(entry.file, data, size);
		if (entry.section.length)
			check_within(entry.section, data, size);
		if (entry.output_section.length)
			check_within(entry.output_section, data, size);
	}
	return 0;
}
