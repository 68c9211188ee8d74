/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of `pgodump bisect`. */
#ifndef PGOMETA_ACCURACY_BISECTION_PRINT_H
#define PGOMETA_ACCURACY_BISECTION_PRINT_H

#include "accuracy/bisection.h"
#include "output/doc.h"

void bisection_print(struct doc *doc, const struct bisection *bisection);

#endif
