/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's inputs and findings, the troubled ones first. */
#include "binary/hot_part.h"
#include "report/page_parts.h"
#include "rules/findings.h"
#include "support/intern.h"

enum {
	MAX_INPUTS = 500,
	MAX_FINDINGS = 200
};

static const enum pgo_status statuses[] = { PGO_STATUS_INSTRUMENTED, PGO_STATUS_UNPROFILED,
					    PGO_STATUS_STALE,	     PGO_STATUS_PROFILED,
					    PGO_STATUS_COLD,	     PGO_STATUS_UNTRAINED,
					    PGO_STATUS_NO_METADATA };

static void print_status(const struct page *page, enum pgo_status status)
{
	html(page, "<span class=\"tag%s\">%s</span>",
	     pgo_status_is_lacking(status) ? " warning" : "", pgo_status_name(status));
}

void page_input_counts(const struct page *page)
{
	for (size_t s = 0; s < PGO_LENGTH(statuses); s++) {
		size_t count = 0;

		for (size_t i = 0; i < page->inventory->inputs.count; i++)
			count += page->inventory->inputs.items[i].status == statuses[s];
		if (count) {
			html(page, "<li>%s ", SHOW_NUMBER(count));
			print_status(page, statuses[s]);
			html(page, "</li>");
		}
	}
}

/* `number` is what links know it by, or PGO_NO_INDEX. */
static void print_input(const struct page *page, const struct pgo_input *input, uint32_t number)
{
	const uint64_t *functions = input->coverage.functions;
	uint64_t all = pgo_coverage_sum(functions);
	bool counted = all && input->status != PGO_STATUS_NO_METADATA;

	html(page, "<tr");
	if (number != PGO_NO_INDEX)
		html(page, " id=\"input-%u\"", number);
	html(page, "><td class=\"name\">");
	html_text(page, input->name);
	html(page, "</td><td>");
	print_status(page, input->status);
	html(page, "</td>");
	html_number_cell(page, cell_number(input->code_bytes));
	html_number_cell(page, counted ? cell_number(functions[PGO_PROFILE_RAN]) : cell_none());
	html_number_cell(page, counted ? cell_number(functions[PGO_PROFILE_COLD]) : cell_none());
	html_number_cell(page, counted ? cell_number(functions[PGO_PROFILE_NONE]) : cell_none());
	html(page, "<td class=\"name faint\">");
	html_text(page, input->producer ? input->producer : "");
	html(page, "</td></tr>\n");
}

void page_choose_inputs(struct page *page)
{
	const struct pgo_inventory *inventory = page->inventory;
	size_t room = MAX_INPUTS;

	for (size_t s = 0; s < PGO_LENGTH(statuses) && room; s++) {
		weighted_list inputs = { 0 };

		for (size_t i = 0; i < inventory->inputs.count; i++)
			if (inventory->inputs.items[i].status == statuses[s])
				vec_push(&inputs,
					 (struct weighted){ inventory->inputs.items[i].code_bytes,
							    i });
		hot_part_keep(&inputs, pgo_known(room));
		for (size_t i = 0; i < inputs.count; i++)
			vec_push(&page->inputs, &inventory->inputs.items[inputs.items[i].index]);
		room -= inputs.count;
		pgo_vec_deinit(&inputs);
	}
	for (size_t i = 0; i < page->inputs.count; i++)
		intern(&page->links.inputs, page->inputs.items[i]->name);
}

/* Of inputs that share a name, links lead to the first. */
void page_input_rows(const struct page *page)
{
	uint32_t next = 0;

	for (size_t i = 0; i < page->inputs.count; i++) {
		const char *name = page->inputs.items[i]->name;
		bool first = pgo_names_find(&page->links.inputs, name, strlen(name)) == next;

		print_input(page, page->inputs.items[i], first ? next++ : PGO_NO_INDEX);
	}
}

void page_inputs_left_out(const struct page *page)
{
	html_left_out(page, MAX_INPUTS, page->inventory->inputs.count,
		      "inputs, starting with the small ones that have no problem",
		      "pgodump --inputs");
}

/* The scores adopt a suspected leak unless the trace explains it. */
static bool is_disproved(const struct accuracy *accuracy, const struct pgo_finding *finding)
{
	if (!accuracy || !finding->function || !pgo_finding_is(finding, PGO_TAG_NORETURN_LEAK))
		return false;
	for (size_t i = 0; i < accuracy->explanations.count; i++) {
		const struct pgo_finding *adopted = &accuracy->explanations.items[i].finding;

		if (adopted->function && pgo_finding_is(adopted, PGO_TAG_NORETURN_LEAK) &&
		    strcmp(adopted->function, finding->function) == 0)
			return false;
	}
	return true;
}

static void print_finding(const struct page *page, const struct pgo_finding *finding)
{
	const struct pgo_tag_info *info = pgo_tag_find(finding->tag);
	const char *severity = pgo_severity_name(finding->severity);

	html(page, "<tr><td><span class=\"tag %s\">%s</span></td><td title=\"", severity, severity);
	html_text(page, info ? info->cause : "");
	html(page, "\">");
	html_text(page, finding->tag);
	html(page, "</td><td class=\"prose\">");
	if (finding->input) {
		html_input(page, finding->input);
		html(page, ": ");
	}
	html_message(page, finding->problem, finding->function);
	if (is_disproved(page->report->accuracy, finding)) {
		html(page, " <mark>The trace does not confirm that this is an error.</mark>");
	} else if (finding->advice) {
		html(page, "; ");
		html_message(page, fixes_fit_advice(page->report, finding->advice), NULL);
	}
	html(page, "</td></tr>\n");
}

void page_finding_rows(const struct page *page)
{
	const struct pgo_inventory *inventory = page->inventory;
	weighted_list findings = { 0 };

	for (size_t i = 0; i < inventory->findings.count; i++)
		vec_push(&findings, (struct weighted){ inventory->findings.items[i].severity, i });
	hot_part_keep(&findings, pgo_known(MAX_FINDINGS));
	for (size_t i = 0; i < findings.count; i++)
		print_finding(page, &inventory->findings.items[findings.items[i].index]);
	pgo_vec_deinit(&findings);
}

void page_findings_left_out(const struct page *page)
{
	html_left_out(page, MAX_FINDINGS, page->inventory->findings.count,
		      "findings, the least severe first", "pgodump check --format=json");
}
