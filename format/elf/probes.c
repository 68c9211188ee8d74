/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/probes.h"

#include "elf/probe_places.h"

static bool open_section(struct pgo_object *obj, uint32_t index, struct pgo_cursor *ret,
			 struct pgo_error *err)
{
	struct pgo_bytes bytes;

	if (!pgo_section_data(obj, index, &bytes, err))
		return false;
	*ret = pgo_cursor_over(bytes, obj->target.big_endian, err);
	return true;
}

bool pgo_probe_descriptors_read(struct pgo_object *obj, pgo_probe_descriptors *descriptors,
				struct pgo_error *err)
{
	for (uint32_t i = 1; i < obj->section_count; i++) {
		struct pgo_probe_descriptor descriptor;
		struct pgo_cursor c;

		if (!pgo_same_text(obj->sections[i].name, PGO_PROBE_DESCRIPTOR_SECTION))
			continue;
		if (!open_section(obj, i, &c, err))
			return false;
		while (pgo_cursor_left(&c)) {
			if (!pgo_probe_descriptor_decode(&c, &descriptor))
				return pgo_fail_within(err, PGO_PROBE_DESCRIPTOR_SECTION);
			if (!pgo_vec_push(descriptors, descriptor))
				return pgo_fail_nomem(err);
		}
	}
	return true;
}

const struct pgo_probed_function *pgo_probes_function(const struct pgo_probes *probes,
						      uint64_t guid)
{
	const uint64_t *number = pgo_map_find(&probes->functions_by_guid, guid, 0);

	return number ? &probes->functions.items[*number] : NULL;
}

/* False if memory ran out. */
static bool add_function(struct pgo_probes *probes, const struct pgo_probe_descriptor *descriptor)
{
	const struct pgo_probed_function *first = pgo_probes_function(probes, descriptor->guid);

	if (first && first->checksum == descriptor->checksum)
		return true;

	struct pgo_probed_function function = { pgo_arena_text(&probes->arena,
							       (const char *)descriptor->name.data,
							       descriptor->name.size),
						descriptor->guid, descriptor->checksum };

	return function.name && pgo_vec_push(&probes->functions, function) &&
	       pgo_map_insert(&probes->functions_by_guid, function.guid, 0,
			      probes->functions.count - 1);
}

static bool load_functions(struct pgo_object *obj, struct pgo_probes *probes, struct pgo_error *err)
{
	pgo_probe_descriptors descriptors = { 0 };
	bool whole = pgo_probe_descriptors_read(obj, &descriptors, err);
	bool stored = true;

	for (size_t i = 0; stored && i < descriptors.count; i++)
		stored = add_function(probes, &descriptors.items[i]);
	pgo_vec_deinit(&descriptors);
	if (!stored)
		return pgo_fail_nomem(err);
	return whole;
}

static bool load_section(struct pgo_object *obj, uint32_t index, struct pgo_probe_tree *tree,
			 struct pgo_error *err)
{
	size_t first_run = tree->runs.count;
	struct pgo_cursor c;

	if (!open_section(obj, index, &c, err))
		return false;

	bool whole = pgo_probe_tree_decode(&c, tree);

	if (!whole)
		pgo_error_prefix(err, PGO_PROBE_SECTION);
	return pgo_probes_place_absolute(obj, index, tree, first_run, err) && whole;
}

static int compare_places(const struct pgo_probe *a, const struct pgo_probe *b)
{
	if (a->placed != b->placed)
		return PGO_COMPARE(b->placed, a->placed);
	if (!a->placed)
		return 0;
	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

static int by_place(const void *left, const void *right)
{
	const struct pgo_probe *a = left, *b = right;
	int order = compare_places(a, b);

	return order ? order : PGO_COMPARE(a->order, b->order);
}

bool pgo_probes_load(struct pgo_object *obj, struct pgo_probes *probes, struct pgo_error *err)
{
	bool whole = load_functions(obj, probes, err);

	for (uint32_t i = 1; whole && i < obj->section_count; i++)
		if (pgo_same_text(obj->sections[i].name, PGO_PROBE_SECTION))
			whole = load_section(obj, i, &probes->tree, err);

	bool placed = pgo_probes_place_relative(obj, &probes->tree, err);

	pgo_vec_deinit(&probes->tree.runs);
	pgo_vec_sort(&probes->tree.probes, by_place);
	return whole && placed;
}

void pgo_probes_deinit(struct pgo_probes *probes)
{
	pgo_probe_tree_deinit(&probes->tree);
	pgo_vec_deinit(&probes->functions);
	pgo_map_deinit(&probes->functions_by_guid);
	pgo_arena_deinit(&probes->arena);
}
