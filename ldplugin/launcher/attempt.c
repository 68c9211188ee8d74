/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/attempt.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launcher/additions.h"
#include "launcher/child.h"
#include "launcher/gold_errors.h"
#include "launcher/map_inputs.h"
#include "launcher/plugin_events.h"
#include "merge/lto_objects.h"
#include "preload/protocol.h"
#include "toolchain/map_flags.h"

/* In the order in which they are read: what mold claims is known before its trace names it. */
enum {
	PIPE_STDOUT,
	PIPE_EVENTS,
	PIPE_STDERR,
	PIPE_MAP,
	PIPE_COUNT
};

struct attempt {
	const struct attempt_request *request;
	struct additions additions;
	struct child_pipe pipes[PIPE_COUNT];
	struct plugin_events events;
	struct input_trace trace;
	struct merge_lto_objects objects;
};

/* The merge reads each input while the linker goes on. */
static void take_inputs(void *user)
{
	struct attempt *a = user;
	struct child_pipe *events = &a->pipes[PIPE_EVENTS], *trace = &a->pipes[PIPE_STDOUT];

	child_pipe_consume(events, plugin_events_take(&a->events, pgo_writer_bytes(&events->data)));
	child_pipe_consume(trace, input_trace_take(&a->trace, pgo_writer_bytes(&trace->data)));
}

static bool prepare(struct attempt *a, enum attempt_level level, struct pgo_error *err)
{
	struct child_pipe *pipes = a->pipes;

	if (level != ATTEMPT_PLAIN && !child_pipe_open(&pipes[PIPE_EVENTS], -1, err))
		return false;
	if (level == ATTEMPT_FULL && map_inputs_wanted(a->request->command) &&
	    !child_pipe_open(&pipes[PIPE_MAP], -1, err))
		return false;
	if (!additions_choose(a->request, level, pipes[PIPE_EVENTS].write_end,
			      pipes[PIPE_MAP].write_end, &a->additions))
		return pgo_fail_nomem(err);
	if (a->additions.uses_trace && !child_pipe_open(&pipes[PIPE_STDOUT], STDOUT_FILENO, err))
		return false;
	if (level == ATTEMPT_PLAIN && !a->additions.tolerates_gold_errors)
		return true;
	return child_pipe_open(&pipes[PIPE_STDERR], STDERR_FILENO, err);
}

static bool run_linker(struct attempt *a, int *status, struct pgo_error *err)
{
	const char *const *environment = environment_list(&a->additions.environment);
	word_list words = { 0 };
	int response_file = -1;

	if (!environment)
		return pgo_fail_nomem(err);

	bool ok = linker_command_write(a->request->command, &a->additions.changes, &words,
				       &response_file, err);

	if (ok) {
		struct child child = { .program = a->request->command->path,
				       .words = words.items,
				       .environment = environment,
				       .pipes = a->pipes,
				       .pipe_count = PIPE_COUNT,
				       .on_data = take_inputs,
				       .user = a };

		ok = child_run_piped(&child, status, err);
	}
	if (response_file >= 0)
		close(response_file);
	pgo_vec_deinit(&words);
	return ok;
}

/* False if memory ran out. */
static bool add_remaining_inputs(struct attempt *a, struct merge *merge)
{
	const struct additions *additions = &a->additions;
	const char *output = outputs_written(a->request->outputs);

	if (additions->uses_map && output &&
	    !map_inputs_add(&a->trace, pgo_writer_bytes(&a->pipes[PIPE_MAP].data), output))
		return false;
	if (additions->objects &&
	    !merge_add_lto_objects(merge, additions->objects, PRELOAD_CACHED_PREFIX, &a->objects))
		return false;
	if (additions->lto_flags)
		merge_expect_lto(merge, additions->lto_flags);
	if (a->objects.added < a->events.generated || a->objects.damaged)
		merge_note_hidden_inputs(merge, "the objects that LTO generated could not be kept, "
						"so set TMPDIR to a directory with free space");
	if (additions->uses_trace)
		merge_note_unknown_order(merge);
	if (linker_command_has(a->request->command, "fat-lto-objects"))
		merge_note_fat_lto_objects(merge);
	for (size_t i = 0; i < PIPE_COUNT; i++)
		if (a->pipes[i].data.failed)
			return false;
	return !a->events.failed && !a->trace.failed;
}

/* Someone outside wants the link to stop. */
static bool was_interrupted(int status)
{
	int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;

	return child_was_signalled() || number == SIGKILL || number == SIGTERM || number == SIGINT;
}

