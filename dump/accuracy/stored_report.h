/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads what `pgodump accuracy --format=json` wrote, in this or any earlier version. */
#ifndef PGOMETA_ACCURACY_STORED_REPORT_H
#define PGOMETA_ACCURACY_STORED_REPORT_H

#include "accuracy/scorecard.h"
#include "io/lines.h"

#define MAX_REPORT_GIB 1

/* Each fills a card from scorecard_init. Messages do not name the file. */
bool stored_report_read(struct lines *lines, struct scorecard *card, struct pgo_error *err);
bool stored_report_read_file(const char *path, struct scorecard *card, struct pgo_error *err);

#endif
