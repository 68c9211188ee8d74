/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names a file that was given where an ELF file belongs. */
#ifndef PGOMETA_INPUT_IDENTIFY_H
#define PGOMETA_INPUT_IDENTIFY_H

#include <pgometa/types.h>

/* An ar archive, but not one of objects. */
bool is_debian_package(struct pgo_bytes file);

/* Static text such as "is LLVM bitcode, ...", with what to do instead. */
const char *identify_other_file(struct pgo_bytes file);

#endif