/* A link can take an hour, so it is not repeated if all that we added has plainly worked. */
static bool may_be_our_failure(const struct attempt *a, const struct attempt_result *result)
{
	if (result->status == 0 || was_interrupted(result->status))
		return false;
	return WIFSIGNALED(result->status) || !result->saw_inputs ||
	       (a->additions.changes_lto && (!a->objects.added || a->objects.damaged));
}

/* With --orphan-handling, a script has to name every section, and the user's cannot know ours. */
static bool has_our_orphans(const struct attempt *a, const struct attempt_result *result)
{
	struct pgo_bytes messages = pgo_writer_bytes(&a->pipes[PIPE_STDERR].data);

	return a->request->from_compiler_wrapper && !a->request->places_orphans &&
	       !was_interrupted(result->status) &&
	       linker_command_has(a->request->command, "orphan-handling") && messages.size &&
	       memmem(messages.data, messages.size, MAP_SECTION_NAME, strlen(MAP_SECTION_NAME));
}

/* Sets the members of `result` that say how to try again, and returns whether that is needed. */
static bool plan_retry(const struct attempt *a, enum attempt_level level,
		       struct attempt_result *result)
{
	result->has_orphans = has_our_orphans(a, result);
	if (result->has_orphans)
		result->next = level;
	else if (level == ATTEMPT_PLAIN || !may_be_our_failure(a, result))
		return false;
	else if (a->additions.changes_lto || a->additions.uses_map)
		result->next = ATTEMPT_OBSERVED;
	return !linker_command_reads_pipe(a->request->command);
}

static bool write_all(FILE *stream, const struct pgo_writer *text)
{
	return !text->bytes.count ||
	       (fwrite(text->bytes.items, text->bytes.count, 1, stream) == 1 &&
		fflush(stream) == 0);
}

/* What a linker does when it cannot print is for that linker to show. */
static bool pass_output_on(struct attempt *a)
{
	if (!write_all(stdout, &a->trace.rest) || !write_all(stdout, &a->pipes[PIPE_STDOUT].data)) {
		clearerr(stdout);
		return false;
	}
	write_all(stderr, &a->pipes[PIPE_STDERR].data);
	return true;
}

static void remove_output(const struct attempt *a)
{
	const char *output = outputs_written(a->request->outputs);

	if (output)
		unlink(output);
}

static void apply_gold_errors(struct attempt *a, struct attempt_result *result)
{
	if (gold_errors_remove(a->request->command, &a->pipes[PIPE_STDERR].data) || result->status)
		return;
	remove_output(a);
	result->status = W_EXITCODE(EXIT_FAILURE, 0);
}

static void collect_result(struct attempt *a, enum attempt_level level,
			   struct attempt_result *result)
{
	result->saw_inputs = a->events.count || a->trace.files.count;
	if (level != ATTEMPT_PLAIN && !add_remaining_inputs(a, result->merge)) {
		merge_destroy(result->merge);
		result->merge = NULL;
	}
	if (a->additions.tolerates_gold_errors)
		apply_gold_errors(a, result);
	result->retry = plan_retry(a, level, result);
	if (!result->retry && !pass_output_on(a)) {
		remove_output(a);
		result->retry = true;
		result->next = ATTEMPT_PLAIN;
	}
}

bool attempt_run(const struct attempt_request *request, enum attempt_level level,
		 struct attempt_result *ret, struct pgo_error *err)
{
	struct attempt a = { request, .additions = { .preloaded = -1 } };

	*ret = (struct attempt_result){ W_EXITCODE(EXIT_FAILURE, 0), merge_create(true) };
	for (size_t i = 0; i < PIPE_COUNT; i++)
		child_pipe_init(&a.pipes[i]);

	bool ok = prepare(&a, level, err);

	if (ok && !ret->merge && level != ATTEMPT_PLAIN)
		ok = pgo_fail_nomem(err);
	if (ok) {
		a.events = (struct plugin_events){ ret->merge,
						   request->command->family == FAMILY_GOLD };
		input_trace_init(&a.trace, request->command, ret->merge, a.additions.uses_map);
		ok = run_linker(&a, &ret->status, err);
	}
	if (ok)
		collect_result(&a, level, ret);
	else
		ret->retry = level != ATTEMPT_PLAIN;
	for (size_t i = 0; i < PIPE_COUNT; i++)
		child_pipe_deinit(&a.pipes[i]);
	input_trace_deinit(&a.trace);
	plugin_events_deinit(&a.events);
	additions_deinit(&a.additions);
	return ok;
}
