/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/page_parts.h"
#include "report/template.h"
#include "rules/findings.h"

enum {
	DRAWN_FUNCTIONS = 5
};

void page_style(const struct page *page)
{
	pgo_out_text(page->out, page_css);
}

void page_script(const struct page *page)
{
	pgo_out_text(page->out, page_js);
}

void page_version(const struct page *page)
{
	pgo_out_text(page->out, PGOMETA_VERSION);
}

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

static bool has_finding(const struct pgo_inventory *inventory, enum pgo_tag tag)
{
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (pgo_finding_is(&inventory->findings.items[i], tag))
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
		{ "doubt",
		  page->inventory->source == PGO_SOURCE_MAP &&
			  page->assessment->profiled.most > page->assessment->profiled.least },
		{ "fixes", page->assessment->fixes.count },
		{ "inputs", page->inventory->inputs.count },
		{ "findings", page->inventory->findings.count },
		{ "runaway", has_finding(page->inventory, PGO_TAG_RUNAWAY_COUNT) },
		{ "functions", page->functions.count },
		{ "map", report->map.cells.count },
		{ "source", report->source },
		{ "trace", report->accuracy },
		{ "worst", page->worst.count },
		{ "samples", report->sampling.profile },
		{ "calls", report->sampling.calls },
		{ "hot_calls", page->hot_calls.count },
		{ "remarks", report->inlining.totals.count },
		{ "misses", report->inlining.misses.list.count },
	};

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

	page.hottest = function_ranking_hottest(&page.functions, DRAWN_FUNCTIONS);
	page.worst = function_ranking_worst(&page.functions, DRAWN_FUNCTIONS);
	page.hot_calls = call_sites_hot(report->sampling.calls);
	template_write(out, page_html, &(struct template_data){ fill, holds, &page });
	pgo_vec_deinit(&page.functions);
	pgo_vec_deinit(&page.hottest);
	pgo_vec_deinit(&page.worst);
	pgo_vec_deinit(&page.hot_calls);
}
