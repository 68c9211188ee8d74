/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A reader for each format of sample profile. sample_file.c chooses between them. */
#ifndef PGOMETA_SAMPLES_SAMPLE_FORMATS_H
#define PGOMETA_SAMPLES_SAMPLE_FORMATS_H

#include "io/lines.h"
#include "samples/sample_profile.h"

/* A binary profile is held whole, as is each of its sections once inflated. */
#define MAX_SAMPLE_BINARY_GIB 2
#define MAX_SAMPLE_BINARY_BYTES ((size_t)MAX_SAMPLE_BINARY_GIB << 30)

/* Each sets what it learns in *traits. */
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
