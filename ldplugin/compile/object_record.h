/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts a unit record into an object that the compiler has written. */
#ifndef PGOMETA_COMPILE_OBJECT_RECORD_H
#define PGOMETA_COMPILE_OBJECT_RECORD_H

#include "codec/unit.h"

/*
 * `image` is the ELF object or LLVM bitcode at `path`; the unit gains its outlines. A new file
 * takes its place, so the old one, which may be a hard link into a compiler cache, is never
 * changed, nor left half written.
 */
bool object_record_add(const char *path, struct pgo_bytes image, struct pgo_unit *unit,
		       struct pgo_error *err);

#endif
