/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pseudo probes of the selected functions, with their inline stacks, and the descriptors. */
#ifndef PGOMETA_RENDER_PROBES_H
#define PGOMETA_RENDER_PROBES_H

#include "model/subject.h"
#include "render/doc.h"

/* Needs no inventory. */
void print_probes(struct doc *doc, struct subject *subject);

#endif
