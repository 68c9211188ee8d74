/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An optimisation record: the splitter, the sieve, the parser, and every table made from them. */
#include "fuzz.h"
#include "remarks/remark_origin.h"
#include "remarks/remark_print.h"
#include "remarks/remark_stream.h"

static void print_all(struct remark_log *log, enum format format)
{
	static const char *const calls[] = { "*", "main.c:29:10" };
	struct doc doc = { .out = discarded_output(), .format = format };
	struct remark_index index = { log };

	remarks_find_origins(log);

	remark_totals totals = remarks_total(&index);
	struct remark_misses misses = remarks_find_misses(&index, false);

	doc_begin(&doc);
	print_remark_totals(&doc, log, &totals);
	print_remark_misses(&doc, log, &misses, false, SIZE_MAX);
	for (size_t i = 0; i < PGO_LENGTH(calls); i++) {
		remark_history history = remarks_history(&index, calls[i]);

		print_remark_history(&doc, log, &history, calls[i]);
		pgo_vec_free(&history);
	}
	doc_end(&doc);
	pgo_vec_free(&totals);
	pgo_vec_free(&misses.list);
	remark_index_free(&index);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct remark_log log = { 0 };
	struct pgo_error err;
	struct lines lines;

	lines_open_memory(&lines, (struct pgo_bytes){ data, size });
	if (remarks_read_lines(&lines, size % PHASE_COUNT, &log, &err))
		print_all(&log, size % 3 ? FORMAT_TEXT : FORMAT_JSON);
	lines_close(&lines);
	remark_log_free(&log);
	return 0;
}
