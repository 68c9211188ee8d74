/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of `pgodump bisect`. */
#ifndef PGOMETA_RENDER_BISECTION_H
#define PGOMETA_RENDER_BISECTION_H

#include "model/bisection.h"
#include "render/doc.h"

void print_bisection(struct doc *doc, const struct bisection *bisection);

#endif
