/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of llvm-readobj 22, byte for byte, for the scripts that were written for it. */
#ifndef PGOMETA_VIEWS_LLVM_H
#define PGOMETA_VIEWS_LLVM_H

#include "binary/binary.h"
#include "output/doc.h"

void llvm_print_header(struct doc *doc, const struct binary *binary);
/* As --cg-profile. A linked file, where LLVM sees none, needs its inventory loaded. */
void llvm_print_call_graph(struct doc *doc, struct binary *binary);
/* As --bb-addr-map. It streams the map, and needs no inventory. */
void llvm_print_blocks(struct doc *doc, struct binary *binary);

#endif
