/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check_junit.h"

#include "output/escape.h"

static void begin_case(struct pgo_out *out, const char *name)
{
	pgo_out_text(out, "    <testcase classname=\"pgodump.check\" name=\"");
	escape_xml(out, name);
	pgo_out_text(out, "\">\n");
}

static void write_findings(struct pgo_out *out, const struct placed_finding *findings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct pgo_finding *finding = &findings[i].finding;
		const char *const parts[] = { pgo_severity_name(finding->severity),
					      findings[i].path, finding->tag, finding->input };

		for (size_t part = 0; part < PGO_LENGTH(parts) && parts[part]; part++) {
			escape_xml(out, parts[part]);
			pgo_out_text(out, ": ");
		}
		escape_xml(out, finding->message);
		pgo_out_char(out, '\n');
	}
}

/* An unknown verdict is a failure, since CI systems let a skipped test pass. */
static void write_case(struct pgo_out *out, const struct check_report *report,
		       const struct check_case *item)
{
	begin_case(out, item->path);
	if (item->finding_count) {
		const struct placed_finding *findings =
			&report->findings.items[item->first_finding];
		const struct placed_finding *decisive = findings;
		bool passed = item->verdict == PGO_VERDICT_PASS;

		while (decisive->verdict != item->verdict)
			decisive++;
		if (passed) {
			pgo_out_text(out, "      <system-out>");
		} else {
			pgo_out_text(out, "      <failure type=\"");
			escape_xml(out, decisive->finding.tag);
			pgo_out_printf(out, "\" message=\"%s: ", pgo_verdict_name(item->verdict));
			escape_xml(out, decisive->finding.message);
			pgo_out_text(out, "\">");
		}
		write_findings(out, findings, item->finding_count);
		pgo_out_text(out, passed ? "</system-out>\n" : "</failure>\n");
	}
	pgo_out_text(out, "    </testcase>\n");
}

void check_junit_print(struct pgo_out *out, const struct check_report *report)
{
	const struct check_inputs *inputs = report->inputs;
	size_t failures = 0, errors = inputs->unreadable.count;

	for (size_t i = 0; i < report->cases.count; i++)
		failures += report->cases.items[i].verdict != PGO_VERDICT_PASS;
	pgo_out_printf(out,
		       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		       "  <testsuite name=\"pgodump check\" tests=\"%zu\" failures=\"%zu\" "
		       "errors=\"%zu\" skipped=\"0\">\n",
		       report->cases.count + errors, failures, errors);
	for (size_t i = 0; i < report->cases.count; i++)
		write_case(out, report, &report->cases.items[i]);
	for (size_t i = 0; i < errors; i++) {
		begin_case(out, inputs->unreadable.items[i].shown);
		pgo_out_text(out, "      <error type=\"unreadable\" message=\"");
		escape_xml(out, inputs->unreadable.items[i].message);
		pgo_out_text(out, "\"/>\n    </testcase>\n");
	}
	pgo_out_text(out, "  </testsuite>\n</testsuites>\n");
}
