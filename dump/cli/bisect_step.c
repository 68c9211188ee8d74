/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/bisect_step.h"

#include <fcntl.h>
#include <unistd.h>

#include "accuracy/accuracy_inputs.h"
#include "cli/console.h"
#include "support/memory.h"
#include "trace/recorder.h"

static bool report(const struct pgo_error *err)
{
	console_error("%s", err->message);
	return false;
}

/* Where a command's output goes. -1 on failure. */
static int open_log(const struct trial *trial, struct pgo_error *err)
{
	char *path = new_text("%s/log", trial->directory);
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (fd < 0)
		pgo_error_set_errno(err, path);
	free(path);
	return fd;
}

/* A command may print anything, so a line past the limit only ends the log. */
static void read_log(struct trial *trial)
{
	char *path = new_text("%s/log", trial->directory);
	struct pgo_error ignored;
	struct lines lines;

	pass_log_free(&trial->log);
	if (lines_open(&lines, path, &ignored)) {
		pass_log_read(&lines, &trial->log, &ignored);
		lines_close(&lines);
	}
	free(path);
}

static bool check_status(struct trial *trial, const char *what, int status)
{
	const struct pass_log *log = &trial->log;

	read_log(trial);
	if (!status)
		return true;
	console_error("the %s command ended with status %d", what, status);
	for (size_t i = log->other_lines - PGO_MIN(log->other_lines, (size_t)PASS_LOG_TAIL);
	     i < log->other_lines; i++)
		console_error("  %s", log->tail[i % PASS_LOG_TAIL]);
	return false;
}

static char *with_flags(const char *command, const char *flags)
{
	text_buffer result = { 0 };

	for (const char *mark; (mark = strstr(command, "{}")); command = mark + strlen("{}"))
		text_append(&result, "%.*s%s", (int)(mark - command), command, flags);
	text_append(&result, "%s", command);
	return result.items;
}

static bool build(struct trial *trial, const char *flags)
{
	struct pgo_error err;
	int status, fd = open_log(trial, &err);

	if (fd < 0)
		return report(&err);
	must(!setenv(TRIAL_FLAGS_VARIABLE, flags, true));

	char *command = with_flags(trial->build, flags);
	bool ran = process_run((const char *[]){ "sh", "-c", command, NULL },
			       (struct process_output){ fd, fd }, &status, &err);

	close(fd);
	free(command);
	return ran ? check_status(trial, "build", status) : report(&err);
}

bool trial_build(struct trial *trial, uint32_t limit)
{
	char *flags = new_text("-mllvm -opt-bisect-limit=%u", limit);
	bool ok = build(trial, flags);

	free(flags);
	trial->built |= trial->log.compilations != 0;
	if (ok && !trial->log.compilations)
		console_error(
			"the build did not list its passes: it must compile afresh each time, "
			"and give clang the flags in {} or $" TRIAL_FLAGS_VARIABLE);
	return ok && trial->log.compilations;
}

bool trial_restore(struct trial *trial)
{
	return build(trial, "");
}

static bool record(struct trial *trial, const char *trace)
{
	struct pgo_error err;
	int fd = open_log(trial, &err);
	struct recording recording = { (const char *[]){ "sh", "-c", trial->run, NULL },
				       trace,
				       { fd, fd } };

	if (fd < 0)
		return report(&err);

	/* The shell starts the binary, so no copy can stand in for it; it is rebuilt anyway. */
	bool ok = strip_debug_sections(trial->binary, trial->binary, &err) &&
		  record_trace(&recording, &err);

	close(fd);
	return ok ? check_status(trial, "run", recording.status) : report(&err);
}

static bool measure(const struct trial *trial, const char *trace, double *ret)
{
	struct measurement_request request = { trial->binary, &trace, 1, trial->functions,
					       .without_source = true };
	struct measurement measurement;
	struct pgo_error err;
	bool ok = measurement_load(&request, &measurement, &err) || report(&err);

	*ret = measurement.accuracy.metrics[trial->metric];
	measurement_free(&measurement);
	if (ok && isnan(*ret))
		console_error("%s is undefined for this build: %s",
			      metric_infos[trial->metric].name,
			      trial->functions.count
				      ? "the function must run and have a profile; mark it noinline"
				      : "it must use a profile");
	return ok && !isnan(*ret);
}

bool trial_score(struct trial *trial, double *ret)
{
	char *trace = new_text("%s/trace", trial->directory);
	bool ok = record(trial, trace) && measure(trial, trace, ret);

	free(trace);
	return ok;
}
