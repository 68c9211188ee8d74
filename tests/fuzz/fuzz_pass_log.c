/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a build prints under -opt-bisect-limit. */
#include "accuracy/pass_log.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pass_log log = { 0 };
	struct pgo_error err;
	struct lines lines;

	lines_open_memory(&lines, (struct pgo_bytes){ data, size });
	pass_log_read(&lines, &log, &err);
	for (size_t i = 0; i < log.runs.count; i++)
		pgo_out_printf(discarded_output(), "%s %s", log.runs.items[i].pass,
			       log.runs.items[i].subject);
	pass_log_deinit(&log);
	lines_deinit(&lines);
	return 0;
}
