/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "flags/toolchain_query.h"

#include <sys/mman.h>
#include <unistd.h>

#include "io/process.h"
#include "support/memory.h"

/* The start of what a program printed. */
struct answer {
	char text[8192];
};

/* GCC prints its version and the link command before it says what went wrong. */
static const char *first_error(const struct answer *answer)
{
	const char *line = strstr(answer->text, "error: ");

	while (line && line > answer->text && line[-1] != '\n')
		line--;
	return line ? line : answer->text;
}

static bool capture(const char *const *arguments, struct answer *ret, struct pgo_error *err)
{
	int fd = memfd_create("answer", MFD_CLOEXEC), status;

	if (fd < 0)
		return pgo_fail_errno(err, "cannot create a buffer");

	bool ran = process_run(arguments, (struct process_output){ fd, fd }, &status, err);
	ssize_t size = pread(fd, ret->text, sizeof(ret->text) - 1, 0);

	close(fd);
	ret->text[PGO_MAX(size, 0)] = '\0';

	const char *cause = first_error(ret);

	if (!ran)
		return false;
	if (status != 0)
		return pgo_fail(err, PGO_E_SYSTEM, "%s failed: %.*s", arguments[0],
				(int)strcspn(cause, "\n"), cause);
	return true;
}

/* `second` may be NULL. */
static bool ask(const char *compiler, const char *first, const char *second, struct answer *ret,
		struct pgo_error *err)
{
	PGO_VEC(const char *) arguments = { 0 };
	char *words = memory_printf("%s", compiler), *rest;

	for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
		vec_push(&arguments, word);
	vec_push(&arguments, first);
	vec_push(&arguments, second);
	vec_push(&arguments, NULL);

	bool ok = capture(arguments.items, ret, err);

	pgo_vec_deinit(&arguments);
	free(words);
	return ok;
}

/* 0 if the label is missing. */
static unsigned number_after(const struct answer *answer, const char *label)
{
	const char *found = strstr(answer->text, label);

	return found ? (unsigned)strtoul(found + strlen(label), NULL, 10) : 0;
}

bool toolchain_query_compiler(const char *compiler, struct toolchain *toolchain,
			      struct pgo_error *err)
{
	struct answer answer;

	if (!ask(compiler, "--version", "--verbose", &answer, err))
		return false;
	if (!toolchain_identify(toolchain, answer.text))
		return pgo_fail(err, PGO_E_FORMAT, "%s is not clang, rustc or GCC", compiler);
	return true;
}

static enum linker_kind identify_linker(const struct answer *answer)
{
	/* mold and lld both say that they are compatible with GNU's linkers. */
	if (number_after(answer, "mold "))
		return LINKER_MOLD;
	if (number_after(answer, "LLD "))
		return LINKER_LLD;
	return strstr(answer->text, "GNU gold") ? LINKER_GOLD : LINKER_BFD;
}

static bool find_linker(const char *compiler, struct toolchain *toolchain, struct pgo_error *err)
{
	char *option = memory_printf("-print-prog-name=ld.%s", linker_name(toolchain->linker));
	struct answer answer;
	bool ok = ask(compiler, option, NULL, &answer, err);

	/* Symbolic links stay unresolved: lld acts by the name that it is run under. */
	if (ok)
		toolchain->linker_path =
			memory_printf("%.*s", (int)strcspn(answer.text, "\n"), answer.text);
	free(option);
	return ok;
}

bool toolchain_query_linker(const char *compiler, enum linker_kind wanted,
			    struct toolchain *toolchain, struct pgo_error *err)
{
	/* rustc cannot be asked without a crate to link. */
	if (toolchain->compiler == COMPILER_RUSTC) {
		toolchain->linker = wanted;
		return true;
	}

	char *choice = wanted ? memory_printf("-fuse-ld=%s", linker_name(wanted)) : NULL;
	struct answer answer;
	bool ok = ask(compiler, "-Wl,--version", choice, &answer, err);

	free(choice);
	if (!ok)
		return false;
	toolchain->linker = identify_linker(&answer);
	toolchain->lld_version = number_after(&answer, "LLD ");
	return toolchain->compiler != COMPILER_CLANG || find_linker(compiler, toolchain, err);
}
