/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The unit record: how one source file was compiled, and what became of its profile. */
#ifndef PGOMETA_CODEC_UNIT_H
#define PGOMETA_CODEC_UNIT_H

#include <pgometa/error.h>
#include <pgometa/layout.h>

#include "base/arena.h"
#include "base/writer.h"
#include "codec/outline.h"

/* Paths are relative to the compiler's working directory. Any string may be NULL. */
struct pgo_unit_profile {
	enum pgo_profile_kind kind;
	enum pgo_profile_state state;
	const char *path;    /* where the compiler looked */
	const char *problem; /* why it could not be read */
	const char *nearby;  /* if it is missing, another file of its name */

	/* Of the whole file, if the state is PGO_STATE_READ. */
	uint64_t id; /* 0 if it has no identity */
	uint64_t total, max_count, functions;
	uint64_t runs; /* GCC's only */
};

struct pgo_unit_function {
	const char *name; /* the symbol's; never NULL */
	enum pgo_outcome outcome;
	unsigned flags;		 /* enum pgo_unit_function_flag */
	struct pgo_count weight; /* the sum of its counters, whether accepted or discarded */
	uint64_t max_count;	 /* the largest of them, if the weight is known */
};

/* A zeroed unit is empty. */
struct pgo_unit {
	const char *source; /* or NULL, like the three strings below */
	enum pgo_compiler compiler;
	const char *compiler_version; /* such as "22.1.0" */
	const char *optimisation;     /* such as "-O2"; "-O0" if the command gave none */
	unsigned flags;		      /* enum pgo_unit_flag */
	enum pgo_unit_map map;
	const char *map_problem;

	struct pgo_unit_profile profile;
	PGO_VEC(struct pgo_unit_function) functions;

	/* Of each record of the object's block map, if all passed this edition of the rules. */
	struct pgo_outlines outlines;
	uint32_t rules;

	struct pgo_arena arena; /* holds a decoded unit's strings; a writer may use it too */
};

/* The records of one object: several after a relocatable link. Zeroed, it is empty. */
struct pgo_units {
	struct pgo_unit *items;
	size_t count, capacity;
};

void pgo_unit_deinit(struct pgo_unit *unit);
void pgo_units_deinit(struct pgo_units *units);

/* Writes to an empty writer. The same unit always gives the same bytes. */
bool pgo_unit_encode(const struct pgo_unit *unit, struct pgo_writer *w, struct pgo_error *err);
/*
 * Verifies and appends each record of a section. The results do not refer to `bytes`. After a
 * failure, `units` holds the records that came before the bad one.
 */
bool pgo_units_decode(struct pgo_bytes bytes, struct pgo_units *units, struct pgo_error *err);

#endif
