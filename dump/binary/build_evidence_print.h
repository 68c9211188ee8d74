/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints build evidence, for a dump and for "check" alike. */
#ifndef PGOMETA_BINARY_BUILD_EVIDENCE_PRINT_H
#define PGOMETA_BINARY_BUILD_EVIDENCE_PRINT_H

#include "binary/build_evidence.h"
#include "output/doc.h"

/* The member "build_evidence" of the open JSON object, or one line for each fact. */
void build_evidence_print_facts(struct doc *doc, const struct build_evidence *evidence);
/* The member "source_files", or a table. */
void build_evidence_print_files(struct doc *doc, const struct build_evidence *evidence);

#endif
