/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The frame of the page, and the answer at its top. */
#include "report/page_parts.h"

enum {
	MAX_LOST_FUNCTIONS = 100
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
	const struct assessment *assessment = page->assessment;

	html(page, "%s%s%s", pgo_verdict_name(assessment->verdict),
	     assessment->flawed ? " flawed" : "", assessment->confirmed ? " confirmed" : "");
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

void page_next_step(const struct page *page)
{
	html_text(page, page->assessment->next_step);
}

void page_matched_share(const struct page *page)
{
	const struct pgo_totals *totals = &page->inventory->totals;
	double share = pgo_matched_share(totals);

	print_figure(page, totals->unverified_weight ? "of what was verified, " : "", share);
	html(page,
	     "<div class=\"stack\"><i class=\"ran\" style=\"width:%.2f%%\"></i><i class=\"lost\" "
	     "style=\"width:%.2f%%\"></i></div>",
	     100 * share, 100 * (1 - share));
	html(page, "<p>The compiler accepted %s counts and discarded %s.",
	     SHOW_NUMBER(totals->accepted_weight), SHOW_NUMBER(totals->discarded_weight));
	if (totals->unverified_weight)
		html(page, " Another %s could not be verified.",
		     SHOW_NUMBER(totals->unverified_weight));
	html(page, "</p>");
}

void page_lost_rows(const struct page *page)
{
	const struct pgo_inventory *inventory = page->inventory;

	for (size_t i = 0; i < inventory->lost.count && i < MAX_LOST_FUNCTIONS; i++) {
		const struct pgo_lost_function *lost = &inventory->lost.items[i];

		html(page, "<tr><td class=\"name\">");
		html_name(page, lost->name);
		html(page, "</td>");
		html_share_cell(page, pgo_weight_share(&inventory->totals, lost->weight));
		html_number_cell(page, cell_count(lost->weight));
		html(page, "<td class=\"name faint\">");
		html_input(page, lost->input ? lost->input : "?");
		html(page, "</td></tr>\n");
	}
}

void page_lost_left_out(const struct page *page)
{
	size_t listed = page->inventory->lost.count;

	html_left_out(page, PGO_MIN(listed, (size_t)MAX_LOST_FUNCTIONS),
		      PGO_MAX(listed, (size_t)page->inventory->totals.lost_functions),
		      "functions, the lightest first", "pgodump --format=json");
}

void page_coverage(const struct page *page)
{
	static const struct {
		enum pgo_profile profile;
		const char *class, *words;
	} kinds[] = { { PGO_PROFILE_RAN, "ran", "ran in training" },
		      { PGO_PROFILE_COLD, "cold", "did not run in training" },
		      { PGO_PROFILE_UNKNOWN, "unsure",
			"did not run in training, or has no profile" },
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
	for (size_t i = 0; i < page->assessment->fixes.list.count; i++) {
		const struct fix *fix = &page->assessment->fixes.list.items[i];

		html(page, "<li><p><span class=\"tag\">");
		html_text(page, fix->finding.tag);
		html(page, "</span> ");
		if (fix->finding.input) {
			html_input(page, fix->finding.input);
			html(page, ": ");
		}
		html_message(page, fix->finding.problem, fix->finding.function);
		html(page, "</p><p class=\"cure\">");
		html_message(page, fix->cure, NULL);
		html(page, "</p></li>\n");
	}
}
