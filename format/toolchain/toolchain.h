/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A compiler and the linker that it runs. */
#ifndef PGOMETA_TOOLCHAIN_TOOLCHAIN_H
#define PGOMETA_TOOLCHAIN_TOOLCHAIN_H

#include "base/util.h"

enum compiler_kind {
	COMPILER_CLANG,
	COMPILER_GCC,
	COMPILER_RUSTC
};

enum linker_kind {
	LINKER_DEFAULT, /* whichever the compiler picks */
	LINKER_BFD,
	LINKER_GOLD,
	LINKER_LLD,
	LINKER_MOLD
};

struct toolchain {
	enum compiler_kind compiler;
	unsigned llvm_version; /* major; 0 for GCC */
	bool driver_knows_map; /* clang's driver takes the map's flag only for some targets */
	enum linker_kind linker;
	unsigned lld_version; /* major, if the linker is lld */
	char *linker_path;    /* owned; known for clang alone */
};

/* Fills in the compiler from what it prints for "--version --verbose". False if it is no known one.
 */
bool toolchain_identify(struct toolchain *toolchain, const char *description);
/* Finds a version such as "22.1.0" in that text, and returns its length. */
size_t toolchain_clang_version(const char *description, const char **ret);

/* As -fuse-ld spells it. */
static inline const char *linker_name(enum linker_kind linker)
{
	return (const char *[]){ NULL, "bfd", "gold", "lld", "mold" }[linker];
}

#endif
