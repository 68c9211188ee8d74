/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/pass_log.h"

#include "io/scan.h"
#include "support/intern.h"
#include "support/memory.h"

static const char *const profile_readers[] = {
	"pgo-instr-use",
	"sample-profile",
	/* Before LLVM 22, passes went by their class names. */
	"PGOInstrumentationUse",
	"SampleProfileLoaderPass",
};

/* "BISECT: [NOT ]running pass (NUMBER) PASS on SUBJECT", after any prefix that a build tool adds.
 */
static bool read_run(struct pass_log *log, char *line)
{
	static const char mark[] = "BISECT: ";
	char *at = strstr(line, mark);
	uint64_t number;

	if (!at || !scan_text(&at, mark))
		return false;
	scan_text(&at, "NOT ");

	const char *on = strstr(at, " on ");

	if (!scan_text(&at, "running pass (") || !scan_decimal(&at, &number) ||
	    number > INT32_MAX || !scan_text(&at, ") ") || !on || on < at)
		return false;

	const char *subject = on + strlen(" on ");
	struct pass_run run = { (uint32_t)number, intern_copy(&log->names, at, (size_t)(on - at)),
				intern_copy(&log->names, subject, strlen(subject)) };

	vec_push(&log->runs, run);
	log->compilations += run.number == 1;
	log->last = PGO_MAX(log->last, run.number);
	for (size_t i = 0; i < PGO_LENGTH(profile_readers); i++)
		if (strcmp(run.pass, profile_readers[i]) == 0)
			log->profile_read = PGO_MAX(log->profile_read, run.number);
	return true;
}

bool pass_log_read(struct lines *lines, struct pass_log *log, struct pgo_error *err)
{
	struct line line;
	enum pgo_step step;

	lines->is_log = true;
	while ((step = lines_next(lines, &line, err)) == PGO_STEP_ITEM) {
		if (read_run(log, line.text))
			continue;

		char **slot = &log->tail[log->other_lines++ % PASS_LOG_TAIL];

		free(*slot);
		*slot = memory_printf("%s", line.text);
	}
	return step == PGO_STEP_END;
}

void pass_log_deinit(struct pass_log *log)
{
	for (size_t i = 0; i < PASS_LOG_TAIL; i++)
		free(log->tail[i]);
	pgo_vec_deinit(&log->runs);
	pgo_names_deinit(&log->names);
	*log = (struct pass_log){ 0 };
}
