/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The result of "check" as a SARIF 2.1.0 log, which code scanning services read. */
#ifndef PGOMETA_CHECK_CHECK_SARIF_H
#define PGOMETA_CHECK_CHECK_SARIF_H

#include "check/check.h"

void check_sarif_print(struct pgo_out *out, const struct check_report *report);

#endif
