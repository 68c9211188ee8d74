/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The top of the page. */
#include "report/page_parts.h"

void page_name(const struct page *page)
{
	html_text(page, basename(page->report->binary->path));
}

static void print_source(const struct page *page, const char *kind, const char *name)
{
	html(page, "<dt>%s</dt><dd>", kind);
	html_text(page, name);
	html(page, "</dd>\n");
}

void page_sources(const struct page *page)
{
	const struct report_data *report = page->report;
	const struct observed_counts *observed =
		report->accuracy ? report->accuracy->observed : NULL;

	print_source(page, "Binary", report->binary->path);
	if (*report->binary->obj->build_id)
		print_source(page, "Build ID", report->binary->obj->build_id);
	for (size_t i = 0; observed && i < observed->sources.count; i++) {
		const char *path = observed->sources.items[i].path;

		print_source(page, "Trace", path ? path : "the post-link counts in the binary");
	}
	for (size_t i = 0; i < page->options->samples.count; i++)
		print_source(page, "Samples", page->options->samples.items[i]);
	for (size_t i = 0; i < page->options->remarks.count; i++)
		print_source(page, "Remarks", page->options->remarks.items[i]);
}

void page_verdict(const struct page *page)
{
	html(page, "%s%s", pgo_verdict_name(page->assessment->verdict),
	     page->assessment->flawed ? " flawed" : "");
}

void page_headline(const struct page *page)
{
	html_text(page, page->assessment->headline);
}

static void print_figure(const struct page *page, const char *qualifier, double share)
{
	html(page, "<p class=\"figure\"><small>%s</small>", qualifier);
	html_text(page, SHOW_SHARE(share));
	html(page, "</p>");
}

void page_coverage(const struct page *page)
{
	static const struct {
		enum pgo_profile profile;
		const char *class, *words;
	} kinds[] = { { PGO_PROFILE_RAN, "ran", "ran in training" },
		      { PGO_PROFILE_COLD, "cold", "profiled, never ran" },
		      { PGO_PROFILE_UNKNOWN, "unsure", "never ran, or has no profile" },
		      { PGO_PROFILE_NONE, "unknown", "has no profile" } };
	const struct pgo_totals *totals = &page->inventory->totals;
	struct pgo_share profiled = page->assessment->profiled;
	uint64_t bytes[PGO_PROFILE_COUNT];

	memcpy(bytes, totals->coverage.bytes, sizeof(bytes));
	bytes[PGO_PROFILE_NONE] = pgo_add_sat(bytes[PGO_PROFILE_NONE], totals->unmapped_bytes);

	double all = (double)pgo_coverage_sum(bytes);

	print_figure(page, profiled.most > profiled.least ? "at least " : "", profiled.least);
	html(page, "<div class=\"stack\">");
	for (size_t i = 0; i < PGO_LENGTH(kinds); i++)
		if (bytes[kinds[i].profile])
			html(page, "<i class=\"%s\" style=\"width:%.2f%%\"></i>", kinds[i].class,
			     100 * (double)bytes[kinds[i].profile] / all);
	html(page, "</div><ul class=\"legend\">");
	for (size_t i = 0; i < PGO_LENGTH(kinds); i++) {
		if (!bytes[kinds[i].profile])
			continue;
		html(page, "<li><i class=\"%s\"></i>", kinds[i].class);
		html_text(page, SHOW_SHARE((double)bytes[kinds[i].profile] / all));
		html(page, " %s</li>", kinds[i].words);
	}
	html(page, "</ul>");
}

void page_block_overlap(const struct page *page)
{
	print_figure(page, "", page->report->accuracy->metrics[METRIC_BLOCK_OVERLAP]);
}

void page_probability_error(const struct page *page)
{
	print_figure(page, "", page->report->accuracy->metrics[METRIC_PROBABILITY_ERROR]);
}

void page_noise(const struct page *page)
{
	double best = page->report->accuracy->noise_floor[METRIC_BLOCK_OVERLAP];

	if (isnan(best))
		return;
	html(page, " Against so few samples, a perfect profile would score ");
	html_text(page, SHOW_SHARE(best));
	html(page, ".");
}

void page_fixes(const struct page *page)
{
	for (size_t i = 0; i < page->assessment->fixes.count; i++) {
		const struct fix *fix = &page->assessment->fixes.items[i];

		html(page, "<li><p><span class=\"tag\">");
		html_text(page, fix->tag);
		html(page, "</span> ");
		html_message(page, fix->problem);
		html(page, "</p><p class=\"cure\">");
		html_message(page, fix->cure);
		html(page, "</p></li>\n");
	}
}
