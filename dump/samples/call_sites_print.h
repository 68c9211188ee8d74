/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of pgodump callsites. */
#ifndef PGOMETA_SAMPLES_CALL_SITES_PRINT_H
#define PGOMETA_SAMPLES_CALL_SITES_PRINT_H

#include "output/doc.h"
#include "samples/sample_match.h"

struct call_view {
	struct call_filter filter;
	size_t calls; /* rows in the list of all calls; 0 leaves it out */
	size_t top;   /* rows in each of the other lists */
};

/* `match` matters only if the sites are sampled. */
void call_sites_print(struct doc *doc, const struct call_sites *sites,
		      const struct sample_match *match, const struct call_view *view);

#endif
