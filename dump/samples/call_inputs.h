/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads a binary and perhaps its sample profiles, and classes every call. Prints nothing. */
#ifndef PGOMETA_SAMPLES_CALL_INPUTS_H
#define PGOMETA_SAMPLES_CALL_INPUTS_H

#include "binary/debuggable.h"
#include "samples/sample_match.h"

struct call_request {
	const char *binary;
	const char *const *profiles; /* if there are none, the block map gives the counts */
	size_t profile_count;
	bool accurate; /* as -fprofile-sample-accurate */
	string_list debug_directories;
};

struct call_inputs {
	struct debuggable file; /* without profiles, it can lack debug information */
	struct call_sites sites;
	/* Only if sites.sampled. MD5 names have been recovered from the binary. */
	struct sample_profile profile;
	struct sample_match match;
};

/* The message names the file. Free *ret after a failure too. */
bool call_inputs_load(const struct call_request *request, struct call_inputs *ret,
		      struct pgo_error *err);
void call_inputs_deinit(struct call_inputs *calls);

#endif
