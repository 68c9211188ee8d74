/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Spells out a sample profile's names, locations and contexts. */
#ifndef PGOMETA_SAMPLES_SAMPLE_FORMATTER_H
#define PGOMETA_SAMPLES_SAMPLE_FORMATTER_H

#include "output/doc.h"
#include "samples/sample_profile.h"

/* The longest location: two 32-bit numbers and a dot. */
#define MAX_LOCATION_BYTES 21

struct sample_formatter {
	const struct sample_profile *profile;
	struct doc *doc;
	/* By name; filled on first use, as a name is written far more often than it is read. */
	struct pgo_name *names;
	struct pgo_arena arena;
	context_path path;
	PGO_VEC(char) text;
};

/* Names are demangled and, for the formats that are not tables, escaped, as `doc` needs them. */
void sample_formatter_init(struct sample_formatter *formatter, const struct sample_profile *profile,
			   struct doc *doc);
void sample_formatter_deinit(struct sample_formatter *formatter);

const struct pgo_name *sample_formatter_name(struct sample_formatter *formatter, uint32_t name);
/* "main:3 @ f:2.1 @ g", or "main;f;g" for folded stacks. Valid until the next call. */
const char *sample_formatter_context(struct sample_formatter *formatter, uint32_t node);
/* Writes "3" or "2.1", with no NUL, and returns the end. */
char *sample_formatter_location(char *to, struct sample_location location);

#endif
