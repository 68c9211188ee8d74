/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/weights.h"

#include <stdio.h>

#include "output/table.h"
#include "rules/findings.h"
#include "rules/profile_fit.h"
#include "support/memory.h"
#include "support/text.h"

static const char *copy_text(struct weights *weights, const char *text)
{
	return text ? must_have(pgo_arena_strdup(&weights->arena, text)) : NULL;
}

void weights_add(struct weights *weights, const struct pgo_inventory *inventory)
{
	const struct pgo_finding *fit = pgo_profile_fit_finding(inventory);

	for (size_t i = 0; i < inventory->profile_ids.count; i++) {
		uint64_t id = inventory->profile_ids.items[i];

		must_have(pgo_map_insert(&weights->known_ids, id, 0, 0));
		if (weights->known_ids.count > weights->profile_ids.count)
			vec_push(&weights->profile_ids, id);
	}
	for (size_t i = 0; i < inventory->lost.count; i++) {
		struct pgo_lost_function lost = inventory->lost.items[i];

		lost.name = copy_text(weights, lost.name);
		lost.input = copy_text(weights, lost.input);
		vec_push(&weights->lost, lost);
	}
	if (fit && pgo_finding_is(fit, PGO_TAG_WRONG_PROFILE))
		weights->profile_fits = cell_bool(false);
	else if (fit && inventory->totals.accepted_weight &&
		 weights->profile_fits.kind == CELL_UNKNOWN)
		weights->profile_fits = cell_bool(true);
}

void weights_deinit(struct weights *weights)
{
	pgo_vec_deinit(&weights->profile_ids);
	pgo_vec_deinit(&weights->lost);
	pgo_map_deinit(&weights->known_ids);
	pgo_arena_deinit(&weights->arena);
}

double weights_unverified_share(const struct pgo_totals *totals)
{
	double unverified = (double)totals->unverified_weight;

	if (!totals->weighed || totals->lacks_weights)
		return NAN;
	return unverified /
	       ((double)totals->accepted_weight + (double)totals->discarded_weight + unverified);
}

char *weights_describe_share(const struct pgo_totals *totals)
{
	double share = pgo_matched_share(totals);
	text_buffer text = { 0 };

	if (isnan(share))
		return NULL;
	/* The share of the verified part alone says little if that part is small. */
	if (totals->unverified_weight)
		text_append(&text, "at least ");
	text_append(&text, "%s of the profile's weight was applied",
		    SHOW_SHARE(totals->unverified_weight
				       ? share * (1 - weights_unverified_share(totals))
				       : share));
	/* An input that was not given the profile has no weights to lose. */
	if (totals->lacking_inputs && totals->status != PGO_STATUS_STALE)
		text_append(&text, ", but %s input%s it", SHOW_NUMBER(totals->lacking_inputs),
			    totals->lacking_inputs == 1 ? " lacks" : "s lack");
	if (totals->unverified_weight)
		text_append(&text, "; %s is unverified",
			    SHOW_SHARE(weights_unverified_share(totals)));
	return text.items;
}

char *weights_describe_profiles(const struct pgo_totals *totals, const struct weights *weights)
{
	text_buffer text = { 0 };

	if (totals->profile_kind == PGO_KIND_UNKNOWN || totals->profile_kind == PGO_KIND_NONE)
		return NULL;
	text_append(&text, "%s", pgo_profile_kind_name(totals->profile_kind));
	for (size_t i = 0; i < weights->profile_ids.count; i++)
		text_append(&text, "%s " PGO_PROFILE_ID_FORMAT, i ? " and" : ", with the identity",
			    weights->profile_ids.items[i]);
	return text.items;
}

struct cell weights_kind(const struct pgo_totals *totals)
{
	enum pgo_profile_kind kind = totals->profile_kind;

	return cell_text(kind == PGO_KIND_UNKNOWN ? NULL : pgo_profile_kind_name(kind));
}

void weights_print_profiles(struct doc *doc, const struct weights *weights)
{
	char id[PGO_PROFILE_ID_SIZE];

	if (doc->format != FORMAT_JSON)
		return;
	doc_begin_array(doc, "profile_ids");
	for (size_t i = 0; i < weights->profile_ids.count; i++) {
		snprintf(id, sizeof(id), PGO_PROFILE_ID_FORMAT, weights->profile_ids.items[i]);
		pgo_json_string(&doc->json, NULL, id);
	}
	doc_end_array(doc);
	doc_field(doc, "given_profile_fits", NULL, weights->profile_fits);
}

void weights_print_json(struct doc *doc, const struct pgo_totals *totals,
			const struct weights *weights)
{
	if (doc->format != FORMAT_JSON)
		return;
	doc_field(doc, "profile_kind", NULL, weights_kind(totals));
	doc_field(doc, "matched_share", NULL, cell_share(pgo_matched_share(totals)));
	doc_field(doc, "unverified_share", NULL, cell_share(weights_unverified_share(totals)));
	weights_print_profiles(doc, weights);
	weights_print_lost(doc, totals, weights, SIZE_MAX);
}

void weights_print_lost(struct doc *doc, const struct pgo_totals *totals,
			const struct weights *weights, size_t limit)
{
	static const struct column columns[] = {
		{ "name" },
		{ "share", "SHARE" },
		{ "weight", "WEIGHT" },
		{ "input", "INPUT", ALIGN_LEFT },
		{ NULL, "FUNCTION", ALIGN_NAME },
	};
	size_t shown =
		doc_is_for_people(doc) ? PGO_MIN(weights->lost.count, limit) : weights->lost.count;
	struct table table;

	if (shown)
		doc_heading(doc, "Functions that lost their profile:");
	TABLE_BEGIN(&table, doc, "lost_functions", columns);
	for (size_t i = 0; i < shown; i++) {
		const struct pgo_lost_function *lost = &weights->lost.items[i];

		TABLE_ROW(&table, cell_symbol(lost->name),
			  cell_share(pgo_weight_share(totals, lost->weight)),
			  cell_count(lost->weight), cell_text(lost->input),
			  cell_symbol(lost->name));
	}
	table_end(&table);
	if (shown && totals->lost_functions > shown)
		doc_line(doc, "  and %s more; %s", SHOW_NUMBER(totals->lost_functions - shown),
			 totals->lost_functions > weights->lost.count
				 ? "the debug file has them all"
				 : "--format=json lists them all");
}
