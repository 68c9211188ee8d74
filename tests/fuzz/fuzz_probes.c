/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bytes of .pseudo_probe, which also serve as those of .pseudo_probe_desc. */
#include "codec/probes.h"
#include "fuzz.h"

/* What the code that places and prints probes relies on. */
static bool is_sound(const struct pgo_probe_tree *tree)
{
	size_t probes = 0;

	for (size_t i = 0; i < tree->nodes.count; i++)
		if (tree->nodes.items[i].caller != PGO_NO_INDEX && tree->nodes.items[i].caller >= i)
			return false;
	for (size_t i = 0; i < tree->probes.count; i++)
		if (tree->probes.items[i].node >= tree->nodes.count)
			return false;
	for (size_t i = 0; i < tree->runs.count; probes += tree->runs.items[i++].probe_count)
		if (tree->runs.items[i].first_probe != probes)
			return false;
	return probes == tree->probes.count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct pgo_cursor c = pgo_cursor_over((struct pgo_bytes){ data, size }, size % 2, &err);
	struct pgo_probe_descriptor descriptor;
	struct pgo_probe_tree tree = { 0 };

	pgo_probe_tree_decode(&c, &tree);
	if (!is_sound(&tree))
		abort();
	pgo_probe_tree_deinit(&tree);
	for (c.at = 0; pgo_probe_descriptor_decode(&c, &descriptor);)
		pgo_out_bytes(discarded_output(), (const char *)descriptor.name.data,
			      descriptor.name.size);
	return 0;
}
