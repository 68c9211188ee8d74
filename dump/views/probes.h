/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pseudo probes of the selected functions, with their inline stacks, and the descriptors. */
#ifndef PGOMETA_VIEWS_PROBES_H
#define PGOMETA_VIEWS_PROBES_H

#include "binary/binary.h"
#include "output/doc.h"

/* Needs no inventory. */
void probes_print(struct doc *doc, struct binary *binary);

#endif
