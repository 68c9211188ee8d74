/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads LLVM's sample profiles in any of their formats. */
#ifndef PGOMETA_SAMPLES_SAMPLE_FILE_H
#define PGOMETA_SAMPLES_SAMPLE_FILE_H

#include "io/lines.h"
#include "samples/sample_profile.h"

/* Reads the files' sum into *ret, settled. The message names the file. Free *ret either way. */
bool sample_profile_load(const char *const *paths, size_t count, struct sample_profile *ret,
			 struct pgo_error *err);
/* The same, into a profile that has been initialised. */
bool sample_profile_add_files(struct sample_profile *profile, const char *const *paths,
			      size_t count, struct pgo_error *err);

/*
 * Adds a file's counts to the profile; settle its tree after the last file. After a failure the
 * profile can only be freed. Messages do not name the file.
 */
bool sample_profile_read(struct sample_profile *profile, struct lines *file, struct pgo_error *err);

#endif
