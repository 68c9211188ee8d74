/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder prints the views of a plain dump, one to a header; cli/dump_views.c chooses among
 * them. Start here, with the views of a file as a whole. listing.h is the disassembly, dot.h the
 * graphs, and llvm.h the text of llvm-readobj.
 */
#ifndef PGOMETA_VIEWS_OVERVIEW_H
#define PGOMETA_VIEWS_OVERVIEW_H

#include "binary/binary.h"
#include "output/doc.h"

/* Whether the profile was applied, and to how much. `detailed` adds the cutoffs. */
void overview_print_summary(struct doc *doc, struct binary *binary, bool detailed);
/* One line on what a file lacks and how to get it; nothing if it has blocks and counts. */
void overview_print_missing(struct doc *doc, struct binary *binary);
/* The functions that lost their profile: for people, at most `limit`. */
void overview_print_lost(struct doc *doc, const struct binary *binary, size_t limit);
/* For people, at most `limit` warnings and errors; for SIZE_MAX and in JSON, every finding. */
void overview_print_findings(struct doc *doc, const struct binary *binary, size_t limit);
/*
 * What the file records of its build, for people; JSON has it in the summary. Unless `always`, it
 * is left out where the counts give a verdict on the code as it is.
 */
void overview_print_evidence(struct doc *doc, struct binary *binary, bool always);
void overview_print_source_files(struct doc *doc, struct binary *binary);

#endif
