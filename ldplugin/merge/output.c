/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/output.h"

#include "base/cursor.h"
#include "base/fail.h"
#include "merge/hashes.h"
#include "merge/known_records.h"
#include "rules/scan.h"

struct reading {
	struct merge_output *output;
	struct merge_known_records known;
	struct pgo_scan scan;
};

static struct pgo_outline_view find_outline(void *user, struct pgo_bytes bytes)
{
	struct reading *r = user;

	return merge_known_records_find(&r->known, bytes);
}

static bool add_function(void *user, const struct pgo_record *record, bool *check)
{
	const struct reading *r = user;
	struct merge_output *output = r->output;
	uint32_t index = (uint32_t)output->records.count, symbol = record->symbol;
	const struct pgo_range *entry = &record->ranges[0];
	struct merge_record kept = { r->scan.outline ? r->scan.outline->fingerprint
						     : merge_fingerprint(output->obj, record),
				     entry->section };

	/* Most records were checked in their inputs; merge_check_records checks the others. */
	*check = false;
	if (output->obj->has_overlays)
		symbol = pgo_symbol_at(output->obj, 0, entry->address);
	kept.symbol = symbol;
	/* An empty function shares its address with the next. */
	if (symbol != PGO_NO_INDEX &&
	    pgo_function_is_live(&output->inventory->functions.items[index]) &&
	    (entry->size || !output->functions[symbol]))
		output->functions[symbol] = index + 1;
	return pgo_vec_push(&output->records, kept);
}

uint32_t merge_output_function_at(const struct merge_output *output, uint32_t symbol)
{
	if (!output->functions[symbol])
		symbol = pgo_symbol_at(output->obj, 0, output->obj->symbols.items[symbol].value);
	return symbol == PGO_NO_INDEX ? PGO_NO_INDEX : output->functions[symbol] - 1;
}

/* Not the labels of constants, of which some linkers keep many. */
static bool is_wanted(const struct pgo_symbol *symbol)
{
	return symbol->section && *symbol->name &&
	       (symbol->type == STT_FUNC || symbol->binding != STB_LOCAL ||
		!pgo_starts_with(symbol->name, ".L"));
}

/* Linkers make hidden symbols local, so local ones count too, but after any global. */
bool merge_output_index_symbols(struct merge_output *output)
{
	const struct pgo_object *obj = output->obj;
	size_t wanted = 0;

	for (size_t i = 1; i < obj->symbols.count; i++)
		wanted += is_wanted(&obj->symbols.items[i]);
	if (!pgo_map_reserve(&output->symbols, wanted))
		return false;
	for (size_t i = obj->symbols.count; i-- > 1;) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (is_wanted(symbol) &&
		    !pgo_map_insert(&output->symbols, merge_name_hash(symbol->name), 0, i))
			return false;
	}
	return true;
}

bool merge_output_init(struct merge_output *output, struct pgo_object *obj, struct pgo_error *err)
{
	*output = (struct merge_output){ obj, .stripped = pgo_object_is_stripped(obj) };
	if (!pgo_symbols_index(obj, err))
		return false;
	output->functions = calloc(obj->symbols.count + 1, sizeof(*output->functions));
	if (!output->functions)
		return pgo_fail_nomem(err);
	return true;
}

bool merge_output_read_map(struct merge_output *output, const struct merge_input_set *inputs,
			   struct pgo_inventory *inventory, struct pgo_file_counts *counts,
			   struct pgo_error *err)
{
	struct reading r = { output };

	output->inventory = inventory;
	r.scan = (struct pgo_scan){ .check = true,
				    .counts = counts,
				    .visit = add_function,
				    .find_outline = find_outline,
				    .user = &r };
	if (!merge_known_records_init(&r.known, inputs->queue.inputs.items,
				      inputs->queue.inputs.count, output->obj->target.address_size))
		return pgo_fail_nomem(err);

	bool ok = pgo_scan_map(output->obj, &r.scan, inventory, err);

	output->tally = r.scan.facts.tally;
	pgo_facts_deinit(&r.scan.facts);
	merge_known_records_deinit(&r.known);
	return ok;
}

void merge_output_deinit(struct merge_output *output)
{
	pgo_vec_deinit(&output->records);
	free(output->functions);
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
