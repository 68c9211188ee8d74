/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What other tools call a target. */
#ifndef PGOMETA_VIEWS_MACHINES_H
#define PGOMETA_VIEWS_MACHINES_H

#include <pgometa/types.h>

/* As objdump says it, such as "elf64-x86-64". */
const char *machine_objdump_format(struct pgo_target target);
/* As llvm-readobj says them. */
const char *machine_llvm_format(struct pgo_target target);
const char *machine_llvm_architecture(struct pgo_target target);

#endif
