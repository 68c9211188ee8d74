/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/recorded_options.h"

#include "support/intern.h"

static const struct known_option {
	const char *name;
	enum option_group kind;
} known_options[] = {
	{ "-fprofile-use", OPTIONS_PROFILE_USE },
	{ "-fprofile-instr-use", OPTIONS_PROFILE_USE },
	{ "-fprofile-instrument-use-path", OPTIONS_PROFILE_USE },
	{ "-fprofile-sample-use", OPTIONS_PROFILE_USE },
	{ "-fauto-profile", OPTIONS_PROFILE_USE },
	{ "-fbranch-probabilities", OPTIONS_PROFILE_USE },
	{ "-fprofile-generate", OPTIONS_INSTRUMENTATION },
	{ "-fprofile-instr-generate", OPTIONS_INSTRUMENTATION },
	{ "-fcs-profile-generate", OPTIONS_INSTRUMENTATION },
	{ "-fprofile-arcs", OPTIONS_INSTRUMENTATION },
	{ "-fmemory-profile", OPTIONS_INSTRUMENTATION },
	{ "--coverage", OPTIONS_INSTRUMENTATION },
	{ "-pg", OPTIONS_INSTRUMENTATION },
	{ "-flto", OPTIONS_LTO },
};

static bool is_word(const char *word, size_t length, const char *name)
{
	return length == strlen(name) && memcmp(word, name, length) == 0;
}

static void apply_option(struct recorded_options *options, const char *word, size_t length)
{
	const char *equals = memchr(word, '=', length);
	size_t skip = strlen("-fno");
	bool negated = pgo_starts_with(word, "-fno-");

	if (equals)
		length = (size_t)(equals - word);
	for (size_t i = 0; i < PGO_LENGTH(known_options); i++) {
		const char *name = known_options[i].name;
		const char **given = &options->given[known_options[i].kind];

		if (is_word(word, length, name))
			*given = name;
		else if (negated && *given == name &&
			 is_word(word + skip, length - skip, name + strlen("-f")))
			*given = NULL;
	}
}

static bool is_source(const char *word, size_t length)
{
	static const char *const endings[] = { ".c", ".cc", ".cpp", ".cxx", ".c++",
					       ".C", ".m",  ".mm",  ".i",   ".ii" };
	const char *dot = memrchr(word, '.', length);

	for (size_t i = 0; dot && i < PGO_LENGTH(endings); i++)
		if (is_word(dot, (size_t)(word + length - dot), endings[i]))
			return true;
	return false;
}

/* clang puts a backslash before a blank that is part of a word. */
static size_t word_length(const char *word)
{
	size_t length = 0;

	while (word[length] && word[length] != ' ')
		length += word[length] == '\\' && word[length + 1] ? 2 : 1;
	return length;
}

struct recorded_options recorded_options_parse(const char *text, struct pgo_names *strings)
{
	const char *first = strstr(text, " -"), *driver = strstr(text, " /");
	/* rustc records no options, whatever its version string holds. */
	struct recorded_options options = { .has_options = first && recorded_options_family(text) !=
									    FAMILY_RUSTC };
	const char *end = options.has_options ? first : text + strlen(text);

	if (driver && driver < end)
		end = driver;
	if (end > text)
		options.compiler = intern_copy(strings, text, (size_t)(end - text));
	for (const char *word = end; options.has_options && *word; word += *word == ' ') {
		size_t length = word_length(word);

		if (*word == '-')
			apply_option(&options, word, length);
		else if (!options.source && is_source(word, length))
			options.source = intern_copy(strings, word, length);
		word += length;
	}
	return options;
}

enum compiler_family recorded_options_family(const char *text)
{
	if (strstr(text, "rustc version"))
		return FAMILY_RUSTC;
	if (pgo_starts_with(text, "GCC: ") || pgo_starts_with(text, "GNU "))
		return FAMILY_GCC;
	return strstr(text, "clang") ? FAMILY_CLANG : FAMILY_UNKNOWN;
}
