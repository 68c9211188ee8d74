/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the targets for the trace readers share. */
#ifndef PGOMETA_FUZZ_TRACE_TARGET_H
#define PGOMETA_FUZZ_TRACE_TARGET_H

#include <stdlib.h>

#include "accuracy/accuracy_measure.h"
#include "accuracy/accuracy_print.h"
#include "fuzz.h"
#include "support/memory.h"
#include "trace/trace_formats.h"

/* The program that the seeds are traces of, which trace_seeds.py leaves beside the target. */
static inline const struct cfg *traced_program(void)
{
	static struct binary binary;
	static struct cfg cfg;
	struct pgo_error err;

	if (!cfg.binary) {
		char *self = must_have(realpath("/proc/self/exe", NULL));
		char *path = memory_printf("%s.program", self);

		must(binary_open(&binary, path, (string_list){ 0 }, &err) &&
		     cfg_load(&binary, &cfg, &err));
		free(self);
	}
	return &cfg;
}

static inline void score_trace(const struct trace *trace)
{
	const struct cfg *cfg = traced_program();
	struct doc doc = { discarded_output(), FORMAT_TEXT };
	struct observed_counts observed = { 0 };
	struct accuracy accuracy;
	struct pgo_error err;

	if (observed_counts_add_trace(&observed, cfg, "app", trace, "trace", &err)) {
		accuracy_measure(&accuracy, cfg, &observed, NULL, NULL);
		doc_begin(&doc);
		accuracy_print(&doc, &accuracy, &(struct accuracy_view){ "app", .top = 3 });
		doc_end(&doc);
		accuracy_deinit(&accuracy);
	}
	observed_counts_deinit(&observed);
}

static inline int fuzz_trace(const uint8_t *data, size_t size,
			     bool (*read)(struct lines *, struct trace *, struct pgo_error *))
{
	struct trace trace = { .format = "fuzzed" };
	struct pgo_error err;
	struct lines lines;

	lines_open_memory(&lines, (struct pgo_bytes){ data, size });
	if (read(&lines, &trace, &err))
		score_trace(&trace);
	trace_deinit(&trace);
	lines_deinit(&lines);
	return 0;
}

#endif
