/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/probe_places.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/name_budget.h"
#include "elf/relocations.h"
#include "elf/stored.h"

/* Code that a run can count from. `section` is 0 in a linked file. */
struct origin {
	uint64_t guid, address, size;
	uint32_t section;
	/* In the first origin of a name: how many bear it, and the runs that want and have one. */
	uint32_t namesakes, claims, taken;
};

struct origins {
	PGO_VEC(struct origin) list; /* by GUID, then by place */
	struct pgo_map first_by_guid;
	struct pgo_name_budget names;
};

static void place_run(struct pgo_probe_tree *tree, const struct pgo_probe_run *run,
		      uint32_t section, uint64_t address)
{
	for (uint32_t i = 0; i < run->probe_count; i++) {
		struct pgo_probe *probe = &tree->probes.items[run->first_probe + i];

		probe->section = section;
		probe->address += address;
		probe->placed = true;
	}
}

bool pgo_probes_place_absolute(struct pgo_object *obj, uint32_t section,
			       struct pgo_probe_tree *tree, size_t first_run, struct pgo_error *err)
{
	pgo_relocations relocations = { 0 };
	bool ok = pgo_relocations_read(obj, section, &relocations, err);

	for (size_t i = first_run; ok && i < tree->runs.count; i++) {
		const struct pgo_probe_run *run = &tree->runs.items[i];
		const struct pgo_relocation *relocation =
			pgo_relocation_at(&relocations, run->field);

		if (run->origin != PGO_ORIGIN_ADDRESS)
			continue;
		if (!pgo_object_is_relocatable(obj)) {
			if (pgo_code_section_at(obj, run->value))
				place_run(tree, run, 0, run->value);
		} else if (relocation) {
			place_run(tree, run, obj->symbols.items[relocation->symbol].section,
				  pgo_relocation_value(obj, relocation, run->value));
		}
	}
	pgo_vec_deinit(&relocations);
	return ok;
}

static bool add_origin(struct origins *origins, const char *name, struct origin origin,
		       struct pgo_error *err)
{
	size_t length = strlen(name);

	if (!pgo_name_budget_spend(&origins->names, length, err))
		return false;
	origin.guid = pgo_hash_guid(name, length);
	if (!pgo_vec_push(&origins->list, origin))
		return pgo_fail_nomem(err);
	return true;
}

static bool add_symbols(struct pgo_object *obj, struct origins *origins, struct pgo_error *err)
{
	if (!pgo_symbols_load(obj, err))
		return false;
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];
		struct origin origin = {
			.address = symbol->value,
			.size = symbol->size,
			.section = pgo_object_is_relocatable(obj) ? symbol->section : 0,
		};

		if (pgo_section_is_code(&obj->sections[symbol->section]) &&
		    !add_origin(origins, symbol->name, origin, err))
			return false;
	}
	return true;
}

static bool add_stored(const struct pgo_meta *meta, struct origins *origins, struct pgo_error *err)
{
	for (uint32_t i = 0; i < meta->tables[PGO_TABLE_FUNCTIONS].rows; i++) {
		struct pgo_function function;

		if (!pgo_meta_function(meta, i, &function, err))
			return false;

		struct origin origin = { .address = function.address, .size = function.size };

		if (function.name && !(function.flags & PGO_FUNCTION_DEAD) &&
		    !add_origin(origins, function.name, origin, err))
			return false;
	}
	return true;
}

static int by_guid_and_place(const void *left, const void *right)
{
	const struct origin *a = left, *b = right;

	if (a->guid != b->guid)
		return PGO_COMPARE(a->guid, b->guid);
	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

static bool load_origins(struct pgo_object *obj, struct origins *origins, struct pgo_error *err)
{
	struct pgo_error unused;
	struct pgo_meta meta;
	bool from_stored = pgo_object_is_stripped(obj) &&
			   pgo_stored_open(obj, false, &meta, &unused) == PGO_STORED_CURRENT;

	if (!(from_stored ? add_stored(&meta, origins, err) : add_symbols(obj, origins, err)))
		return false;
	pgo_vec_sort(&origins->list, by_guid_and_place);
	for (size_t i = 0; i < origins->list.count; i++) {
		const uint64_t *first =
			pgo_map_insert(&origins->first_by_guid, origins->list.items[i].guid, 0, i);

		if (!first)
			return pgo_fail_nomem(err);
		origins->list.items[*first].namesakes++;
	}
	return true;
}

static struct origin *first_origin(const struct origins *origins, uint64_t guid)
{
	const uint64_t *first = pgo_map_find(&origins->first_by_guid, guid, 0);

	return first ? &origins->list.items[*first] : NULL;
}

static bool run_fits(const struct pgo_probe_tree *tree, const struct pgo_probe_run *run,
		     uint64_t start, const struct origin *code)
{
	for (uint32_t i = 0; i < run->probe_count; i++)
		if (start + tree->probes.items[run->first_probe + i].address - code->address >
		    code->size)
			return false;
	return true;
}

/*
 * clang 14 goes on counting from the probe before, and later releases start again at the symbol.
 * A link can mix them, so start again only if that alone keeps the probes inside their function.
 * Neither does where clang 14, without -g, lists inlined copies under the callee.
 */
static bool goes_on(const struct pgo_probe_tree *tree, const struct pgo_probe_run *run,
		    const struct pgo_probe *before, const struct origin *first)
{
	if (run->origin != PGO_ORIGIN_FUNCTION || !before || !before->placed)
		return false;
	return !first || first->namesakes > 1 || !run_fits(tree, run, first->address, first) ||
	       (first->section == before->section && run_fits(tree, run, before->address, first));
}

/*
 * Static functions of one name share a GUID. Linkers keep probes in the order of their code, so
 * they pair off if each function has probes.
 */
static const struct origin *take_origin(struct origin *first)
{
	if (!first || first->namesakes == 1)
		return first;
	return first->claims == first->namesakes ? &first[first->taken++] : NULL;
}

static void place_runs(struct pgo_probe_tree *tree, const struct origins *origins)
{
	const struct pgo_probe *chain = NULL; /* the last probe, if clang 14 wrote it */

	for (size_t i = 0; i < tree->runs.count; i++) {
		const struct pgo_probe_run *run = &tree->runs.items[i];

		if (run->origin != PGO_ORIGIN_ADDRESS) {
			struct origin *first = first_origin(origins, run->value);

			if (!goes_on(tree, run, chain, first)) {
				const struct origin *origin = take_origin(first);

				if (origin)
					place_run(tree, run, origin->section, origin->address);
				chain = NULL;
				continue;
			}
			place_run(tree, run, chain->section, chain->address);
		}
		if (run->probe_count)
			chain = &tree->probes.items[run->first_probe + run->probe_count - 1];
	}
}

bool pgo_probes_place_relative(struct pgo_object *obj, struct pgo_probe_tree *tree,
			       struct pgo_error *err)
{
	struct origins origins = { .names = pgo_name_budget_for(obj->image.size) };
	bool ok = !tree->runs.count || load_origins(obj, &origins, err);

	for (size_t i = 0; ok && i < tree->runs.count; i++) {
		struct origin *first = first_origin(&origins, tree->runs.items[i].value);

		if (first)
			first->claims++;
	}
	if (ok)
		place_runs(tree, &origins);
	pgo_vec_deinit(&origins.list);
	pgo_map_deinit(&origins.first_by_guid);
	return ok;
}
