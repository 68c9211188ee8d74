/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/recorder.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"
#include "support/memory.h"
#include "support/text.h"
#include "trace/recorder_files.h"
#include "trace/recorder_watch.h"

static const char *const callgrind[] = {
	"valgrind",
	"--tool=callgrind",
	"--dump-instr=yes",
	"--collect-jumps=yes",
	"--skip-plt=no",
	"--trace-children=yes",
	"--vgdb=no",
	/* The log then names each file before its debug information is read. */
	"--verbose",
	/* A child inherits the counts so far, which a dump sets back to zero. */
	"--dump-before=fork",
	"--dump-before=vfork",
	"--dump-before=fork@*",
	"--dump-before=posix_spawn@*",
	/* Counts do not outlive the process's image. */
	"--dump-before=execve",
};

bool recorder_strip_debug(const char *from, const char *to, struct pgo_error *err)
{
	const char *const objcopy[] = { "objcopy", "--strip-debug", "--", from, to, NULL };
	int status;

	if (!process_run(objcopy, (struct process_output){ STDERR_FILENO, STDERR_FILENO }, &status,
			 err))
		return false;
	if (status)
		return pgo_fail(err, PGO_E_SYSTEM, "objcopy could not strip %s", from);
	return true;
}

/* An option that names a file for each process. Valgrind expands every "%". To be freed. */
static char *file_option(const char *option, const char *directory, const char *prefix)
{
	text_buffer text = { 0 };

	text_append(&text, "%s=", option);
	for (; *directory; directory++)
		text_append(&text, "%c%s", *directory, *directory == '%' ? "%" : "");
	text_append(&text, "/%s%%p", prefix);
	return text.items;
}

static bool run_callgrind(struct recording *recording, const char *program, const char *directory,
			  struct pgo_error *err)
{
	struct recorder_watch watch;

	if (!recorder_watch_start(&watch, directory, err))
		return false;

	char *parts = file_option("--callgrind-out-file", directory, RECORDER_PART);
	char *logs = file_option("--log-file", directory, RECORDER_LOG);
	PGO_VEC(const char *) arguments = { 0 };

	for (size_t i = 0; i < PGO_LENGTH(callgrind); i++)
		vec_push(&arguments, callgrind[i]);
	vec_push(&arguments, parts);
	vec_push(&arguments, logs);
	vec_push(&arguments, "--");
	vec_push(&arguments, program);
	for (const char *const *word = recording->command + 1; *word; word++)
		vec_push(&arguments, *word);
	vec_push(&arguments, NULL);

	bool ok = process_run(arguments.items, recording->output, &recording->status, err);

	recorder_watch_stop(&watch);
	pgo_vec_deinit(&arguments);
	free(parts);
	free(logs);
	return ok;
}

static bool merge_parts(const char *directory, struct substitute substitute,
			struct recording *recording, struct pgo_error *err)
{
	struct trace_parts parts;

	if (!recorder_merge_parts(directory, substitute, recording->trace_path, &parts, err))
		return false;
	recording->parts = parts.merged;
	recording->lost = parts.lost;
	if (!parts.merged)
		return pgo_fail(err, PGO_E_SYSTEM,
				"valgrind ended with status %d and wrote no trace",
				recording->status);
	return true;
}

/* On return, failure->path is set if valgrind gave up over a file's DWARF. */
static bool attempt(struct recording *recording, struct substitute substitute,
		    struct debug_info_failure *failure, struct pgo_error *err)
{
	char *directory = pgo_scratch_create("pgodump", err);
	const char *program = substitute.copy ? substitute.copy : recording->command[0];
	bool ok = directory && run_callgrind(recording, program, directory, err);

	free(failure->path);
	*failure =
		ok ? recorder_find_debug_info_failure(directory) : (struct debug_info_failure){ 0 };
	if (failure->path)
		ok = pgo_fail(err, PGO_E_SYSTEM,
			      "valgrind cannot read the debug information of %s; build it with "
			      "-gdwarf-4, or run a copy made by 'objcopy --strip-debug', whose "
			      "trace is valid for the original",
			      failure->path);
	ok = ok && merge_parts(directory, substitute, recording, err);
	pgo_scratch_destroy(directory);
	return ok;
}

/* Beside the program if that is allowed, where it finds the same libraries and data. */
static char *create_copy_name(const char *program)
{
	const char *const stems[] = { program, P_tmpdir "/program" };

	for (size_t i = 0; i < PGO_LENGTH(stems); i++) {
		char *name = memory_printf("%s-pgodump-XXXXXX", stems[i]);
		int fd = mkstemp(name);

		if (fd >= 0) {
			close(fd);
			return name;
		}
		free(name);
	}
	return NULL;
}

static bool attempt_with_copy(struct recording *recording, const char *program,
			      struct debug_info_failure *failure, struct pgo_error *err)
{
	char *copy = create_copy_name(program);

	if (!copy)
		return false;
	recording->stripped = true;

	bool ok = recorder_strip_debug(program, copy, err);

	if (ok && chmod(copy, S_IRWXU) != 0)
		ok = pgo_fail_errno(err, copy);
	if (ok)
		ok = attempt(recording, (struct substitute){ copy, program }, failure, err);
	unlink(copy);
	free(copy);
	return ok;
}

/* Finds out before a long run, and leaves an earlier trace as it is. */
static bool check_writable(const char *path, struct pgo_error *err)
{
	bool existed = access(path, F_OK) == 0;
	FILE *file = fopen(path, "ae");

	if (!file)
		return pgo_fail_errno(err, path);
	fclose(file);
	if (!existed)
		unlink(path);
	return true;
}

bool recorder_run(struct recording *recording, struct pgo_error *err)
{
	if (!check_writable(recording->trace_path, err))
		return false;

	char *program = process_find(recording->command[0]);

	if (!program)
		return pgo_fail(err, PGO_E_SYSTEM, "%s: no such program", recording->command[0]);

	struct debug_info_failure failure = { 0 };
	bool ok = attempt(recording, (struct substitute){ 0 }, &failure, err);

	/* Valgrind 3.19 aborts on clang's DWARF 5. Trying again must not run anything twice. */
	if (failure.path && failure.before_start && strcmp(failure.path, program) == 0)
		ok = attempt_with_copy(recording, program, &failure, err);
	free(failure.path);
	free(program);
	return ok;
}
