/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/fail.h"
#include "binary/cfg.h"
#include "codec/record.h"
#include "rules/findings.h"
#include "rules/graph.h"
#include "rules/repair.h"
#include "rules/scan.h"
#include "support/memory.h"

enum {
	FIRST_VERSION_WITH_CALL_SITES = 3
};

struct loader {
	struct cfg *cfg;
	struct pgo_graph graph;
	PGO_VEC(uint32_t) landings; /* for each block of the record, the first code from there on */
	struct pgo_map functions;   /* (address, 0) -> index */
	struct pgo_histogram believed;
};

static void find_landings(struct loader *loader, const struct pgo_record *record)
{
	uint32_t base = (uint32_t)loader->cfg->blocks.count;

	vec_reserve(&loader->landings, record->block_count);
	for (uint32_t i = record->block_count; i--;) {
		const struct pgo_block *block = &record->blocks[i];
		bool leads_on = block->edge_count && i + 1 < record->block_count;

		if (block->size)
			loader->landings.items[i] = base + i;
		else
			loader->landings.items[i] =
				leads_on ? loader->landings.items[i + 1] : PGO_NO_INDEX;
	}
}

static int by_target(const void *left, const void *right)
{
	const struct cfg_edge *a = left, *b = right;

	return PGO_COMPARE(a->target, b->target);
}

/* Sorts the edges from `first` on, and joins those with one target. */
static void merge_edges(struct cfg *cfg, size_t first)
{
	struct cfg_edge *edges = cfg->edges.items;
	size_t kept = first;

	pgo_sort(edges + first, cfg->edges.count - first, sizeof(*edges), by_target);
	for (size_t i = first; i < cfg->edges.count; i++) {
		if (kept == first || edges[kept - 1].target != edges[i].target) {
			edges[kept++] = edges[i];
			continue;
		}

		struct cfg_edge *edge = &edges[kept - 1];

		edge->listed = PGO_NO_INDEX;
		edge->exceptional |= edges[i].exceptional;
		edge->probability += edges[i].probability;
		edge->post_link_count =
			pgo_add_sat(edge->post_link_count, edges[i].post_link_count);
	}
	cfg->edges.count = kept;
}

static void add_edges(struct loader *loader, const struct pgo_record *record, uint32_t index)
{
	struct cfg *cfg = loader->cfg;
	const struct pgo_block *block = &record->blocks[index];
	uint32_t source = (uint32_t)cfg->blocks.count;
	size_t first = cfg->edges.count;

	vec_reserve(&cfg->edges, block->edge_count);
	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		uint32_t listed = loader->graph.targets.items[e];

		if (listed == PGO_NO_INDEX || loader->landings.items[listed] == PGO_NO_INDEX)
			continue;
		cfg->edges.items[cfg->edges.count++] = (struct cfg_edge){
			.source = source,
			.target = loader->landings.items[listed],
			.listed = source - index + listed,
			.exceptional = record->blocks[listed].flags & PGO_BLOCK_EH_PAD,
			.probability = (double)record->edges[e].probability / PGO_PROBABILITY_ONE,
			.post_link_count = record->edges[e].post_link_count,
		};
	}
	merge_edges(cfg, first);
}

static double relative_frequency(const struct pgo_record *record, uint32_t index)
{
	return (double)record->blocks[index].frequency / (double)record->blocks[0].frequency;
}

static void add_block(struct loader *loader, const struct pgo_record *record, uint32_t index)
{
	struct cfg *cfg = loader->cfg;
	const struct pgo_block *from = &record->blocks[index];
	struct cfg_block block = {
		.address = pgo_block_address(record, from),
		.size = from->size,
		.id = from->id,
		.function = (uint32_t)cfg->functions.count,
		.flags = from->flags,
		.first_edge = (uint32_t)cfg->edges.count,
		.fall_edge = PGO_NO_INDEX,
		.first_call = (uint32_t)cfg->call_ends.count,
		.call_count = from->call_count,
		.frequency = relative_frequency(record, index),
		.post_link_count = from->post_link_count,
	};

	block.estimate = block.frequency * (double)record->entry_count.value;
	if (block.size) {
		add_edges(loader, record, index);
		vec_push(&cfg->by_address, (uint32_t)cfg->blocks.count);
	}
	block.edge_count = (uint32_t)cfg->edges.count - block.first_edge;
	for (uint32_t i = 0; i < from->call_count; i++)
		vec_push(&cfg->call_ends, record->call_ends[from->first_call + i]);
	vec_push(&cfg->blocks, block);
}

