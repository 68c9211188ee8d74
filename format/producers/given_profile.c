/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/given_profile.h"

#include "elf/reader.h"
#include "elf/symbols.h"
#include "producers/recorded.h"

enum {
	/* Real functions have a handful of each. */
	MAX_ALIASES = 16,
	MAX_SUFFIXES = 16,
	/*
	 * An IR-level profile need not count the entry. LLVM works its count out, and then scales
	 * it so that the estimates of the blocks add up, which can take it past the weight.
	 */
	IR_ENTRY_SLACK = 2
};

/* What the file shows of a function of the profile. A later value outweighs an earlier one. */
enum claim {
	CLAIM_NONE,
	CLAIM_DISCARDED,
	CLAIM_UNCLEAR, /* there is a copy without entries, which may have been inlined */
	CLAIM_ACCEPTED
};

struct match {
	const struct pgo_indexed_function *counters; /* or NULL */
	bool own_source; /* it cannot be a static namesake from another source file */
	bool own_name;	 /* the function is no clone or part of the one that was counted */
};

struct comparing {
	const struct pgo_profile_index *index;
	struct pgo_object *obj;
	const struct pgo_inventory *inventory;
	struct pgo_reader *reader; /* for a relocatable object */
	struct pgo_map claims;	   /* a function's number in the index -> enum claim */
	struct pgo_profile_comparison *result;
	struct pgo_error *err;
};

static struct match match_name(const struct pgo_profile_index *index, const char *name,
			       const char *source)
{
	size_t length = strlen(name);

	for (unsigned suffixes = 0; length && suffixes <= MAX_SUFFIXES; suffixes++) {
		struct match match = { .own_source = true, .own_name = !suffixes };

		/* The linker makes hidden functions local, and LTO most others. */
		if (source)
			match.counters = pgo_profile_index_static(index, name, length, source);
		if (!match.counters)
			match.counters = pgo_profile_index_global(index, name, length);
		if (!match.counters) {
			match.counters = pgo_profile_index_static(index, name, length, NULL);
			match.own_source = pgo_starts_with(name + length, ".llvm.");
		}
		if (match.counters)
			return match;
		length = pgo_name_stem_length(name, length);
	}
	return (struct match){ 0 };
}

static uint32_t symbol_of(const struct comparing *c, const struct pgo_function *function)
{
	struct pgo_error unused;

	if (!c->reader)
		return pgo_symbol_at(c->obj, 0, function->address);

	const struct pgo_record *record =
		pgo_reader_at(c->reader, function->map, function->offset, &unused);

	return record ? record->symbol : PGO_NO_INDEX;
}

/* A C++ constructor has two symbols, and the profile only one of them. */
static struct match match_function(const struct comparing *c, const struct pgo_function *function)
{
	const struct pgo_symbol *symbols = c->obj->symbols.items;
	uint32_t at = symbol_of(c, function);
	struct match match = { 0 };

	if (at == PGO_NO_INDEX)
		return match_name(c->index, function->name, NULL);
	for (unsigned tried = 0; at && !match.counters && tried < MAX_ALIASES; tried++) {
		const struct pgo_symbol *symbol = &symbols[at];

		match = match_name(c->index, symbol->name,
				   symbol->file ? symbols[symbol->file].name : NULL);
		at = symbol->next_alias;
	}
	return match;
}

/* Inlining only ever takes entries away from a function. */
static bool compare_entry_count(struct comparing *c, const struct pgo_function *function,
				struct pgo_profdata_entry entry)
{
	const struct pgo_profdata *profile = &c->index->profile;
	struct pgo_profile_comparison *result = c->result;
	uint64_t entries = function->entry_count.value;
	bool possible = false, equal = false;
	struct pgo_profdata_record record;
	enum pgo_step step;

	while ((step = pgo_profdata_next_record(profile, &entry, &record, c->err)) ==
	       PGO_STEP_ITEM) {
		if (profile->kind == PGO_KIND_FRONT_END) {
			possible |= entries <= record.first_count;
			equal |= entries == record.first_count;
		} else {
			possible |= pgo_divide_up(entries, IR_ENTRY_SLACK) <= record.weight;
			equal |= entries == record.weight ||
				 pgo_profdata_has_count(&record, entries);
		}
	}
	if (entries >= PGO_TELLING_ENTRY_COUNT) {
		result->telling++;
		result->equal += equal;
	}
	if (!possible &&
	    (!result->contradicted++ || entries > result->contradiction->entry_count.value))
		result->contradiction = function;
	return step == PGO_STEP_END;
}

