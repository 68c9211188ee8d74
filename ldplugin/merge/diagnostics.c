/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/diagnostics.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/fail.h"
#include "rules/findings.h"

enum {
	/* Parallel links share a terminal; writes of this size reach it whole. */
	BUFFER_SIZE = 4096,
	MAX_LINES_PER_TAG = 25
};

static void begin_line(struct pgo_out *out, const char *output)
{
	pgo_out_text(out, "pgometa: ");
	pgo_escape_text(out, output);
	pgo_out_text(out, ": ");
}

static void print_inputs(struct pgo_out *out, const char *output,
			 const struct pgo_inventory *inventory)
{
	const struct pgo_totals *totals = &inventory->totals;
	double share = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes).least;

	for (size_t i = 0; i < inventory->inputs.count; i++) {
		begin_line(out, output);
		pgo_escape_text(out, inventory->inputs.items[i].name);
		pgo_out_printf(out, ": %s\n", pgo_status_name(inventory->inputs.items[i].status));
	}
	begin_line(out, output);
	pgo_out_printf(out, "%s: %" PRIu64 " inputs, %" PRIu64 " functions, %zu call edges",
		       pgo_verdict_name(totals->verdict), totals->inputs,
		       pgo_coverage_sum(totals->coverage.functions), inventory->calls.count);
	if (!isnan(share))
		pgo_out_printf(out, "; %d%% of the code has a profile", (int)(share * 100));
	pgo_out_char(out, '\n');
}

static void print_unlisted(struct pgo_out *out, const char *output, enum pgo_tag tag,
			   enum pgo_severity severity, size_t count)
{
	char text[PGO_ERROR_MESSAGE_SIZE];

	snprintf(text, sizeof(text), "and %zu more; the option verbose lists them all", count);

	struct pgo_finding finding = pgo_finding_of(tag, text);

	finding.severity = severity;
	pgo_finding_write_text(out, output, &finding);
	pgo_out_flush(out);
}

void merge_print_findings(const char *output, const struct pgo_inventory *inventory, bool verbose)
{
	char buffer[BUFFER_SIZE];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);
	size_t seen[PGO_TAG_COUNT][PGO_SEVERITY_ERROR + 1] = { 0 };

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		/* No finding of a link is a stored one, so its tag is known. */
		if (verbose ||
		    (finding->severity != PGO_SEVERITY_NOTE &&
		     ++seen[pgo_tag_named(finding->tag)][finding->severity] <= MAX_LINES_PER_TAG))
			pgo_finding_write_text(&out, output, finding);
		pgo_out_flush(&out);
	}
	for (enum pgo_tag tag = 0; tag < PGO_TAG_COUNT; tag++)
		for (unsigned severity = 0; severity < PGO_LENGTH(seen[tag]); severity++)
			if (seen[tag][severity] > MAX_LINES_PER_TAG)
				print_unlisted(&out, output, tag, severity,
					       seen[tag][severity] - MAX_LINES_PER_TAG);
	if (verbose)
		print_inputs(&out, output, inventory);
	pgo_out_flush(&out);
}

void merge_print_diagnostic(enum pgo_severity severity, const char *output, const char *message)
{
	char buffer[BUFFER_SIZE];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_printf(&out, "pgometa: %s: ", pgo_severity_name(severity));
	pgo_escape_text(&out, output);
	pgo_out_text(&out, ": ");
	pgo_escape_text(&out, message);
	pgo_out_char(&out, '\n');
	pgo_out_flush(&out);
}
