/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the unit records of an object. */
#ifndef PGOMETA_ELF_UNITS_H
#define PGOMETA_ELF_UNITS_H

#include "codec/unit.h"
#include "elf/object.h"

/* Where an ELF object of LLVM's can hold the same code as bitcode. */
#define PGO_FAT_LTO_SECTION ".llvm.lto"

/* Appends the object's records, if it has any, as pgo_units_decode does. */
bool pgo_object_units(struct pgo_object *obj, struct pgo_units *units, struct pgo_error *err);
/* The same for the bytes of an object, whether it is ELF or LLVM bitcode. */
bool pgo_image_units(struct pgo_bytes image, struct pgo_units *units, struct pgo_error *err);

#endif
