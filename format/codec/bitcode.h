/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The block that carries a unit record in LLVM bitcode. LLVM skips a block that it does not know.
 */
#ifndef PGOMETA_CODEC_BITCODE_H
#define PGOMETA_CODEC_BITCODE_H

#include "base/bytes.h"
#include "codec/unit.h"

#define PGO_BITCODE_MAGIC "BC\xc0\xde"

static inline bool pgo_is_bitcode(struct pgo_bytes bytes)
{
	return pgo_bytes_start_with(bytes, PGO_BITCODE_MAGIC);
}

/* Writes what is to be appended to a bitcode file, for an encoded record. */
bool pgo_bitcode_write_unit(struct pgo_writer *w, struct pgo_bytes record, struct pgo_error *err);
/* Appends the file's records, if it has any, as pgo_units_decode does. */
bool pgo_bitcode_units(struct pgo_bytes bitcode, struct pgo_units *units, struct pgo_error *err);

/* A view of the table that LLVM writes for linkers. It has no symbols if the file has no table. */
struct pgo_bitcode_symbols {
	struct pgo_bytes symbols, names;
	struct pgo_bytes source; /* the path of the source file */
	size_t count;
};

struct pgo_bitcode_symbol {
	struct pgo_bytes name;
	bool defined, function, global, weak;
};

bool pgo_bitcode_symbols_open(struct pgo_bytes bitcode, struct pgo_bitcode_symbols *ret,
			      struct pgo_error *err);
bool pgo_bitcode_symbol(const struct pgo_bitcode_symbols *symbols, size_t index,
			struct pgo_bitcode_symbol *ret, struct pgo_error *err);

#endif
