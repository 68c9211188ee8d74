/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the target out of a direct jump or call, on x86 and AArch64. */
#ifndef PGOMETA_TRACE_DIRECT_BRANCH_H
#define PGOMETA_TRACE_DIRECT_BRANCH_H

#include "elf/object.h"

struct direct_branch {
	uint64_t target;
	unsigned size; /* of the instruction */
	bool conditional;
};

/* False if the instruction at `address` in a linked file is of another kind, or unknown. */
bool direct_branch_at(const struct pgo_object *obj, uint64_t address, struct direct_branch *ret);

#endif
