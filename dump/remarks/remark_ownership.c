/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Every program has a main, and C++ programs share templates, so one function in common proves
 * little. A file's remarks are weighed by the callers that they name outside system headers, and by
 * the calls that were left in them: the binary must have both ends of such a call.
 */
#include "remarks/remark_ownership.h"

#include "elf/symbols.h"
#include "remarks/remark_index.h"
#include "remarks/remark_misses.h"
#include "support/memory.h"

enum presence {
	DEFINED = 1 << 0, /* in the binary */
	IMPORTED = 1 << 1,
	INLINED = 1 << 2 /* by any remark, so that it may have no symbol */
};

struct functions {
	struct remark_index index;
	struct pgo_map presence;
};

static uint64_t *presence_of(struct functions *all, uint32_t function)
{
	return must_have(pgo_map_insert(&all->presence, function, 0, 0));
}

static void add_symbols(struct functions *all, const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];
		char *name = must_have(strndup(symbol->name, strcspn(symbol->name, "@")));

		*presence_of(all, remark_function_named(&all->index, name)) |=
			symbol->defined ? DEFINED : IMPORTED;
		free(name);
	}
}

static void add_inlined(struct functions *all, const struct remark_log *log)
{
	for (size_t i = 0; i < log->remarks.count; i++)
		if (log->remarks.items[i].outcome == OUTCOME_INLINED)
			*presence_of(all, remark_function(&all->index,
							  log->remarks.items[i].callee)) |= INLINED;
}

struct votes {
	size_t agreeing, contradicting;
	bool any_absent, any_present; /* among the callers */
	struct pgo_map seen;	      /* each function has one vote */
};

static void vote(struct votes *votes, uint32_t function, bool agrees)
{
	uint64_t *times = must_have(pgo_map_insert(&votes->seen, function, 0, 0));

	if (!(*times)++)
		++*(agrees ? &votes->agreeing : &votes->contradicting);
}

static void weigh(struct functions *all, const struct remark *remark, struct votes *votes)
{
	const struct remark_log *log = all->index.log;
	uint32_t caller = remark_function(&all->index, remark->caller);
	uint32_t callee = remark_function(&all->index, remark->callee);
	uint64_t presence = *presence_of(all, caller);

	if (remark_misses_in_system_header(log, remark))
		return;
	votes->any_absent |= !(presence & (DEFINED | INLINED));
	if (!(presence & DEFINED))
		return;
	votes->any_present = true;
	if (!remark_text_is(log, remark->caller, "main"))
		vote(votes, caller, true);
	presence = *presence_of(all, callee);
	/* The optimiser replaces calls to the system's libraries, as of printf by puts. */
	if (remark->outcome == OUTCOME_MISSED && !remark_misses_calls_system_library(log, remark) &&
	    (presence & DEFINED || !presence))
		vote(votes, callee, presence);
}

/* A linker drops unused functions, so absent callers count only if none is present. */
static bool is_own(struct functions *all, const struct remark *remarks, size_t count)
{
	struct votes votes = { 0 };

	for (size_t i = 0; i < count; i++)
		weigh(all, &remarks[i], &votes);
	pgo_map_deinit(&votes.seen);
	return votes.any_present ? votes.agreeing >= votes.contradicting : !votes.any_absent;
}

struct remark_ownership remark_ownership_filter(struct remark_log *log, struct binary *binary)
{
	struct remark_ownership ownership = { 0 };
	struct functions all = { .index = { log } };
	struct pgo_error err;
	size_t start = 0, kept = 0;

	if (!pgo_section_named(binary->obj, ".symtab") || !pgo_symbols_load(binary->obj, &err))
		return ownership;
	ownership.checked = true;
	add_symbols(&all, binary->obj);
	add_inlined(&all, log);
	for (size_t i = 0; i < log->files.count; i++) {
		size_t count = log->files.items[i].end - start;

		if (count && is_own(&all, log->remarks.items + start, count)) {
			memmove(log->remarks.items + kept, log->remarks.items + start,
				count * sizeof(*log->remarks.items));
			kept += count;
			ownership.own_files++;
		} else if (count) {
			ownership.foreign_files++;
		}
		start += count;
		log->files.items[i].end = kept;
	}
	log->remarks.count = kept;
	remark_index_deinit(&all.index);
	pgo_map_deinit(&all.presence);
	return ownership;
}
