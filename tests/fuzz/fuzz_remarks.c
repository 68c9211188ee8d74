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

	remark_origin_find(log);

	remark_totals totals = remark_totals_count(&index);
	struct remark_misses misses = remark_misses_find(&index, false);

	doc_begin(&doc);
	remark_print_totals(&doc, log, &totals);
	remark_print_misses(&doc, log, &misses, false, SIZE_MAX);
	for (size_t i = 0; i < PGO_LENGTH(calls); i++) {
		remark_history history = remark_history_find(&index, calls[i]);

		remark_print_history(&doc, log, &history, calls[i]);
		pgo_vec_deinit(&history);
	}
	doc_end(&doc);
	pgo_vec_deinit(&totals);
	pgo_vec_deinit(&misses.list);
	remark_index_deinit(&index);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct remark_log log = { 0 };
	struct pgo_error err;
	struct lines lines;

	lines_open_memory(&lines, (struct pgo_bytes){ data, size });
	if (remark_stream_read(&lines, size % PHASE_COUNT, &log, &err))
		print_all(&log, size % 3 ? FORMAT_TEXT : FORMAT_JSON);
	lines_deinit(&lines);
	remark_log_deinit(&log);
	return 0;
}
