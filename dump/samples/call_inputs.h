/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds and classes every call of a binary, by its block map or a profile. Prints nothing. */
#ifndef PGOMETA_SAMPLES_CALL_INPUTS_H
#define PGOMETA_SAMPLES_CALL_INPUTS_H

#include "samples/sample_match.h"

struct call_inputs {
	struct call_sites sites;
	struct sample_match match; /* only if sites.sampled */
};

/*
 * If `profile` is NULL, the block map gives the counts; if not, its MD5 names are recovered from
 * the binary. `accurate` is as -fprofile-sample-accurate. Messages do not name the binary. Call
 * call_inputs_deinit after a failure too.
 */
bool call_inputs_load(struct binary *binary, struct sample_profile *profile, bool accurate,
		      struct call_inputs *ret, struct pgo_error *err);
/* Accepts zeroed inputs. */
void call_inputs_deinit(struct call_inputs *calls);

#endif
