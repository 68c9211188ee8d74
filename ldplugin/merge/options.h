/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options that the plugin and pgometa-link share. */
#ifndef PGOMETA_MERGE_OPTIONS_H
#define PGOMETA_MERGE_OPTIONS_H

#include "rules/policy.h"

/* Zeroed options are the defaults. */
struct merge_options {
	enum pgo_fail_on fail_on;
	bool ignored[PGO_TAG_COUNT];
	const char *policy, *profile, *report; /* or NULL */
	bool verbose;
};

struct merge_option {
	const char *name;
	const char *argument; /* or NULL */
	const char *help;
	bool (*set)(struct merge_options *options, const char *value, struct pgo_error *err);
};

/* NULL past the end. */
const struct merge_option *merge_option_at(size_t index);
/* The option of "NAME" or "NAME=VALUE", or NULL. */
const struct merge_option *merge_option_find(const char *option);

/* Takes "NAME" or "NAME=VALUE", and borrows it. An unknown name gives PGO_E_FORMAT. */
bool merge_options_set(struct merge_options *options, const char *option, struct pgo_error *err);

#endif
