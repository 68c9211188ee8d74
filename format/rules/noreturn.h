/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rule noreturn-leak. A loop's count is the reciprocal of its chance to end, so flow that
 * wrongly ends in a block that cannot return scales all of it down.
 */
#ifndef PGOMETA_RULES_NORETURN_H
#define PGOMETA_RULES_NORETURN_H

#include "rules/checker.h"

/* Raises it on the record of checker->graph, if that has a loop and leaks. */
void pgo_checker_check_noreturn(struct pgo_checker *checker, const struct pgo_function *function);

#endif
