/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the functions of two builds by name and source file, and sorts out what changed. */
#include <math.h>

#include "accuracy/build_diff_parts.h"
#include "base/hash.h"
#include "base/map.h"
#include "support/demangle.h"
#include "support/memory.h"

/* Tried in turn, as static functions share names and builds move between directories. */
enum strictness {
	WITH_PATH,
	WITH_FILE_NAME,
	RENUMBERED_WITH_FILE_NAME, /* as by full LTO; ".1" can also tell two functions apart */
	NAME_ALONE,
	RENUMBERED,
	STRICTNESS_COUNT
};

struct key {
	uint64_t name, file;
};

/* ThinLTO and -funique-internal-linkage-names add suffixes that differ from build to build. */
static size_t stable_length(const char *name, bool renumbered)
{
	static const char *const suffixes[] = { ".llvm.", ".__uniq." };
	size_t length = renumbered ? demangle_length_before_link(name) : strlen(name);

	for (size_t i = 0; i < PGO_LENGTH(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);

		if (suffix)
			length = PGO_MIN(length, (size_t)(suffix - name));
	}
	return length;
}

static struct key key_of(const struct card_function *function, enum strictness strictness)
{
	const char *file = function->file && strictness < NAME_ALONE ? function->file : "";
	bool renumbered = strictness == RENUMBERED_WITH_FILE_NAME || strictness == RENUMBERED;

	if (strictness != WITH_PATH)
		file = basename(file);
	return (struct key){ pgo_hash(function->name, stable_length(function->name, renumbered), 0),
			     pgo_hash(file, strlen(file), 0) };
}

struct pairing {
	const struct scorecard *old, *new;
	uint32_t *old_of_new; /* or PGO_NO_INDEX */
	bool *old_taken;
};

/* Functions with one key pair up in their order. */
static void pair_up(struct pairing *pairing, enum strictness strictness)
{
	struct pgo_map first = { 0 };
	uint32_t *next = memory_array(pairing->old->functions.count, sizeof(*next));

	for (uint32_t i = (uint32_t)pairing->old->functions.count; i--;) {
		if (pairing->old_taken[i])
			continue;

		struct key key = key_of(&pairing->old->functions.items[i], strictness);
		uint64_t *head =
			must_have(pgo_map_insert(&first, key.name, key.file, PGO_NO_INDEX));

		next[i] = (uint32_t)*head;
		*head = i;
	}
	for (size_t i = 0; i < pairing->new->functions.count; i++) {
		if (pairing->old_of_new[i] != PGO_NO_INDEX)
			continue;

		struct key key = key_of(&pairing->new->functions.items[i], strictness);
		uint64_t *head = pgo_map_find(&first, key.name, key.file);

		if (head && *head != PGO_NO_INDEX) {
			pairing->old_of_new[i] = (uint32_t)*head;
			pairing->old_taken[*head] = true;
			*head = next[*head];
		}
	}
	pgo_map_deinit(&first);
	free(next);
}

static double loss_of(const struct card_function *function)
{
	return function ? function->loss : 0;
}

static double error_of(const struct card_function *function, const struct scorecard *card)
{
	return function ? function->misplaced / card->branch_executions : 0;
}

/* An entry count of 0 is also right for a function that is now inlined wherever it was called. */
static bool is_rightly_cold(const struct card_function *function)
{
	return function->profile == PGO_PROFILE_COLD ||
	       (function->profile != PGO_PROFILE_NONE && function->actual == 0);
}

/*
 * Without a link's record or a trace, only the calls tell. If those that gave the function its
 * count are now inlined or cold, 0 is the right count, whether or not it still has its profile.
 */
static bool is_cold_by_calls_alone(const struct card_function *old, const struct card_function *new)
{
	return !new->entry_count && new->profile == PGO_PROFILE_UNKNOWN && isnan(new->actual) &&
	       old->entered_directly && new->no_direct_call_runs;
}

