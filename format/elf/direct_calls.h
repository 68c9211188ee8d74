/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the calls that the block map marks lead, read from a linked file's code. */
#ifndef PGOMETA_ELF_DIRECT_CALLS_H
#define PGOMETA_ELF_DIRECT_CALLS_H

#include "elf/object.h"

/* Whether this is a linked file for a machine whose calls can be read: x86 or AArch64. */
bool pgo_direct_calls_are_readable(const struct pgo_object *obj);

/*
 * The target of the call or unconditional tail call that ends at `end`, if it is direct. x86 code
 * cannot be read backwards with certainty, so trust only a target at which a function starts.
 */
struct pgo_count pgo_direct_call_target(const struct pgo_object *obj, uint32_t section,
					uint64_t end);

#endif
