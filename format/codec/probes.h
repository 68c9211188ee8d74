/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes .pseudo_probe and .pseudo_probe_desc. elf/probes.h gives the probes their addresses. */
#ifndef PGOMETA_CODEC_PROBES_H
#define PGOMETA_CODEC_PROBES_H

#include "base/cursor.h"
#include "base/vec.h"
#include "codec/discriminator.h"

/* Both are SHT_PROGBITS, so only their names tell them apart. There can be many of each. */
#define PGO_PROBE_SECTION ".pseudo_probe"
#define PGO_PROBE_DESCRIPTOR_SECTION ".pseudo_probe_desc"

#define PGO_MAX_PROBE_DEPTH 1000

struct pgo_probe_descriptor {
	uint64_t guid;
	uint64_t checksum;     /* of the control flow, as it was when the probes were inserted */
	struct pgo_bytes name; /* in the section, without a NUL */
};

bool pgo_probe_descriptor_decode(struct pgo_cursor *c, struct pgo_probe_descriptor *ret);

/* A node of the inline tree: a function's own code, or one inlined copy of it. */
struct pgo_probe_node {
	uint64_t guid;
	uint32_t caller;     /* the node that it was inlined into, or PGO_NO_INDEX */
	uint32_t call_index; /* of the call's probe in the caller */
};

struct pgo_probe {
	uint64_t address; /* as decoded, the distance from the origin of its run */
	uint32_t section; /* in a relocatable object, once placed; else 0 */
	uint32_t node;
	uint32_t index; /* within its function, from 1 */
	uint32_t discriminator;
	uint32_t order; /* in the file */
	uint8_t type;	/* an enum pgo_probe_call_type */
	bool placed;	/* its address is known */
};

enum pgo_probe_origin {
	/* A function's symbol; but after clang 14's absolute address, perhaps the probe before. */
	PGO_ORIGIN_FUNCTION,
	PGO_ORIGIN_SYMBOL,
	PGO_ORIGIN_ADDRESS
};

/* Consecutive probes whose addresses count from one origin. */
struct pgo_probe_run {
	enum pgo_probe_origin origin;
	uint64_t value; /* the address, else the GUID of the symbol's name */
	uint64_t field; /* where an address is stored, as an offset in the section */
	uint32_t first_probe, probe_count;
};

/* A zeroed tree is empty. */
struct pgo_probe_tree {
	PGO_VEC(struct pgo_probe_node) nodes; /* a caller comes before its inlinees */
	PGO_VEC(struct pgo_probe) probes;
	PGO_VEC(struct pgo_probe_run) runs;
};

/* Appends a whole section; after a failure, the functions before the damage. */
bool pgo_probe_tree_decode(struct pgo_cursor *c, struct pgo_probe_tree *tree);
void pgo_probe_tree_deinit(struct pgo_probe_tree *tree);

#endif
