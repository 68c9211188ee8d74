/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recovers the names that a sample profile stores as MD5s. Prints nothing. */
#ifndef PGOMETA_SAMPLES_SAMPLE_NAMES_H
#define PGOMETA_SAMPLES_SAMPLE_NAMES_H

#include "binary/binary.h"
#include "samples/sample_profile.h"

/*
 * Tries the profile's own names and its symbol list, then the symbols, probes and debug information
 * of `binary`, which may be NULL. Messages do not name the file.
 */
bool sample_names_recover(struct sample_profile *profile, struct binary *binary,
			  struct pgo_error *err);

#endif
