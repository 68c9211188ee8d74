/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file's pseudo probes, by address, and the descriptors of their functions. */
#ifndef PGOMETA_ELF_PROBES_H
#define PGOMETA_ELF_PROBES_H

#include "base/map.h"
#include "codec/probes.h"
#include "elf/object.h"

typedef PGO_VEC(struct pgo_probe_descriptor) pgo_probe_descriptors;

/* Appends them in file order; after a failure, those before the damage. Needs no symbols. */
bool pgo_probe_descriptors_read(struct pgo_object *obj, pgo_probe_descriptors *descriptors,
				struct pgo_error *err);

struct pgo_probed_function {
	const char *name;
	uint64_t guid, checksum;
};

/* A zeroed set is empty. */
struct pgo_probes {
	/*
	 * Its probes are sorted by section and address. Last come those that could not be placed,
	 * because the linker dropped their code, or its symbol is gone or ambiguous.
	 */
	struct pgo_probe_tree tree;
	PGO_VEC(struct pgo_probed_function) functions; /* in file order, without exact repeats */
	struct pgo_map functions_by_guid;
	struct pgo_arena arena;
};

/* Fills an empty set; after a failure, with what came before the damage. Free it either way. */
bool pgo_probes_load(struct pgo_object *obj, struct pgo_probes *probes, struct pgo_error *err);
void pgo_probes_deinit(struct pgo_probes *probes);

/* The first descriptor with that GUID, or NULL. */
const struct pgo_probed_function *pgo_probes_function(const struct pgo_probes *probes,
						      uint64_t guid);

#endif
