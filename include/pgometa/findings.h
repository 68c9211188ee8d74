/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the checks can find. */
#ifndef PGOMETA_FINDINGS_H
#define PGOMETA_FINDINGS_H

#include <pgometa/layout.h>
#include <pgometa/types.h>

struct pgo_finding {
	const char *tag; /* a stored finding can bear a tag that is newer than this library */
	enum pgo_severity severity;
	const char *input;    /* or NULL */
	const char *function; /* or NULL */
	const char *message;  /* "PROBLEM; ADVICE", to be shown on one line */
	const char *problem;  /* names the function, but not the file or input */
	const char *advice;   /* what to do in this case, or NULL: then see the tag's cure */
};

struct pgo_tag_info {
	const char *tag;
	enum pgo_severity severity; /* the default */
	const char *cause, *cure;
};

/* The table of tags, in the manual's order; NULL past its end. */
PGO_API const struct pgo_tag_info *pgo_tag_at(size_t index);
/* NULL if there is no such tag. */
PGO_API const struct pgo_tag_info *pgo_tag_find(const char *tag);

PGO_API const char *pgo_severity_name(enum pgo_severity severity);
PGO_API const char *pgo_verdict_name(enum pgo_verdict verdict);

#endif
