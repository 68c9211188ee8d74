/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the distances of freshly decoded probes into addresses. Leaves *err alone on success. */
#ifndef PGOMETA_ELF_PROBE_PLACES_H
#define PGOMETA_ELF_PROBE_PLACES_H

#include "codec/probes.h"
#include "elf/object.h"

/* Places the runs from `first_run` on, all of `section`, that hold an address of their own. */
bool pgo_probes_place_absolute(struct pgo_object *obj, uint32_t section,
			       struct pgo_probe_tree *tree, size_t first_run,
			       struct pgo_error *err);
/* Then places all the others. */
bool pgo_probes_place_relative(struct pgo_object *obj, struct pgo_probe_tree *tree,
			       struct pgo_error *err);

#endif
