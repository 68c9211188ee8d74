/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The file of the option report=FILE: the verdict and the findings, as JSON. */
#ifndef PGOMETA_MERGE_REPORT_H
#define PGOMETA_MERGE_REPORT_H

#include "codec/inventory.h"

bool merge_write_report(const char *path, const char *output, const struct pgo_inventory *inventory,
			struct pgo_error *err);

#endif