static bool lacks_profile(const struct pgo_function *function)
{
	return function->outcome == PGO_OUTCOME_ABSENT ||
	       function->outcome == PGO_OUTCOME_DISCARDED;
}

static bool add_claim(struct comparing *c, const struct pgo_function *function, struct match match)
{
	enum claim claim = lacks_profile(function) ? CLAIM_DISCARDED : CLAIM_UNCLEAR;
	uint64_t *strongest = pgo_map_insert(
		&c->claims, (uint64_t)(match.counters - c->index->functions.items), 0, CLAIM_NONE);

	if (!strongest)
		return pgo_fail_nomem(c->err);
	if (function->entry_count.value)
		claim = CLAIM_ACCEPTED;
	if (claim <= *strongest)
		return true;
	*strongest = claim;
	if (claim == CLAIM_ACCEPTED)
		c->result->accepted_weight =
			pgo_add_sat(c->result->accepted_weight, match.counters->weight);
	if (claim != CLAIM_DISCARDED || !match.counters->weight)
		return true;

	struct pgo_discarded_function discarded = {
		(uint32_t)(function - c->inventory->functions.items), match.counters->weight
	};

	if (!pgo_vec_push(&c->result->discarded, discarded))
		return pgo_fail_nomem(c->err);
	return true;
}

static bool compare_function(struct comparing *c, const struct pgo_function *function)
{
	struct match match = match_function(c, function);
	bool ran = function->entry_count.value;

	c->result->ran += ran;
	if (!match.counters || (!ran && !match.own_source))
		return true;
	c->result->found += ran;
	if (ran && match.own_source && match.own_name && !c->index->profile.coverage_only &&
	    !compare_entry_count(c, function, match.counters->entry))
		return false;
	return add_claim(c, function, match);
}

static bool is_compared(const struct pgo_inventory *inventory, const struct pgo_function *function)
{
	return function->name && function->entry_count.known && pgo_function_is_live(function) &&
	       !pgo_function_is_recorded(inventory, function);
}

/* Those that lack a profile come last, as another copy of the function may have it. */
static bool compare_functions(struct comparing *c)
{
	for (int lacking = 0; lacking < 2; lacking++) {
		for (size_t i = 0; i < c->inventory->functions.count; i++) {
			const struct pgo_function *function = &c->inventory->functions.items[i];

			if (lacks_profile(function) == lacking &&
			    is_compared(c->inventory, function) && !compare_function(c, function))
				return false;
		}
	}
	return true;
}

static const struct pgo_indexed_function *heaviest_unverified(const struct comparing *c)
{
	for (size_t i = 0; i < c->index->functions.count; i++) {
		const uint64_t *claim = pgo_map_find(&c->claims, i, 0);

		if (!claim || *claim == CLAIM_UNCLEAR)
			return c->index->functions.items[i].weight ? &c->index->functions.items[i]
								   : NULL;
	}
	return NULL;
}

bool pgo_profile_comparison_init(struct pgo_profile_comparison *ret,
				 const struct pgo_profile_index *index, struct pgo_object *obj,
				 const struct pgo_inventory *inventory, struct pgo_error *err)
{
	struct comparing c = { index, obj, inventory, .result = ret, .err = err };

	*ret = (struct pgo_profile_comparison){ 0 };
	if (!pgo_symbols_index(obj, err))
		return false;
	if (pgo_object_is_relocatable(obj)) {
		c.reader = pgo_reader_create(obj, err);
		if (!c.reader)
			return false;
	}

	bool ok = compare_functions(&c);

	ret->unverified = heaviest_unverified(&c);
	pgo_map_deinit(&c.claims);
	pgo_reader_destroy(c.reader);
	return ok;
}

void pgo_profile_comparison_deinit(struct pgo_profile_comparison *comparison)
{
	pgo_vec_deinit(&comparison->discarded);
}
