/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Applies the rules of structure.c and numbers.c to one record. */
#ifndef PGOMETA_RULES_RECORD_CHECK_H
#define PGOMETA_RULES_RECORD_CHECK_H

#include "rules/checker.h"

/* Raises at most one finding of each tag. False if memory ran out. */
bool pgo_record_check(struct pgo_checker *checker, const struct pgo_record *record);

#endif
