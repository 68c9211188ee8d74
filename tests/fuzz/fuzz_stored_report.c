/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A stored accuracy report, compared with an empty one and with itself. */
#include "accuracy/build_diff_compare.h"
#include "accuracy/build_diff_print.h"
#include "accuracy/stored_report.h"
#include "fuzz.h"

static void compare(const struct scorecard *old, const struct scorecard *new, enum format format)
{
	struct build_diff diff = build_diff_compare(old, new);
	struct doc doc = { discarded_output(), format };

	doc_begin(&doc);
	build_diff_print(&doc, &diff, 3);
	doc_end(&doc);
	build_diff_deinit(&diff);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct scorecard card, empty;
	struct pgo_error err;
	struct lines lines;

	scorecard_init(&card, "report");
	scorecard_init(&empty, "empty");
	empty.scored = true;
	lines_open_memory(&lines, (struct pgo_bytes){ data, size });
	if (stored_report_read(&lines, &card, &err)) {
		compare(&card, &card, FORMAT_JSON);
		compare(&empty, &card, FORMAT_MARKDOWN);
		compare(&card, &empty, FORMAT_TEXT);
	}
	lines_deinit(&lines);
	scorecard_deinit(&card);
	return 0;
}
