/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/page.h"

#include "report/page_parts.h"
#include "report/template.h"

enum {
	DRAWN_FUNCTIONS = 5
};

static void fill(void *page, const char *name)
{
	static const struct {
		const char *name;
		void (*print)(const struct page *);
	} slots[] = {
#define SLOT(slot) { #slot, page_##slot },
#include "report/page_slots.def"
#undef SLOT
	};

	for (size_t i = 0; i < PGO_LENGTH(slots); i++)
		if (strcmp(slots[i].name, name) == 0)
			slots[i].print(page);
}

static bool has_quality(const struct page *page, enum pgo_count_quality quality)
{
	for (size_t i = 0; i < page->functions.count; i++)
		if (page->functions.items[i].function->count_quality == quality)
			return true;
	return false;
}

static bool holds(void *user, const char *name)
{
	const struct page *page = user;
	const struct report_data *report = page->report;
	const struct {
		const char *name;
		bool value;
	} conditions[] = {
		{ "counts", page->inventory->totals.status != PGO_STATUS_NO_METADATA },
		{ "profile", page->inventory->summary.total },
		{ "stripped",
		  page->inventory->source != PGO_SOURCE_MAP && !report->binary->obj->maps.count },
		{ "weighed", !isnan(pgo_matched_share(&page->inventory->totals)) },
		{ "lost", page->inventory->lost.count },
		{ "next_step", page->assessment->next_step },
		{ "sampled", report_data_is_sampled(report) },
		{ "heat_by_trace", report->heat.traced },
		{ "fixes", page->assessment->fixes.list.count },
		{ "inputs", page->inventory->inputs.count },
		{ "findings", page->inventory->findings.count },
		{ "functions", page->functions.count },
		{ "map", report->map.cells.count },
		{ "source", report->source },
		{ "trace", report->accuracy },
		{ "worst", page->worst.count },
		{ "samples", report->sampling.profile },
		{ "calls", report->sampling.calls },
		{ "hot_calls", page->hot_calls.count },
		{ "remarks", report->inlining.log },
		{ "phases", report->inlining.totals.count },
		{ "misses", report->inlining.misses.list.count },
	};

	if (strcmp(name, "suspect") == 0)
		return has_quality(page, PGO_QUALITY_SUSPECT);
	if (strcmp(name, "repaired") == 0)
		return has_quality(page, PGO_QUALITY_REPAIRED);
	for (size_t i = 0; i < PGO_LENGTH(conditions); i++)
		if (strcmp(conditions[i].name, name) == 0)
			return conditions[i].value;
	return false;
}

void page_print(struct pgo_out *out, const struct report_data *report,
		const struct assessment *assessment, const struct page_options *options)
{
	struct page page = { out,	 report,  report->binary->inventory,
			     assessment, options, function_ranking_all(report) };

	page.hottest =
		function_ranking_hottest(&page.functions, report->heat.traced, DRAWN_FUNCTIONS);
	page.worst = function_ranking_worst(&page.functions, report->accuracy, DRAWN_FUNCTIONS);
	page.hot_calls = call_sites_hot(report->sampling.calls);
	page_choose_inputs(&page);
	page_pack_rows(&page);
	page_link_functions(&page);
	template_write(out, page_html, &(struct template_data){ fill, holds, &page });
	pgo_vec_deinit(&page.functions);
	pgo_vec_deinit(&page.hottest);
	pgo_vec_deinit(&page.worst);
	pgo_vec_deinit(&page.hot_calls);
	pgo_vec_deinit(&page.inputs);
	pgo_vec_deinit(&page.rows.bytes);
	pgo_names_deinit(&page.links.inputs);
	pgo_names_deinit(&page.links.functions);
	pgo_vec_deinit(&page.links.function_of_name);
}