/* CHANGE_KIND_COUNT if the profile says the same of both. */
static enum change_kind profile_change(const struct card_function *old,
				       const struct card_function *new)
{
	if (!old || !new)
		return old ? CHANGE_REMOVED : CHANGE_ADDED;
	if (old->entry_count && !new->entry_count && !is_rightly_cold(new) &&
	    !is_cold_by_calls_alone(old, new))
		return CHANGE_LOST_PROFILE;
	if (new->heat == CARD_HOT && old->heat != CARD_HOT)
		return CHANGE_TURNED_HOT;
	if (!old->entry_count && new->entry_count)
		return CHANGE_GAINED_PROFILE;
	return new->heat < old->heat ? CHANGE_TURNED_COLD : CHANGE_KIND_COUNT;
}

static void compare(struct build_diff *diff, const struct card_function *old,
		    const struct card_function *new)
{
	struct function_change change = { old, new, loss_of(new) - loss_of(old),
					  error_of(new, diff->new) - error_of(old, diff->old) };
	enum change_kind kind = profile_change(old, new);

	if (kind != CHANGE_KIND_COUNT)
		vec_push(&diff->functions[kind], change);
	diff->hot_functions_lost += kind == CHANGE_LOST_PROFILE && old->heat == CARD_HOT;
	diff->hot_functions_unverified += kind == CHANGE_TURNED_COLD && old->heat == CARD_HOT &&
					  is_cold_by_calls_alone(old, new);
	if (build_diff_is_scored(diff) &&
	    (fabs(change.loss) >= NOTABLE_CHANGE || fabs(change.error) >= NOTABLE_CHANGE))
		vec_push(&diff->functions[CHANGE_MOVED_METRIC], change);
}

static int by_name(const struct function_change *a, const struct function_change *b)
{
	return strcmp(changed_function(a)->name, changed_function(b)->name);
}

static uint64_t trusted_count(const struct card_function *function)
{
	if (!function)
		return 0;
	return function->count_quality == PGO_QUALITY_SUSPECT ? function->entry_count
							      : function->max_count;
}

static uint64_t weight(const struct function_change *change)
{
	return PGO_MAX(trusted_count(change->old), trusted_count(change->new));
}

static int by_weight(const void *left, const void *right)
{
	uint64_t a = weight(left), b = weight(right);

	return a != b ? PGO_COMPARE(b, a) : by_name(left, right);
}

static double movement(const struct function_change *change)
{
	return fmax(fabs(change->loss), fabs(change->error));
}

static int by_movement(const void *left, const void *right)
{
	double a = movement(left), b = movement(right);

	return a != b ? PGO_COMPARE(b, a) : by_name(left, right);
}

void build_diff_functions(struct build_diff *diff)
{
	const struct scorecard *old = diff->old, *new = diff->new;
	struct pairing pairing = { old, new, memory_array(new->functions.count, sizeof(uint32_t)),
				   memory_array(old->functions.count, sizeof(bool)) };

	for (size_t i = 0; i < new->functions.count; i++)
		pairing.old_of_new[i] = PGO_NO_INDEX;
	for (enum strictness strictness = 0; strictness < STRICTNESS_COUNT; strictness++)
		pair_up(&pairing, strictness);
	for (size_t i = 0; i < new->functions.count; i++) {
		uint32_t match = pairing.old_of_new[i];

		compare(diff, match == PGO_NO_INDEX ? NULL : &old->functions.items[match],
			&new->functions.items[i]);
	}
	for (size_t i = 0; i < old->functions.count; i++)
		if (!pairing.old_taken[i])
			compare(diff, &old->functions.items[i], NULL);
	for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
		pgo_vec_sort(&diff->functions[kind],
			     kind == CHANGE_MOVED_METRIC ? by_movement : by_weight);
	free(pairing.old_of_new);
	free(pairing.old_taken);
}
