/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads LLVM's sample profiles in any of their formats. */
#ifndef PGOMETA_SAMPLES_SAMPLE_FILE_H
#define PGOMETA_SAMPLES_SAMPLE_FILE_H

#include "io/lines.h"
#include "samples/sample_profile.h"

/* A binary profile is held whole, as is each of its sections once inflated. */
#define MAX_SAMPLE_BINARY_GIB 2
#define MAX_SAMPLE_BINARY_BYTES ((size_t)MAX_SAMPLE_BINARY_GIB << 30)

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

/* The readers behind it. Each sets what it learns in *traits. */
bool sample_text_read(struct sample_profile *profile, struct lines *file,
		      struct sample_traits *traits, struct pgo_error *err);
bool sample_binary_read(struct sample_profile *profile, struct pgo_bytes file,
			struct sample_traits *traits, struct pgo_error *err);

/* Parses "main:3 @ f:2.1 @ g", with or without its brackets, and adds its names to `names`. */
bool sample_context_parse(const char *text, struct pgo_names *names, context_path *ret,
			  struct pgo_error *err);

static inline bool sample_fail_too_deep(struct pgo_error *err)
{
	return pgo_fail(err, PGO_E_LIMIT, "a context is deeper than the limit of %d frames",
			MAX_CONTEXT_DEPTH);
}

#endif
