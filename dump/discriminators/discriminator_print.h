/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints the audit of one file's discriminators. */
#ifndef PGOMETA_DISCRIMINATORS_DISCRIMINATOR_PRINT_H
#define PGOMETA_DISCRIMINATORS_DISCRIMINATOR_PRINT_H

#include "binary/discriminator_encoding.h"
#include "discriminators/discriminator_fields.h"
#include "discriminators/discriminator_sharing.h"
#include "output/doc.h"

struct discriminator_report {
	struct encoding_verdict verdict;
	struct discriminator_fields usage;
	struct discriminator_sharing sharing; /* of no blocks, if the file has no block map */
};

/* The encoding, and a row for each pass. */
void discriminator_print_passes(struct doc *doc, const char *path,
				const struct discriminator_report *report);
/* At most `limit` of the shared keys. */
void discriminator_print_shared_keys(struct doc *doc, const struct discriminator_report *report,
				     size_t limit);

#endif
