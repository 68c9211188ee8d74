/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/driver.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/writer.h"
#include "launcher/child.h"
#include "launcher/outputs.h"
#include "launcher/preloading.h"
#include "merge/finish_link.h"
#include "preload/protocol.h"

#define ENV_OPTIONS "PGOMETA_PRELOAD_OPTIONS"
#define ENV_FROM_WRAPPER "PGOMETA_PRELOAD_FROM_CC"
/* The path of a file in the outermost launcher's memory, which grows when a linker is reached. */
#define ENV_MARKER "PGOMETA_PRELOAD_MARKER"
#define MARKER_NAME "pgometa-link"

const char *driver_inherited_options(void)
{
	return getenv(ENV_OPTIONS);
}

/* A server that the driver started can outlive it, and its process ID can then be another's. */
static void set_marker(const char *path)
{
	char target[PATH_MAX] = "";

	if (readlink(path, target, sizeof(target) - 1) < 0 ||
	    !pgo_starts_with(target, "/memfd:" MARKER_NAME))
		return;
	(void)!truncate(path, 1);
}

bool driver_claim_link(void)
{
	const char *marker = getenv(ENV_MARKER);

	if (marker)
		set_marker(marker);
	unsetenv(PRELOAD_ENV_LAUNCHER);
	return getenv(ENV_FROM_WRAPPER);
}

static void pass_options(struct environment *environment, const struct launch *launch)
{
	const char *inherited = driver_inherited_options();
	struct pgo_writer text = { 0 };
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &text);

	pgo_out_text(&out, inherited ? inherited : "");
	for (size_t i = 0; i < launch->options->count; i++)
		words_write(&out, launch->options->items[i]);
	pgo_out_char(&out, '\0');
	if (pgo_out_flush(&out))
		environment_set(environment, ENV_OPTIONS, (const char *)text.bytes.items);
	else
		environment->failed = true;
	pgo_writer_deinit(&text);
	if (launch->from_compiler_wrapper)
		environment_set(environment, ENV_FROM_WRAPPER, "1");
}

/* Returns what preloading_set does. */
static int divert_linkers(struct environment *environment, int marker)
{
	char *launcher = pgo_installed_program(LAUNCHER_PROGRAM);
	char *library = pgo_installed_library(PRELOAD_DRIVER_LIBRARY);
	char path[sizeof("/proc/-2147483648/fd/-2147483648")];
	int fd = preloading_set(environment, launcher ? library : NULL);

	environment_set(environment, PRELOAD_ENV_LAUNCHER, launcher);
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), marker);
	if (marker >= 0)
		environment_set(environment, ENV_MARKER, path);
	free(launcher);
	free(library);
	return fd;
}

static bool is_linked_file(const char *path)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_open(path, &err);
	bool linked = obj && !pgo_object_is_relocatable(obj);

	pgo_object_destroy(obj);
	return linked;
}

static bool stops_before_linking(const word_list *arguments)
{
	static const char *const options[] = { "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only" };

	for (size_t i = 0; i < arguments->count; i++)
		for (size_t k = 0; k < PGO_LENGTH(options); k++)
			if (strcmp(arguments->items[i], options[k]) == 0)
				return true;
	return false;
}

/*
 * No linker was reached. Mostly the command was no link, or failed earlier. But a driver that is
 * linked statically, or that clears its environment, ignores our library. Returns the new status.
 */
static int finish_without_linker(const word_list *arguments, const output_candidates *outputs,
				 const struct merge_options *options, int status)
{
	if (stops_before_linking(arguments))
		return status;
	if (status != 0) {
		merge_abandon_link(options);
		return status;
	}

	const char *output = outputs_written(outputs);

	if (!output || !is_linked_file(output))
		return status;

	struct merge *merge = merge_create(false);

	merge_begin_link(options);
	if (merge)
		merge_note_hidden_inputs(merge, "have the compiler run pgometa-link as its linker, "
						"with the flags from 'pgodump flags --link'");
	if (!merge_finish_link(merge, options, output))
		status = W_EXITCODE(EXIT_FAILURE, 0);
	merge_destroy(merge);
	return status;
}

static bool run_diverted(const struct launch *launch, const char *program, int marker, int *status,
			 struct pgo_error *err)
{
	struct environment environment = { 0 };
	int preloaded = divert_linkers(&environment, marker);

	pass_options(&environment, launch);

	struct child child = { program, launch->words };
	struct before_link server;
	bool ok = before_link_init(&server, launch->before_link, &environment, &child, err);

	if (ok) {
		child.environment = environment_list(&environment);
		ok = child.environment ? child_run_piped(&child, status, err) : pgo_fail_nomem(err);
	}
	before_link_deinit(&server);
	if (preloaded >= 0)
		close(preloaded);
	environment_deinit(&environment);
	return ok;
}

/* A response file that cannot be opened is for the driver to complain of. */
static bool expand_arguments(const struct launch *launch, struct pgo_arena *arena, word_list *ret)
{
	struct pgo_error err;

	return words_expand(launch->words + 1, arena, ret, NULL, &err) || err.fault != PGO_E_NOMEM;
}

bool driver_run(const struct launch *launch, const char *program,
		const struct merge_options *options, int *status, struct pgo_error *err)
{
	*status = W_EXITCODE(EXIT_FAILURE, 0);
	/* The outermost launcher looks out for a link that escapes. */
	if (getenv(PRELOAD_ENV_LAUNCHER))
		return run_diverted(launch, program, -1, status, err);

	struct pgo_arena arena = { 0 };
	word_list arguments = { 0 };
	output_candidates outputs = { 0 };
	int marker = memfd_create(MARKER_NAME, MFD_CLOEXEC);
	bool ok =
		expand_arguments(launch, &arena, &arguments) && outputs_find(&arguments, &outputs);

	if (ok)
		ok = run_diverted(launch, program, marker, status, err);
	else
		pgo_fail_nomem(err);
	if (ok && marker >= 0 && lseek(marker, 0, SEEK_END) == 0)
		*status = finish_without_linker(&arguments, &outputs, options, *status);
	if (marker >= 0)
		close(marker);
	pgo_vec_deinit(&outputs);
	pgo_vec_deinit(&arguments);
	pgo_arena_deinit(&arena);
	return ok;
}
