/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions that one unit defines, from its object or from its IR before optimisation. */
#ifndef PGOMETA_COMPILE_DEFINITIONS_H
#define PGOMETA_COMPILE_DEFINITIONS_H

#include "base/fail.h"
#include "base/names.h"

enum definition_flag {
	DEFINITION_LOCAL = 1 << 0,
	DEFINITION_WEAK = 1 << 1,  /* or inline */
	DEFINITION_ALIAS = 1 << 2, /* one of several names for the same code */
	/* Only IR tells these. */
	DEFINITION_NO_COUNTERS = 1 << 3, /* by an attribute */
	DEFINITION_HAS_COUNTS = 1 << 4
};

/* Zeroed, it is empty. Functions are numbered by `names`. */
struct definitions {
	struct pgo_names names;
	PGO_VEC(uint8_t) flags;
	bool from_ir; /* so the functions that were inlined later are here too */
};

/* From an ELF object or LLVM bitcode. */
bool definitions_read_object(struct definitions *definitions, struct pgo_bytes object,
			     struct pgo_error *err);
/* From LLVM's IR as text. */
bool definitions_read_ir(struct definitions *definitions, struct pgo_bytes text,
			 struct pgo_error *err);
/* The function's flags, or NULL if it is not defined. */
const uint8_t *definitions_find(const struct definitions *definitions, const char *name);
void definitions_deinit(struct definitions *definitions);

#endif
