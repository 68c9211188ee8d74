/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The call-graph profile, which only relocatable objects hold: every linker drops it. */
#ifndef PGOMETA_ELF_CALLGRAPH_H
#define PGOMETA_ELF_CALLGRAPH_H

#include <pgometa/layout.h>

#include "elf/object.h"

/* Symbol indexes; 0 where stripping or "mold -r" left a weight without its relocations. */
struct pgo_symbol_call {
	uint32_t caller, callee;
	uint64_t weight;
};

typedef PGO_VEC(struct pgo_symbol_call) pgo_symbol_calls;

static inline bool pgo_section_is_call_graph(const struct pgo_section *section)
{
	return section->type == SHT_LLVM_CALL_GRAPH_PROFILE ||
	       section->type == SHT_LLVM_CALL_GRAPH_PROFILE_V0 ||
	       (section->type == SHT_PROGBITS &&
		pgo_same_text(section->name, PGO_GCC_CALLS_SECTION));
}

/* Appends the edges of one section, in file order; after a failure, those before the damage. */
bool pgo_call_graph_read(struct pgo_object *obj, uint32_t section, pgo_symbol_calls *calls,
			 struct pgo_error *err);

#endif
