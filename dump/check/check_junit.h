/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The result of "check" as JUnit XML, with a test case for each file. */
#ifndef PGOMETA_CHECK_CHECK_JUNIT_H
#define PGOMETA_CHECK_CHECK_JUNIT_H

#include "check/check.h"

void check_junit_print(struct pgo_out *out, const struct check_report *report);

#endif
