/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One finding, as every command shows it. */
#ifndef PGOMETA_OUTPUT_FINDINGS_H
#define PGOMETA_OUTPUT_FINDINGS_H

#include <pgometa/findings.h>

#include "output/doc.h"

/* An object in JSON; else a line. `path` may be NULL. */
void finding_print(struct doc *doc, const char *path, const struct pgo_finding *finding);

#endif