static void add_repaired(struct cfg *cfg, struct cfg_function *function,
			 const struct pgo_record *stored, const struct pgo_function *summary)
{
	struct pgo_record record = *stored;
	struct pgo_block *blocks = NULL;

	if (summary->count_quality == PGO_QUALITY_REPAIRED) {
		blocks = memory_array(record.block_count, sizeof(*blocks));
		record.blocks =
			memcpy(blocks, stored->blocks, record.block_count * sizeof(*blocks));
		must(pgo_repair_solve(stored, blocks));
	}
	for (uint32_t i = 0; i < record.block_count; i++) {
		struct cfg_block *block = &cfg->blocks.items[function->first_block + i];

		block->repaired +=
			relative_frequency(&record, i) * (double)record.entry_count.value;
		function->max_count =
			PGO_MAX(function->max_count, block->repaired < (double)UINT64_MAX
							     ? (uint64_t)(block->repaired + 0.5)
							     : UINT64_MAX);
	}
	free(blocks);
}

static void add_function(struct loader *loader, const struct pgo_record *record,
			 const struct pgo_function *summary)
{
	struct cfg *cfg = loader->cfg;
	uint32_t first_block = (uint32_t)cfg->blocks.count;

	find_landings(loader, record);
	if (loader->landings.items[0] == PGO_NO_INDEX)
		return;
	must(pgo_graph_build(&loader->graph, record));
	for (uint32_t i = 0; i < record->block_count; i++)
		add_block(loader, record, i);
	for (uint32_t i = 0; i < record->block_count; i++)
		if ((record->blocks[i].flags & PGO_BLOCK_EH_PAD) &&
		    loader->landings.items[i] != PGO_NO_INDEX)
			cfg->blocks.items[loader->landings.items[i]].catches = true;
	must_have(pgo_map_insert(&loader->functions, summary->address, 0, cfg->functions.count));
	vec_push(&cfg->functions,
		 (struct cfg_function){
			 .name = record->name,
			 .address = summary->address,
			 .entry_count = record->entry_count.value,
			 .first_block = first_block,
			 .block_count = record->block_count,
			 .start_block = loader->landings.items[0],
			 .lists_calls = record->version >= FIRST_VERSION_WITH_CALL_SITES,
			 .has_post_link_counts = pgo_record_has(record, PGO_FEATURE_POST_LINK),
		 });
	add_repaired(cfg, &cfg->functions.items[cfg->functions.count - 1], record, summary);
}

/* Folded functions share their code, so what runs there is the sum of their counts. */
static void add_folded(struct loader *loader, const struct pgo_record *record,
		       const struct pgo_function *summary)
{
	struct cfg *cfg = loader->cfg;
	const uint64_t *index = pgo_map_find(&loader->functions, record->ranges[0].address, 0);
	struct cfg_function *function = index ? &cfg->functions.items[*index] : NULL;

	if (!function || function->block_count != record->block_count || !record->entry_count.value)
		return;
	function->entry_count = pgo_add_sat(function->entry_count, record->entry_count.value);
	for (uint32_t i = 0; i < record->block_count; i++) {
		struct cfg_block *block = &cfg->blocks.items[function->first_block + i];

		block->estimate +=
			relative_frequency(record, i) * (double)record->entry_count.value;
		block->frequency = block->estimate / (double)function->entry_count;
	}
	add_repaired(cfg, function, record, summary);
}

static bool visit(void *user, const struct pgo_record *record, bool *check)
{
	struct loader *loader = user;
	const struct pgo_inventory *inventory = &loader->cfg->inventory;
	const struct pgo_function *function =
		&inventory->functions.items[inventory->functions.count - 1];

	(void)check;
	for (uint32_t i = 0;
	     pgo_function_is_live(function) && function->max_count.value && i < record->block_count;
	     i++)
		must(pgo_histogram_add(&loader->believed,
				       pgo_block_count(record, &record->blocks[i]).value, 1));
	if (!pgo_record_has_counts(record) || !pgo_record_has(record, PGO_FEATURE_PROBABILITIES))
		return true;
	if (pgo_function_is_live(function))
		add_function(loader, record, function);
	else if (function->flags & PGO_FUNCTION_FOLDED)
		add_folded(loader, record, function);
	return true;
}

