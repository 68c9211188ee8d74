/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a file says of its own build, whoever built it. A recorded option shows intent: GCC records
 * -fprofile-use just the same when it finds no profile. Only the option's absence proves anything.
 */
#ifndef PGOMETA_BINARY_BUILD_EVIDENCE_H
#define PGOMETA_BINARY_BUILD_EVIDENCE_H

#include "binary/build_record.h"
#include "binary/recorded_options.h"

/* Sentences name this many source files, and count the rest. */
#define BUILD_EVIDENCE_NAMED_FILES 5

struct build_fact {
	const char *fact;
	const char *source; /* the section or attribute that records it */
};

struct compiled_file {
	const char *name; /* or NULL */
	struct recorded_options options;
	const char *options_source; /* as in a fact */
	struct pgo_count code_bytes;
};

enum profile_intent {
	INTENT_UNKNOWN,
	INTENT_ABSENT, /* next to all of the code is known to have been given no profile */
	INTENT_PRESENT /* some of it was given one */
};

/* It borrows from the set of strings that it was made with. */
struct build_evidence {
	PGO_VEC(struct build_fact) facts;
	PGO_VEC(struct compiled_file) files; /* the largest first */
	uint64_t code_bytes;		     /* the whole that shares are of */
	enum compiler_family family;	     /* of most of the code */
	enum profile_intent intent;
};

/* `debug` is the record of the separate debug file, or NULL. */
void build_evidence_init(struct build_evidence *evidence, const struct build_record *record,
			 const struct build_record *debug, struct pgo_names *strings);
void build_evidence_deinit(struct build_evidence *evidence);

/* The compiler and the recorded options in a few words, to be freed. */
char *build_evidence_summary(const struct build_evidence *evidence);
/* Why a file without entry counts cannot be judged, or fails; and what to do, with its compiler. */
const char *build_evidence_problem(const struct build_evidence *evidence);
const char *build_evidence_advice(const struct build_evidence *evidence);

#endif
