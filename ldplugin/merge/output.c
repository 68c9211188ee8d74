/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the linked file itself says. */
#include "base/cursor.h"
#include "base/fail.h"
#include "merge/label.h"
#include "merge/state.h"
#include "rules/survey.h"

static bool add_function(void *user, const struct pgo_record *record, bool *check)
{
	struct merge *merge = user;
	size_t index = merge->functions.count;
	const struct pgo_range *entry = &record->ranges[0];
	struct merge_function function = { merge_fingerprint(merge->output, record), entry->section,
					   PGO_NO_INDEX };

	/* Most records were checked in their inputs; merge_judge_records checks the others. */
	*check = false;
	if (pgo_function_is_live(&merge->inventory.functions.items[index])) {
		uint64_t *first = pgo_map_insert(&merge->entries, entry->address, 0, index);

		if (!first)
			return false;
		/* An empty function shares its address with the next. */
		if (entry->size)
			*first = index;
	}
	return pgo_vec_push(&merge->functions, function);
}

/* Linkers make hidden symbols local, so local ones count too, but after any global. */
static bool index_symbols(struct merge *merge)
{
	const struct pgo_object *obj = merge->output;

	merge->stripped = pgo_object_is_stripped(obj);
	if (!pgo_map_reserve(&merge->symbols, obj->symbols.count))
		return false;
	for (size_t i = obj->symbols.count; i-- > 1;) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->section && *symbol->name &&
		    !pgo_map_insert(&merge->symbols, merge_label(symbol->name), 0, i))
			return false;
	}
	return true;
}

bool merge_read_output(struct merge *merge, struct pgo_error *err)
{
	struct pgo_survey survey = { .check = true, .visit = add_function, .user = merge };

	if (!pgo_symbols_index(merge->output, err))
		return false;
	if (!pgo_map_reserve(&merge->entries, merge->output->symbols_by_place.count))
		return pgo_fail_nomem(err);
	if (!pgo_survey(merge->output, &survey, &merge->inventory, err))
		return false;
	merge->evidence = survey.evidence;
	return index_symbols(merge) || pgo_fail_nomem(err);
}

bool merge_symbols_show(const struct merge *merge, const struct merge_input *input)
{
	for (size_t i = 0; i < input->definitions.count; i++) {
		const struct merge_definition *definition = &input->definitions.items[i];
		struct merge_input *winner;

		if (pgo_map_find(&merge->symbols, definition->label, 0) &&
		    merge_winner(merge, definition->label, &winner) == definition)
			return true;
	}
	return false;
}

bool merge_may_be_context_sensitive(const struct merge *merge)
{
	/* LLVM's VARIANT_MASK_CSIR_PROF. */
	static const uint64_t context_sensitive = (uint64_t)1 << 57;
	struct pgo_object *obj = merge->output;
	const uint64_t *found =
		pgo_map_find(&merge->symbols, merge_label("__llvm_profile_raw_version"), 0);

	if (!found)
		return merge->stripped && pgo_section_named(obj, "__llvm_prf_cnts");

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
