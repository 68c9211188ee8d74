/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of pgodump callsites. */
#ifndef PGODUMP_RENDER_CALL_SITE_REPORT_H
#define PGODUMP_RENDER_CALL_SITE_REPORT_H

#include "analysis/sample_match.h"
#include "render/doc.h"

/* Which calls are listed. Zeroed, all are. */
struct call_filter {
	struct selection functions; /* the caller, the callee or a function inlined between them */
	unsigned classes;	    /* a bit for each enum call_class; 0 for all */
	bool disagreeing;
};

struct call_view {
	struct call_filter filter;
	bool brief; /* leave the full list out of text */
	size_t top; /* rows in each of the short lists */
};

/* `match` matters only if the sites are sampled. */
void print_call_sites(struct doc *doc, const struct call_sites *sites,
		      const struct sample_match *match, const struct call_view *view);

bool call_filter_fits(const struct call_filter *filter, const struct call_site *site);

/* Why the call has its class, in words. To be freed. */
char *call_reason(const struct call_sites *sites, const struct call_site *site);

#endif
