/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/output.h"

#include "base/cursor.h"
#include "base/fail.h"
#include "merge/hashes.h"
#include "rules/scan.h"

static bool add_function(void *user, const struct pgo_record *record, bool *check)
{
	struct merge_output *output = user;
	size_t index = output->records.count;
	const struct pgo_range *entry = &record->ranges[0];
	struct merge_record kept = { merge_fingerprint(output->obj, record), entry->section };

	/* Most records were checked in their inputs; merge_check_records checks the others. */
	*check = false;
	if (pgo_function_is_live(&output->inventory->functions.items[index])) {
		uint64_t *first = pgo_map_insert(&output->entries, entry->address, 0, index);

		if (!first)
			return false;
		/* An empty function shares its address with the next. */
		if (entry->size)
			*first = index;
	}
	return pgo_vec_push(&output->records, kept);
}

/* Linkers make hidden symbols local, so local ones count too, but after any global. */
static bool index_symbols(struct merge_output *output)
{
	const struct pgo_object *obj = output->obj;

	output->stripped = pgo_object_is_stripped(obj);
	if (!pgo_map_reserve(&output->symbols, obj->symbols.count))
		return false;
	for (size_t i = obj->symbols.count; i-- > 1;) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->section && *symbol->name &&
		    !pgo_map_insert(&output->symbols, merge_name_hash(symbol->name), 0, i))
			return false;
	}
	return true;
}

bool merge_output_read(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_histogram *histogram, struct merge_output *ret,
		       struct pgo_error *err)
{
	struct pgo_scan scan = {
		.check = true, .histogram = histogram, .visit = add_function, .user = ret
	};

	*ret = (struct merge_output){ obj, inventory };
	if (!pgo_symbols_index(obj, err))
		return false;
	if (!pgo_map_reserve(&ret->entries, obj->symbols_by_place.count))
		return pgo_fail_nomem(err);

	bool ok = pgo_scan_map(obj, &scan, inventory, err);

	ret->tally = scan.facts.tally;
	pgo_facts_deinit(&scan.facts);
	if (!ok)
		return false;
	if (!index_symbols(ret))
		return pgo_fail_nomem(err);
	return true;
}

void merge_output_deinit(struct merge_output *output)
{
	pgo_vec_deinit(&output->records);
	pgo_map_deinit(&output->entries);
	pgo_map_deinit(&output->symbols);
}

/* A static position-independent program has no interpreter, but it has "_start". */
bool merge_output_is_executable(const struct merge_output *output)
{
	return output->obj->type == ET_EXEC || pgo_section_named(output->obj, ".interp") ||
	       pgo_map_find(&output->symbols, merge_name_hash("_start"), 0);
}

bool merge_output_may_be_context_sensitive(const struct merge_output *output)
{
	/* LLVM's VARIANT_MASK_CSIR_PROF. */
	static const uint64_t context_sensitive = (uint64_t)1 << 57;
	struct pgo_object *obj = output->obj;
	const uint64_t *found =
		pgo_map_find(&output->symbols, merge_name_hash("__llvm_profile_raw_version"), 0);

	if (!found)
		return output->stripped && pgo_section_named(obj, "__llvm_prf_cnts");

	const struct pgo_symbol *symbol = &obj->symbols.items[*found];
	struct pgo_bytes bytes = { 0 };
	struct pgo_error unused;
	bool readable = pgo_section_stored_data(obj, symbol->section, &bytes, &unused);
	struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, &unused);
	uint64_t version;

	return readable &&
	       pgo_seek(&c, "version", symbol->value - obj->sections[symbol->section].address) &&
	       pgo_read_uint(&c, "version", 8, &version) && (version & context_sensitive);
}
