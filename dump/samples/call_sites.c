/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/call_sites.h"

#include "support/memory.h"

const char *call_kind_name(enum call_kind kind)
{
	static const char *const names[] = { "direct", "indirect", "external" };

	return names[kind];
}

const char *call_class_name(enum call_class class)
{
	static const char *const names[CLASS_COUNT] = { "hot", "warm", "cold", "unsampled",
							"unknown" };

	return names[class];
}

/* In a small profile a count can meet both thresholds; the inliner asks first whether it is hot. */
static enum call_class class_of(const struct pgo_summary *summary, struct pgo_count count)
{
	if (!count.known)
		return CLASS_UNKNOWN;
	if (!count.value)
		return CLASS_COLD;
	if (summary->hot_threshold.known && count.value >= summary->hot_threshold.value)
		return CLASS_HOT;
	return count.value <= summary->cold_threshold.value ? CLASS_COLD : CLASS_WARM;
}

static struct pgo_count trusted_block_count(const struct call_site *site)
{
	return site->block_quality == PGO_QUALITY_SUSPECT ? (struct pgo_count){ 0 }
							  : site->block_count;
}

static int by_entry(const void *left, const void *right)
{
	const struct call_site *a = left, *b = right;

	return a->entry != b->entry ? PGO_COMPARE(a->entry, b->entry)
				    : PGO_COMPARE(a->target, b->target);
}

/* The two summaries have their own thresholds, so close counts can differ in class by chance. */
static bool disagrees(const struct call_site *site, const struct pgo_summary *blocks)
{
	enum call_class ours = site->class == CLASS_UNSAMPLED ? CLASS_COLD : site->class;
	enum call_class theirs = class_of(blocks, site->copies_block_count);
	uint64_t a = site->count.value, b = site->copies_block_count.value;

	return ours != CLASS_UNKNOWN && theirs != CLASS_UNKNOWN && ours != theirs &&
	       PGO_MIN(a, b) < PGO_MAX(a, b) / 2;
}

static void compare_copies(struct call_site *copies, size_t count, const struct pgo_summary *blocks)
{
	struct pgo_count sum = pgo_known(0);

	for (size_t i = 0; i < count; i++) {
		sum.value = pgo_add_sat(sum.value, copies[i].block_count.value);
		sum.known &= trusted_block_count(&copies[i]).known;
	}
	for (size_t i = 0; i < count; i++) {
		copies[i].copies = (uint32_t)count;
		copies[i].copies_block_count = sum;
		copies[i].disagrees = disagrees(&copies[i], blocks);
	}
}

static void compare_with_blocks(struct call_sites *sites, const struct pgo_summary *blocks)
{
	pgo_vec_sort(&sites->list, by_entry);
	for (size_t i = 0, count; i < sites->list.count; i += count) {
		struct call_site *first = &sites->list.items[i];

		count = 1;
		while (first->entry && i + count < sites->list.count &&
		       !by_entry(first, first + count))
			count++;
		compare_copies(first, count, blocks);
	}
}

static int hottest_first(const void *left, const void *right)
{
	const struct call_site *a = left, *b = right;

	if (a->class != b->class)
		return PGO_COMPARE(a->class, b->class);
	if (a->count.value != b->count.value)
		return PGO_COMPARE(b->count.value, a->count.value);
	return PGO_COMPARE(a->address, b->address);
}

static bool is_unsampled(enum call_basis basis)
{
	return basis == BASIS_NO_ENTRY || basis == BASIS_SYMBOL_LIST || basis == BASIS_ACCURATE;
}

void call_sites_classify(struct call_sites *sites, const struct pgo_summary *blocks,
			 const struct pgo_summary *samples)
{
	const struct pgo_summary *summary = samples ? samples : blocks;

	sites->sampled = samples != NULL;
	sites->hot_threshold = summary->hot_threshold;
	sites->cold_threshold = summary->cold_threshold;
	for (size_t i = 0; i < sites->list.count; i++) {
		struct call_site *site = &sites->list.items[i];

		site->block_class = class_of(blocks, trusted_block_count(site));
		if (samples) {
			site->class = is_unsampled(site->basis) ? CLASS_UNSAMPLED
								: class_of(samples, site->count);
		} else {
			site->count = site->block_count;
			site->class = site->block_class;
		}
	}
	if (samples)
		compare_with_blocks(sites, blocks);
	pgo_vec_sort(&sites->list, hottest_first);
}

call_list call_sites_hot(const struct call_sites *sites)
{
	call_list calls = { 0 };

	for (size_t i = 0; sites && i < sites->list.count; i++)
		if (call_is_hot_and_not_inlined(&sites->list.items[i]))
			vec_push(&calls, &sites->list.items[i]);
	return calls;
}

bool call_filter_fits(const struct call_filter *filter, const struct call_site *site)
{
	if ((filter->classes && !(filter->classes >> site->class & 1)) ||
	    (filter->disagreeing && !site->disagrees))
		return false;
	for (const struct source_scope *scope = site->row ? site->row->scope : NULL; scope;
	     scope = scope->caller)
		if (selection_fits_name(&filter->functions, scope->function))
			return true;
	return selection_fits_name(&filter->functions, site->caller) ||
	       selection_fits_name(&filter->functions, site->callee);
}