static int by_address(const void *left, const void *right, void *user)
{
	const struct cfg_block *blocks = user;
	const uint32_t *a = left, *b = right;

	return PGO_COMPARE(blocks[*a].address, blocks[*b].address);
}

/* Whatever the flags say: callgrind does not record a jump to the very next byte. */
static void find_fall_edges(struct cfg *cfg)
{
	const uint32_t *order = cfg->by_address.items;

	for (size_t i = 1; i < cfg->by_address.count; i++) {
		struct cfg_block *block = &cfg->blocks.items[order[i - 1]];
		const struct cfg_block *next = &cfg->blocks.items[order[i]];
		bool adjacent = (block->flags & PGO_BLOCK_FALLS_THROUGH) ||
				cfg_block_end(block) == next->address;
		uint32_t edge = cfg_edge_between(cfg, order[i - 1], order[i]);

		if (adjacent && edge != PGO_NO_INDEX && !cfg->edges.items[edge].exceptional)
			block->fall_edge = edge;
	}
}

/* What only the link knew: why a count is 0, and the names that stripping took. */
static void consult_link(struct loader *loader)
{
	struct cfg *cfg = loader->cfg;
	struct pgo_error ignored;

	if (pgo_section_named(cfg->binary->obj, PGO_META_SECTION))
		cfg->stored = pgo_inventory_load(cfg->binary->obj, 0, &ignored);

	const struct pgo_inventory *best = cfg_best_inventory(cfg);

	for (size_t i = 0; i < best->functions.count; i++) {
		const struct pgo_function *known = &best->functions.items[i];
		const uint64_t *index = pgo_map_find(&loader->functions, known->address, 0);

		if (!index || !pgo_function_is_live(known))
			continue;

		struct cfg_function *function = &cfg->functions.items[*index];

		function->profile = function->entry_count ? PGO_PROFILE_RAN : known->profile;
		function->count_quality = known->count_quality;
		if (!function->name)
			function->name = known->name;
	}
}

static bool check_usable(const struct cfg *cfg, struct pgo_error *err)
{
	for (size_t i = 0; i < cfg->inventory.findings.count; i++) {
		const struct pgo_finding *finding = &cfg->inventory.findings.items[i];

		if (finding->severity == PGO_SEVERITY_ERROR)
			return pgo_fail(err, PGO_E_MALFORMED, "%s: %s", finding->tag,
					finding->message);
	}
	if (!cfg->functions.count)
		return pgo_fail(err, PGO_E_FORMAT,
				"there is no block map with counts and probabilities; %s%s",
				pgo_object_is_stripped(cfg->binary->obj)
					? "supply its debug file, or "
					: "",
				PGO_MAP_ADVICE);
	return true;
}

bool cfg_load(struct binary *binary, struct cfg *ret, struct pgo_error *err)
{
	struct loader loader = { .cfg = ret };
	struct pgo_scan scan = { .check = true, .visit = visit, .user = &loader };

	*ret = (struct cfg){ .binary = binary };
	binary_use_debug_file(binary);
	if (pgo_object_is_relocatable(binary->file))
		return pgo_fail(err, PGO_E_FORMAT,
				"this is an object file; name the program or library that ran");

	bool ok = pgo_scan_map(binary->obj, &scan, &ret->inventory, err) && check_usable(ret, err);

	pgo_facts_deinit(&scan.facts);
	if (ok)
		consult_link(&loader);
	must(pgo_histogram_summarize(&loader.believed, &ret->believed));
	pgo_histogram_deinit(&loader.believed);
	pgo_graph_deinit(&loader.graph);
	pgo_vec_deinit(&loader.landings);
	pgo_map_deinit(&loader.functions);
	if (!ok)
		return false;
	qsort_r(ret->by_address.items, ret->by_address.count, sizeof(*ret->by_address.items),
		by_address, ret->blocks.items);
	find_fall_edges(ret);
	return true;
}
