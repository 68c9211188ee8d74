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
static int open_log(const struct bisect_step *step, struct pgo_error *err)
{
	char *path = memory_printf("%s/log", step->directory);
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (fd < 0)
		pgo_error_set_errno(err, path);
	free(path);
	return fd;
}

/* A command may print anything, so a line past the limit only ends the log. */
static void read_log(struct bisect_step *step)
{
	char *path = memory_printf("%s/log", step->directory);
	struct pgo_error ignored;
	struct lines lines;

	pass_log_deinit(&step->log);
	if (lines_open(&lines, path, &ignored)) {
		pass_log_read(&lines, &step->log, &ignored);
		lines_deinit(&lines);
	}
	free(path);
}

static bool check_status(struct bisect_step *step, const char *what, int status)
{
	const struct pass_log *log = &step->log;

	read_log(step);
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

static bool build(struct bisect_step *step, const char *flags)
{
	struct pgo_error err;
	int status, fd = open_log(step, &err);

	if (fd < 0)
		return report(&err);
	must(!setenv(BISECT_FLAGS_VARIABLE, flags, true));

	char *command = with_flags(step->build, flags);
	bool ran = process_run((const char *[]){ "sh", "-c", command, NULL },
			       (struct process_output){ fd, fd }, &status, &err);

	close(fd);
	free(command);
	if (!ran)
		return report(&err);
	return check_status(step, "build", status);
}

static bool refused_by_gcc(const struct pass_log *log)
{
	for (size_t i = 0; i < PGO_MIN(log->other_lines, (size_t)PASS_LOG_TAIL); i++)
		if (strstr(log->tail[i], "unrecognized command-line option") &&
		    strstr(log->tail[i], "-mllvm"))
			return true;
	return false;
}

static bool has_code_from_gcc(const char *path)
{
	struct binary binary;
	struct pgo_error unused;
	bool found = binary_open(&binary, path, (string_list){ 0 }, &unused) &&
		     pgo_section_named(binary.obj, PGO_GCC_SECTION);

	binary_deinit(&binary);
	return found;
}

bool bisect_step_build(struct bisect_step *step, uint32_t limit)
{
	char *flags = memory_printf("-mllvm -opt-bisect-limit=%u", limit);
	bool ok = build(step, flags);

	free(flags);
	step->built |= step->log.compilations != 0;
	if (!step->log.compilations &&
	    (refused_by_gcc(&step->log) || has_code_from_gcc(step->binary)))
		console_error(
			"a build by GCC cannot be bisected: only clang can list its passes and "
			"stop optimising after a given one");
	else if (ok && !step->log.compilations)
		console_error("the build did not list its passes: it must compile again each time, "
			      "and give clang the flags in {} or $" BISECT_FLAGS_VARIABLE);
	else if (ok && step->log.compilations > 1)
		console_error("%zu compilations received the limit, and each numbers its own "
			      "passes; give the flags to one source file only",
			      step->log.compilations);
	return ok && step->log.compilations == 1;
}

bool bisect_step_restore(struct bisect_step *step)
{
	return build(step, "");
}

static bool record(struct bisect_step *step, const char *trace)
{
	struct pgo_error err;
	int fd = open_log(step, &err);
	struct recording recording = { (const char *[]){ "sh", "-c", step->run, NULL },
				       trace,
				       { fd, fd } };

	if (fd < 0)
		return report(&err);

	/* The shell starts the binary, so no copy can stand in for it; it is rebuilt anyway. */
	bool ok = recorder_strip_debug(step->binary, step->binary, &err) &&
		  recorder_run(&recording, &err);

	close(fd);
	if (!ok)
		return report(&err);
	return check_status(step, "run", recording.status);
}

static bool measure(const struct bisect_step *step, const char *trace, double *ret)
{
	struct accuracy_request request = {
		&trace, 1, { step->functions.items, step->functions.count }, .without_source = true
	};
	struct accuracy_inputs inputs = { 0 };
	struct binary binary;
	struct pgo_error err;
	bool ok = binary_open(&binary, step->binary, (string_list){ 0 }, &err);

	if (!ok)
		pgo_error_prefix(&err, "%s", step->binary);
	else
		ok = accuracy_inputs_load(&binary, &request, &inputs, &err);
	*ret = inputs.accuracy.metrics[step->metric];
	accuracy_inputs_deinit(&inputs);
	binary_deinit(&binary);
	if (!ok)
		return report(&err);
	if (isnan(*ret))
		console_error("%s is undefined for this build: %s", metric_infos[step->metric].name,
			      step->functions.count
				      ? "the function must run and have a profile; mark it noinline"
				      : "it must use a profile");
	return !isnan(*ret);
}

bool bisect_step_score(struct bisect_step *step, double *ret)
{
	char *trace = memory_printf("%s/trace", step->directory);
	bool ok = record(step, trace) && measure(step, trace, ret);

	free(trace);
	return ok;
}
