/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of llvm-readobj 22, byte for byte, for the scripts that were written for it. */
#ifndef PGOMETA_VIEWS_LLVM_H
#define PGOMETA_VIEWS_LLVM_H

#include "binary/binary.h"
#include "output/doc.h"

void print_llvm_header(struct doc *doc, const struct subject *subject);
/* As --cg-profile. A linked file, where LLVM sees none, needs its inventory loaded. */
void print_llvm_call_graph(struct doc *doc, struct subject *subject);
/* As --bb-addr-map. It streams the map, and needs no inventory. */
void print_llvm_blocks(struct doc *doc, struct subject *subject);

#endif
