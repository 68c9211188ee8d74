/* SPDX-License-Identifier: GPL-3.0-or-later */
/* On ARM, AArch64 and RISC-V, symbols such as $t and $d say how to read the code that follows. */
#ifndef PGOMETA_BINARY_CODE_MODES_H
#define PGOMETA_BINARY_CODE_MODES_H

#include "elf/object.h"

struct code_mode {
	uint32_t section;
	uint64_t address;
	const char *name;
};

typedef PGO_VEC(struct code_mode) code_modes;

/* Fills an empty vector, by section and address. Other machines have none. */
bool code_modes_load(struct pgo_object *obj, code_modes *modes, struct pgo_error *err);
/* Points *ret at the mode in force at `address` and then the next. Returns how many there are. */
size_t code_modes_from(const code_modes *modes, uint32_t section, uint64_t address,
		       const struct code_mode **ret);

#endif
