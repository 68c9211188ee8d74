/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The selected functions with their blocks; with --address, only the block that holds it. */
#ifndef PGOMETA_VIEWS_BLOCKS_H
#define PGOMETA_VIEWS_BLOCKS_H

#include "binary/binary.h"
#include "output/doc.h"

void blocks_print(struct doc *doc, struct binary *binary);

#endif
