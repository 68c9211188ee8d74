/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/invocation.h"

#include <stdio.h>

#include "launcher/launch.h"
#include "launcher/linker_command.h"
#include "launcher/tool.h"
#include "merge/options.h"

enum {
	OPTION_WIDTH = 32
};

static bool is_long_option(const char *word)
{
	return pgo_starts_with(word, "--") && word[2];
}

/* A driver moves a long command line into a response file, our word included. */
static bool supply_linker(struct invocation *invocation, char **arguments, struct pgo_error *err)
{
	const char *linker = getenv("PGOMETA_LINKER"), *named = NULL;
	word_list words = { 0 };
	bool ok =
		words_expand((const char *const *)arguments, &invocation->arena, &words, NULL, err);

	for (size_t i = 0; i < words.count; i++)
		if (pgo_starts_with(words.items[i], OWN_PREFIX OWN_LINKER))
			named = words.items[i] + strlen(OWN_PREFIX OWN_LINKER);
	pgo_vec_deinit(&words);
	linker = named ? named : linker && *linker ? linker : "cc";
	if (ok && strcmp(basename(linker), LAUNCHER_PROGRAM) == 0)
		return pgo_fail(err, PGO_E_MALFORMED, "the linker cannot be %s itself", linker);
	invocation->names_linker = named;
	if (ok && !pgo_vec_push(&invocation->command, linker))
		return pgo_fail_nomem(err);
	return ok;
}

/* Whether the long options at the start lead up to a command, and so must all be ours. */
static bool has_command(char **arguments)
{
	while (*arguments && is_long_option(*arguments))
		arguments++;
	return !*arguments || strcmp(*arguments, "--") == 0 || tool_is_command(*arguments);
}

bool invocation_parse(int argc, char **argv, struct invocation *ret, struct pgo_error *err)
{
	char **at = argv + (argc > 0);
	bool commanded = has_command(at);

	*ret = (struct invocation){ 0 };
	for (; *at && is_long_option(*at) && (commanded || merge_option_find(*at + 2)); at++) {
		ret->help = strcmp(*at, "--help") == 0;
		ret->version = strcmp(*at, "--version") == 0;
		if (ret->help || ret->version)
			return true;
		if (!pgo_vec_push(&ret->options, *at + 2))
			return pgo_fail_nomem(err);
	}
	if (*at && strcmp(*at, "--") == 0)
		at++;
	if (!*at)
		return pgo_fail(err, PGO_E_MALFORMED, "expected a link command");
	if (!commanded && !supply_linker(ret, at, err))
		return false;
	do {
		if (!pgo_vec_push(&ret->command, *at))
			return pgo_fail_nomem(err);
	} while (*at++);
	return true;
}

void invocation_deinit(struct invocation *invocation)
{
	pgo_vec_deinit(&invocation->options);
	pgo_vec_deinit(&invocation->command);
	pgo_arena_deinit(&invocation->arena);
}

static void print_option(const char *name, const char *argument, const char *help)
{
	int width = printf("  --%s%s%s", name, argument ? "=" : "", argument ? argument : "");

	printf("%*s %s\n", PGO_MAX(OPTION_WIDTH - width, 0), "", help);
}

void invocation_print_options(void)
{
	const struct merge_option *option;

	for (size_t i = 0; (option = merge_option_at(i)); i++)
		print_option(option->name, option->argument, option->help);
	print_option("help", NULL, "show this help");
	print_option("version", NULL, "show the version");
}

void invocation_print_help(void)
{
	puts("Usage: " LAUNCHER_PROGRAM " [--OPTION]... [--] LINK-COMMAND...\n"
	     "   or: " LAUNCHER_PROGRAM " LINKER-ARGUMENT...\n"
	     "Run a link, check the profile of what it linked, and add .pgometa to the output.\n"
	     "The second form runs $PGOMETA_LINKER (default: cc).\n\n"
	     "Options, which may also be in $PGOMETA_OPTIONS:");
	invocation_print_options();
}
