/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of the running GCC, which its driver leaves in $COLLECT_GCC_OPTIONS. */
#ifndef PGOMETA_COMPILE_GCC_OPTIONS_H
#define PGOMETA_COMPILE_GCC_OPTIONS_H

#include "launcher/words.h"

/* A zeroed struct is empty. */
struct gcc_options {
	bool uses_counts, uses_samples, partial_training;
	bool names_probabilities; /* -fbranch-probabilities or its negation was given */
	bool instruments;
	bool lto;
	const char *optimisation;      /* or NULL, like the next three */
	const char *sample_profile;    /* the value of -fauto-profile= */
	const char *profile_directory; /* of -fprofile-dir= or -fprofile-use= */
	const char *profile_prefix;    /* of -fprofile-prefix-path= */
	word_list program_directories; /* of -B */
};

/* Strings go to `arena`. False if memory ran out. */
bool gcc_options_read(struct gcc_options *options, const char *text, struct pgo_arena *arena);
void gcc_options_deinit(struct gcc_options *options);

#endif
