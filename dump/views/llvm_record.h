/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One function of a block map, in llvm-readobj's text. */
#ifndef PGOMETA_VIEWS_LLVM_RECORD_H
#define PGOMETA_VIEWS_LLVM_RECORD_H

#include <pgometa/blockmap.h>

#include "output/doc.h"

/* Call this first. Any number of threads may then print, each to a document of its own. */
void llvm_record_prepare(void);
void llvm_record_print(struct doc *doc, const struct pgo_record *record, const char *name);

#endif
