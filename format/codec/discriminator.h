/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The three meanings that LLVM gives to a DWARF discriminator. Nothing in a value tells the first
 * two apart: see PGO_FS_MARKER_SYMBOL.
 */
#ifndef PGOMETA_CODEC_DISCRIMINATOR_H
#define PGOMETA_CODEC_DISCRIMINATOR_H

#include "base/util.h"

/* Without flow-sensitive discriminators. */
struct pgo_plain_discriminator {
	uint32_t base;
	uint32_t duplication_factor; /* at least 1 */
	uint32_t copy_id;
};

#define PGO_PLAIN_COMPONENT_MAX 0xfff

struct pgo_plain_discriminator pgo_discriminator_decode_plain(uint32_t value);
/* Whether LLVM would write those components in just this way. */
bool pgo_discriminator_is_plain(uint32_t value);

/* Flow-sensitive: the front end and each later pass own a bit field. */
enum pgo_fs_pass {
	PGO_FS_BASE,
	PGO_FS_PASS1, /* before register allocation */
	PGO_FS_PASS2, /* before block placement */
	PGO_FS_PASS3,
	PGO_FS_LAST, /* just before emission */
	PGO_FS_PASS_COUNT
};

/* The compiler defines this in each object to which it added a flow-sensitive discriminator. */
#define PGO_FS_MARKER_SYMBOL "__llvm_fs_discriminator__"

/* "base", "pass1", "pass2", "pass3" or "last". */
const char *pgo_fs_pass_name(enum pgo_fs_pass pass);
unsigned pgo_fs_field_width(enum pgo_fs_pass pass);
uint32_t pgo_fs_field(uint32_t value, enum pgo_fs_pass pass);
/* The bits that are decided once `pass` has run: its own field and the earlier ones. */
uint32_t pgo_fs_visible_bits(enum pgo_fs_pass pass);

/* With pseudo probes, a call's discriminator names its probe. */
enum pgo_probe_call_type {
	PGO_PROBE_CALL_BLOCK,
	PGO_PROBE_CALL_INDIRECT,
	PGO_PROBE_CALL_DIRECT
};

struct pgo_probe_discriminator {
	uint32_t id;
	uint32_t base;	  /* the ordinary discriminator, where there was room to keep it; else 0 */
	uint32_t percent; /* this copy's share of the probe's count */
	uint32_t type;	  /* an enum pgo_probe_call_type, or 3 */
	uint32_t attributes;
};

/* False if `value` is not a probe's. No plain value is, but a flow-sensitive one can seem so. */
bool pgo_discriminator_decode_probe(uint32_t value, struct pgo_probe_discriminator *ret);

enum pgo_discriminator_encoding {
	PGO_ENCODING_PLAIN,
	PGO_ENCODING_FS,
	PGO_ENCODING_PROBE
};

struct pgo_discriminator_text {
	char text[96];
};

/* The fields that say something, such as "base 1, pass2 4". Returns `buffer`'s text. */
const char *pgo_discriminator_describe(uint32_t value, enum pgo_discriminator_encoding encoding,
				       struct pgo_discriminator_text *buffer);

#endif
