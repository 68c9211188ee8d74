/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_options.h"

/* Quoted as for the shell: 'a b' 'it'\''s'. Returns the end of the word in `text`. */
static const char *copy_word(const char *text, char *to)
{
	for (bool quoted = false; *text && (quoted || *text != ' '); text++) {
		if (*text == '\'')
			quoted = !quoted;
		else if (!quoted && *text == '\\' && text[1])
			*to++ = *++text;
		else
			*to++ = *text;
	}
	return text + strspn(text, " ");
}

/* Follows -fNAME, -fNAME=VALUE and -fno-NAME; the last one counts. False for other words. */
static bool follow_flag(const char *word, const char *name, bool *flag, const char **value)
{
	bool negated = pgo_starts_with(word, "-fno-");

	if (!pgo_starts_with(word, "-f"))
		return false;
	word += strlen(negated ? "-fno-" : "-f");
	if (!pgo_starts_with(word, name))
		return false;
	word += strlen(name);
	if (*word && *word != '=')
		return false;
	if (flag)
		*flag = !negated;
	if (*word && value)
		*value = word + 1;
	return true;
}

/* -fprofile-use sets -fbranch-probabilities, unless that or its negation is given anywhere. */
static void follow_counts(struct gcc_options *options, const char *word)
{
	bool *implied = options->names_probabilities ? NULL : &options->uses_counts;

	follow_flag(word, "profile-use", implied, &options->profile_directory);
	options->names_probabilities |=
		follow_flag(word, "branch-probabilities", &options->uses_counts, NULL);
}

static void follow_word(struct gcc_options *options, const char *word)
{
	follow_counts(options, word);
	follow_flag(word, "auto-profile", &options->uses_samples, &options->sample_profile);
	follow_flag(word, "profile-partial-training", &options->partial_training, NULL);
	follow_flag(word, "profile-generate", &options->instruments, &options->profile_directory);
	follow_flag(word, "profile-arcs", &options->instruments, NULL);
	follow_flag(word, "profile-dir", NULL, &options->profile_directory);
	follow_flag(word, "profile-prefix-path", NULL, &options->profile_prefix);
	follow_flag(word, "lto", &options->lto, NULL);
	if (strcmp(word, "-coverage") == 0)
		options->instruments = true;
	if (pgo_starts_with(word, "-O"))
		options->optimisation = word;
}

bool gcc_options_read(struct gcc_options *options, const char *text, struct pgo_arena *arena)
{
	char *word = pgo_arena_alloc(arena, strlen(text) + 1, 1);

	if (!word)
		return false;
	for (const char *previous = ""; *text; previous = word, word += strlen(word) + 1) {
		text = copy_word(text, word);
		if (strcmp(previous, "-B") != 0)
			follow_word(options, word);
		else if (!pgo_vec_push(&options->program_directories, word))
			return false;
	}
	return true;
}

void gcc_options_deinit(struct gcc_options *options)
{
	pgo_vec_deinit(&options->program_directories);
}
