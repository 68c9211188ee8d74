/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/wrappers.h"

#include "preload/linker_name.h"

struct wrapper {
	const char *name;
	/* Its options that take a value, in one order. Without `letters`, it has no options. */
	const char *letters, *names[3];
	unsigned operands; /* between the options and the command */
	char directory_letter;
};

static const struct wrapper wrappers[] = {
	{ "ccache" },
	{ "sccache" },
	{ "distcc" },
	{ "icecc" },
	{ "chrt", "DPT", { "sched-deadline", "sched-period", "sched-runtime" }, .operands = 1 },
	{ "env", "Cau", { "chdir", "argv0", "unset" }, .directory_letter = 'C' },
	{ "ionice", "cn", { "class", "classdata" } },
	{ "nice", "n", { "adjustment" } },
	{ "nohup", "" },
	{ "prlimit", "" },
	{ "setsid", "" },
	{ "stdbuf", "ioe", { "input", "output", "error" } },
	{ "taskset", "", .operands = 1 },
	{ "time", "fo", { "format", "output" } },
	{ "timeout", "ks", { "kill-after", "signal" }, .operands = 1 },
};

static const struct wrapper *find(const char *program)
{
	size_t length;
	const char *stem = program_stem(program, &length);

	for (size_t i = 0; i < PGO_LENGTH(wrappers); i++)
		if (strncmp(wrappers[i].name, stem, length) == 0 && !wrappers[i].name[length])
			return &wrappers[i];
	return NULL;
}

bool wrapper_is_known(const char *program)
{
	return find(program);
}

/*
 * The letter of the option in `word` if it takes a value, or 0. Sets *value if that is in the same
 * word. As with getopt, a name may be shortened and letters may be joined.
 */
static char read_option(const struct wrapper *wrapper, const char *word, const char **value)
{
	if (word[1] != '-') {
		const char *letter = strpbrk(word, wrapper->letters);

		if (!letter)
			return 0;
		*value = letter[1] ? letter + 1 : NULL;
		return *letter;
	}

	const char *name = word + strlen("--"), *end = strchrnul(name, '=');

	*value = *end ? end + 1 : NULL;
	for (size_t i = 0; wrapper->letters[i]; i++)
		if (strncmp(wrapper->names[i], name, (size_t)(end - name)) == 0)
			return wrapper->letters[i];
	return 0;
}

static const char *const *skip_options(const struct wrapper *wrapper, const char *const *at,
				       const char **directory)
{
	for (; *at && **at == '-'; at++) {
		if (strcmp(*at, "--") == 0)
			return at + 1;

		const char *value = NULL;
		char letter = read_option(wrapper, *at, &value);

		if (letter && !value && at[1])
			value = *++at;
		if (letter && letter == wrapper->directory_letter)
			*directory = value;
	}
	return at;
}

/* As env and ccache take. A compiler's path can have the same sign. */
static bool is_assignment(const char *word)
{
	return word[strcspn(word, "=/")] == '=';
}

const char *const *wrapper_command(const char *const *words, const char **directory)
{
	const struct wrapper *wrapper = find(*words);
	const char *const *at = words + 1;

	if (!wrapper)
		return NULL;
	if (wrapper->letters)
		at = skip_options(wrapper, at, directory);
	for (unsigned i = 0; *at && i < wrapper->operands; i++)
		at++;
	while (*at && **at != '-' && is_assignment(*at))
		at++;
	return *at && **at != '-' ? at : NULL;
}
