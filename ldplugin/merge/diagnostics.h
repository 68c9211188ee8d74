/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a link prints. */
#ifndef PGOMETA_MERGE_DIAGNOSTICS_H
#define PGOMETA_MERGE_DIAGNOSTICS_H

#include "codec/inventory.h"

/* On stderr: the warnings and errors, and if `verbose` the notes, the inputs and the totals. */
void merge_print_findings(const char *output, const struct pgo_inventory *inventory, bool verbose);
/* On stderr: "pgometa: SEVERITY: OUTPUT: message". */
void merge_print_diagnostic(enum pgo_severity severity, const char *output, const char *message);

#endif
