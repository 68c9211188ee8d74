/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The words for the values of layout.h, as every output spells them. */
#include <pgometa/inventory.h>

#include "base/util.h"

#define WORD(words, value) ((size_t)(value) < PGO_LENGTH(words) ? (words)[value] : "unknown")

const char *pgo_verdict_name(enum pgo_verdict verdict)
{
	static const char *const words[] = { "unknown", "pass", "fail" };

	return WORD(words, verdict);
}

const char *pgo_severity_name(enum pgo_severity severity)
{
	static const char *const words[] = { "note", "warning", "error" };

	return WORD(words, severity);
}

const char *pgo_status_name(enum pgo_status status)
{
	static const char *const words[] = { "no-metadata", "profiled",	    "cold",	"stale",
					     "unprofiled",  "instrumented", "untrained" };

	return WORD(words, status);
}

const char *pgo_profile_name(enum pgo_profile profile)
{
	static const char *const words[] = { "unknown", "none", "cold", "ran" };

	return WORD(words, profile);
}

const char *pgo_outcome_name(enum pgo_outcome outcome)
{
	static const char *const words[] = { "unknown",	  "ran",    "never-ran",
					     "discarded", "absent", "exempt" };

	return WORD(words, outcome);
}

const char *pgo_count_quality_name(enum pgo_count_quality quality)
{
	static const char *const words[] = { "stored", "repaired", "suspect" };

	return WORD(words, quality);
}

const char *pgo_attribution_name(enum pgo_attribution attribution)
{
	static const char *const words[] = { "unknown", "inferred", "exact" };

	return WORD(words, attribution);
}

const char *pgo_profile_kind_name(enum pgo_profile_kind kind)
{
	static const char *const words[] = { "unknown",	  "none",   "ir",  "cs-ir",
					     "front-end", "sample", "gcov" };

	return WORD(words, kind);
}
