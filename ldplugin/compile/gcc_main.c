/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * pgometa-as, which gcc.specs makes GCC run in place of the assembler. It gives the real one the
 * text with a block map and a unit record; if that fails, with the record; and at last as it was.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/mapping.h"
#include "compile/gcc_driver.h"
#include "compile/gcc_rewrite.h"
#include "compile/gcc_unit.h"
#include "launcher/child.h"

/* Set for our children. Were one of them this program again, it would start copies without end. */
#define RUNNING "PGOMETA_AS_RUNNING"

enum {
	BUFFER_SIZE = 1 << 16
};

struct assembly {
	struct gcc_compile compile;
	const char *input, *scratch;
	char **arguments; /* the assembler's */

	struct pgo_arena arena;
	struct gcc_options options;
	word_list command; /* the assembler's, without its input */
	struct pgo_bytes text;
	struct pgo_unit unit;
};

static int complain(const struct pgo_error *err, int status)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_text(&out, "pgometa-as: ");
	pgo_escape_text(&out, err->message);
	pgo_out_char(&out, '\n');
	pgo_out_flush(&out);
	return status;
}

static bool refuse_reentry(struct pgo_error *err)
{
	if (getenv(RUNNING))
		return pgo_fail(err, PGO_E_SYSTEM,
				"was started by itself; the assembler that GCC names must be the "
				"real one");
	if (setenv(RUNNING, "1", 1) != 0)
		return pgo_fail_nomem(err);
	return true;
}

static void take_value(const char *word, const char *option, const char **ret)
{
	if (pgo_starts_with(word, option))
		*ret = word + strlen(option);
}

static bool read_arguments(struct assembly *a, char **words, struct pgo_error *err)
{
	/* Other words are further sources, for languages that compile several at once. */
	for (; *words && strcmp(*words, "--") != 0; words++) {
		a->compile.partition |= strcmp(*words, "--partition") == 0;
		take_value(*words, "--gcc=", &a->compile.version);
		take_value(*words, "--base=", &a->compile.base);
		take_value(*words, "--source=", &a->compile.source);
		take_value(*words, "--dump=", &a->compile.dump);
		take_value(*words, "--input=", &a->input);
		take_value(*words, "--scratch=", &a->scratch);
	}
	if (!*words || !a->compile.version || !a->input || !a->scratch ||
	    (!a->compile.partition && (!a->compile.base || !a->compile.source)))
		return pgo_fail(err, PGO_E_FORMAT, "only GCC runs this program, through gcc.specs");
	a->arguments = words + 1;
	return true;
}

static bool find_assembler(struct assembly *a, struct pgo_error *err)
{
	const char *options = getenv("COLLECT_GCC_OPTIONS");

	if (!gcc_options_read(&a->options, options ? options : "", &a->arena))
		return pgo_fail_nomem(err);

	const char *assembler = gcc_driver_ask(&a->options, "-print-prog-name=as", &a->arena, err);

	if (!assembler)
		return false;

	bool ok = pgo_vec_push(&a->command, assembler);

	for (char **word = a->arguments; ok && *word; word++)
		ok = pgo_vec_push(&a->command, *word);
	if (!ok || !pgo_vec_reserve(&a->command, 2))
		return pgo_fail_nomem(err);
	return true;
}

static const char *const *command_for(struct assembly *a, const char *input)
{
	a->command.items[a->command.count] = input;
	a->command.items[a->command.count + 1] = NULL;
	return a->command.items;
}

static bool write_scratch(struct assembly *a, const struct gcc_target *target,
			  struct pgo_error *err)
{
	static char buffer[BUFFER_SIZE];
	FILE *file = fopen(a->scratch, "we");

	if (!file)
		return pgo_fail_errno(err, "cannot write a temporary file");

	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, file);
	bool ok = gcc_rewrite(gcc_text_over(a->text), target, &a->unit, &out, err);
	bool written = pgo_out_flush(&out);

	if ((fclose(file) != 0 || !written) && ok)
		return pgo_fail_errno(err, "cannot write a temporary file");
	return ok;
}

static void repeat_messages(int fd)
{
	char buffer[BUFSIZ];
	ssize_t size;

	for (off_t at = 0; (size = pread(fd, buffer, sizeof(buffer), at)) > 0; at += size)
		fwrite(buffer, 1, (size_t)size, stderr);
}

/* True if there is no more to try. The messages of a failure are dropped: they may be our fault. */
static bool try_to_assemble(struct assembly *a, const struct gcc_target *target, int *status,
			    struct pgo_error *err)
{
	int messages = memfd_create("messages", MFD_CLOEXEC);

	if (messages < 0)
		return pgo_fail_errno(err, "cannot keep the assembler's messages");

	bool done = write_scratch(a, target, err) &&
		    child_run(command_for(a, a->scratch), messages, status, err);

	if (done && WIFEXITED(*status) && WEXITSTATUS(*status) != 0)
		done = pgo_fail(err, PGO_E_SYSTEM, "the assembler refused the text with the map");
	if (done)
		repeat_messages(messages);
	close(messages);
	return done;
}

/* A link's options need not mention the profile that its objects were compiled with. */
static bool wants_map(const struct assembly *a)
{
	return a->options.uses_counts || a->options.uses_samples ||
	       (a->compile.partition && gcc_shows_profile(gcc_text_over(a->text)));
}

static bool assemble_with_map(struct assembly *a, int *status)
{
	struct pgo_error err;
	const char *triple = gcc_driver_ask(&a->options, "-dumpmachine", &a->arena, &err);
	const struct gcc_target *target = triple ? gcc_target_named(triple) : NULL;

	if (triple && !target) {
		a->unit.map = PGO_UNIT_MAP_UNSUPPORTED;
		a->unit.map_problem = pgo_arena_printf(
			&a->arena, "pgometa does not read GCC's assembly for %s", triple);
		return false;
	}
	a->unit.map = PGO_UNIT_MAP_ASKED;
	if (target && try_to_assemble(a, target, status, &err))
		return true;
	a->unit.map = PGO_UNIT_MAP_NOT_UNDERSTOOD;
	a->unit.map_problem = pgo_arena_strdup(&a->arena, err.message);
	return false;
}

/* Returns a status as waitpid gives it. */
static int assemble(struct assembly *a)
{
	struct pgo_error err;
	int status = 0;
	bool done = pgo_mapping_open(a->input, &a->text, &err) &&
		    gcc_unit_describe(&a->compile, &a->options, &a->unit) &&
		    ((wants_map(a) && assemble_with_map(a, &status)) ||
		     try_to_assemble(a, NULL, &status, &err));

	/* GCC would keep these under -save-temps. */
	unlink(a->scratch);
	if (a->compile.dump)
		unlink(a->compile.dump);
	if (done)
		return status;
	if (child_was_signalled())
		return W_EXITCODE(EXIT_FAILURE, 0);
	status = child_become(command_for(a, a->input), &err);
	return complain(&err, status);
}

int main(int argc, char **argv)
{
	struct assembly a = { 0 };
	struct pgo_error err;
	int status;

	if (refuse_reentry(&err) && read_arguments(&a, argv + (argc > 0), &err) &&
	    find_assembler(&a, &err))
		status = assemble(&a);
	else
		status = complain(&err, W_EXITCODE(EXIT_FAILURE, 0));
	pgo_unit_deinit(&a.unit);
	pgo_mapping_deinit(&a.text);
	pgo_vec_deinit(&a.command);
	gcc_options_deinit(&a.options);
	pgo_arena_deinit(&a.arena);
	return child_finish(status);
}
