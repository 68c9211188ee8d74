/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profiles/profile_contents.h"

#include "profile/gcda.h"
#include "profile/profdata.h"
#include "support/memory.h"
#include "support/text.h"

bool profile_contents_has_magic(struct pgo_bytes file)
{
	return pgo_profdata_has_magic(file) || pgo_gcda_has_magic(file);
}

static void add_function(struct profile_contents *profile, struct profiled_function function)
{
	struct profile_totals *totals =
		function.context_sensitive ? &profile->cs_totals : &profile->totals;

	totals->functions++;
	totals->functions_ran += function.weight != 0;
	totals->counters += function.counters;
	totals->weight = pgo_add_sat(totals->weight, function.weight);
	totals->max_count = PGO_MAX(totals->max_count, function.max_count);
	vec_push(&profile->functions, function);
}

static const char *copy_text(struct profile_contents *profile, struct pgo_bytes text)
{
	return must_have(pgo_arena_text(&profile->arena, (const char *)text.data, text.size));
}

static bool add_entry(struct profile_contents *profile, const struct pgo_profdata *profdata,
		      struct pgo_profdata_entry entry, struct pgo_error *err)
{
	struct pgo_bytes source, symbol = pgo_profdata_split_name(entry.name, &source);
	struct profiled_function function = { copy_text(profile, symbol),
					      source.size ? copy_text(profile, source) : NULL };
	struct pgo_profdata_record record;
	enum pgo_step step;

	while ((step = pgo_profdata_next_record(profdata, &entry, &record, err)) == PGO_STEP_ITEM) {
		function.context_sensitive = record.context_sensitive;
		function.hash = record.hash;
		function.counters = record.counters;
		function.weight = record.weight;
		function.max_count = record.max_count;
		add_function(profile, function);
	}
	if (step == PGO_STEP_ERROR)
		return pgo_fail_within(err, "%s", function.name);
	return true;
}

static bool read_profdata(struct profile_contents *profile, struct pgo_bytes file,
			  struct pgo_error *err)
{
	struct pgo_profdata profdata;
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	enum pgo_step step;

	if (!pgo_profdata_init(&profdata, file, err))
		return false;
	profile->kind = profdata.kind;
	profile->id = profdata.id;
	profile->version = profdata.version;
	profile->coverage_only = profdata.coverage_only;
	do
		step = pgo_profdata_next_entry(&profdata, &iterator, &entry, err);
	while (step == PGO_STEP_ITEM && add_entry(profile, &profdata, entry, err));
	pgo_profdata_deinit(&profdata);
	return step == PGO_STEP_END;
}

static bool read_gcda(struct profile_contents *profile, struct pgo_bytes file,
		      struct pgo_error *err)
{
	struct pgo_gcda gcda;

	if (!pgo_gcda_init(&gcda, file, err))
		return false;
	profile->kind = PGO_KIND_GCOV;
	profile->version = gcda.gcc_major;
	profile->runs = pgo_known(gcda.runs);
	profile->sum_max = pgo_known(gcda.sum_max);
	for (size_t i = 0; i < gcda.functions.count; i++) {
		const struct pgo_gcda_function *function = &gcda.functions.items[i];

		add_function(profile,
			     (struct profiled_function){ .ident = function->ident,
							 .hash = function->cfg_checksum,
							 .counters = function->counters,
							 .weight = function->weight,
							 .max_count = function->max_count });
	}
	pgo_gcda_deinit(&gcda);
	return true;
}

static int heaviest_first(const void *left, const void *right)
{
	const struct profiled_function *a = left, *b = right;
	int order = PGO_COMPARE(a->context_sensitive, b->context_sensitive);

	if (!order)
		order = PGO_COMPARE(b->weight, a->weight);
	if (!order)
		order = text_compare(a->name, b->name);
	if (!order)
		order = text_compare(a->source, b->source);
	if (!order)
		order = PGO_COMPARE(a->ident, b->ident);
	return order ? order : PGO_COMPARE(a->hash, b->hash);
}

bool profile_contents_init(struct profile_contents *profile, struct pgo_bytes file,
			   struct pgo_error *err)
{
	*profile = (struct profile_contents){ 0 };
	if (!(pgo_gcda_has_magic(file) ? read_gcda : read_profdata)(profile, file, err)) {
		profile_contents_deinit(profile);
		return false;
	}
	pgo_vec_sort(&profile->functions, heaviest_first);
	return true;
}

void profile_contents_deinit(struct profile_contents *profile)
{
	pgo_vec_deinit(&profile->functions);
	pgo_arena_deinit(&profile->arena);
}
