/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/options.h"

#include "base/fail.h"

static bool set_fail_on(struct merge_options *options, const char *value, struct pgo_error *err)
{
	options->fail_on = pgo_fail_on_named(value);
	if (!options->fail_on)
		return pgo_fail(err, PGO_E_MALFORMED, "'%s' is not error, warning or never", value);
	return true;
}

static bool set_ignore(struct merge_options *options, const char *value, struct pgo_error *err)
{
	enum pgo_tag tag = pgo_tag_named(value);

	if (tag == PGO_TAG_COUNT)
		return pgo_fail(err, PGO_E_MALFORMED,
				"there is no tag '%s'; 'pgodump check --list-tags' lists them",
				value);
	options->ignored[tag] = true;
	return true;
}

static bool set_policy(struct merge_options *options, const char *value, struct pgo_error *err)
{
	if (options->policy && strcmp(options->policy, value) != 0)
		return pgo_fail(err, PGO_E_MALFORMED, "a link takes one policy, and has '%s'",
				options->policy);
	options->policy = value;
	return true;
}

static bool set_profile(struct merge_options *options, const char *value, struct pgo_error *err)
{
	(void)err;
	options->profile = value;
	return true;
}

static bool set_report(struct merge_options *options, const char *value, struct pgo_error *err)
{
	(void)err;
	options->report = value;
	return true;
}

static bool set_verbose(struct merge_options *options, const char *value, struct pgo_error *err)
{
	(void)value, (void)err;
	options->verbose = true;
	return true;
}

static const struct merge_option table[] = {
	{ "fail-on", "error|warning|never",
	  "the least severity that fails the link (default: error)", set_fail_on },
	{ "ignore", "TAG", "drop the findings with that tag", set_ignore },
	{ "policy", "FILE", "apply a policy file, as \"pgodump check\" does", set_policy },
	{ "profile", "FILE", "weigh code without unit records against this .profdata file",
	  set_profile },
	{ "report", "FILE", "write the verdict and the findings there as JSON", set_report },
	{ "verbose", NULL, "print the notes, each input's status and the totals", set_verbose },
};

const struct merge_option *merge_option_at(size_t index)
{
	return index < PGO_LENGTH(table) ? &table[index] : NULL;
}

const struct merge_option *merge_option_find(const char *option)
{
	size_t length = strcspn(option, "=");

	for (size_t i = 0; i < PGO_LENGTH(table); i++)
		if (strncmp(table[i].name, option, length) == 0 && !table[i].name[length])
			return &table[i];
	return NULL;
}

bool merge_options_set(struct merge_options *options, const char *option, struct pgo_error *err)
{
	const struct merge_option *known = merge_option_find(option);
	const char *equals = strchr(option, '='), *value = equals ? equals + 1 : NULL;

	if (!known)
		return pgo_fail(err, PGO_E_FORMAT, "unknown option '%s'", option);
	if (known->argument && (!value || !*value))
		return pgo_fail(err, PGO_E_MALFORMED, "option '%s' needs a value: %s=%s",
				known->name, known->name, known->argument);
	if (!known->argument && value)
		return pgo_fail(err, PGO_E_MALFORMED, "option '%s' takes no value", known->name);
	if (!known->set(options, value, err))
		return pgo_fail_within(err, "option '%s'", known->name);
	return true;
}
