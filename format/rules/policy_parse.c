/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A policy file has one setting on each line: its name, then words that blanks separate. */
#include <errno.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/fail.h"
#include "rules/policy.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define mistake(p, ...) pgo_fail((p)->err, PGO_E_MALFORMED, __VA_ARGS__)

struct parser {
	struct pgo_policy *policy;
	char *at; /* the rest of the line, in the policy's arena */
	struct pgo_rule rule;
	struct pgo_error *err;
};

static bool at_end(struct parser *p)
{
	p->at += strspn(p->at, BLANKS);
	return !*p->at || (*p->at == '#' && p->rule.file);
}

static bool take_word(struct parser *p, const char *what, const char *stops, const char **ret)
{
	if (at_end(p))
		return mistake(p, "%s needs %s", p->rule.setting, what);

	bool quoted = *p->at == '"' || *p->at == '\'';
	char *word = p->at + quoted;
	char *end = quoted ? strchr(word, *p->at) : word + strcspn(word, stops);

	if (!end)
		return mistake(p, "a quotation is not closed");
	if (end == word)
		return mistake(p, "%s needs %s", p->rule.setting, what);
	p->at = end + (*end != '\0');
	*end = '\0';
	*ret = word;
	return true;
}

/* A word that "=" may follow, as it does in an option. */
static bool take_key(struct parser *p, const char *what, const char **ret)
{
	if (!take_word(p, what, BLANKS "=", ret))
		return false;
	if (!at_end(p) && *p->at == '=')
		p->at++;
	return true;
}

static bool take_tag(struct parser *p, enum pgo_tag *ret)
{
	const char *word;

	if (!take_key(p, "a tag", &word))
		return false;
	*ret = pgo_tag_named(word);
	if (*ret == PGO_TAG_COUNT)
		return mistake(p, "there is no tag '%s'; 'pgodump check --list-tags' lists them",
			       word);
	if (pgo_tag_is_hint(*ret))
		return mistake(p,
			       "only 'pgodump accuracy' and 'pgodump report' raise '%s', so a "
			       "policy cannot act on it",
			       word);
	return true;
}

static bool add_rule(struct parser *p)
{
	if (!pgo_vec_push(&p->policy->rules, p->rule) ||
	    !pgo_glob_index_add(&p->policy->globs, p->rule.glob))
		return pgo_fail_nomem(p->err);
	return true;
}

/* The shell has already split an option's value off, so there the glob is all that is left. */
static bool parse_glob(struct parser *p)
{
	return take_word(p, "a glob", p->rule.file ? BLANKS : "", &p->rule.glob) && add_rule(p);
}

static bool parse_optional_glob(struct parser *p)
{
	p->rule.glob = "*";
	return at_end(p) ? add_rule(p) : parse_glob(p);
}

/* strtod would follow the linker's locale. */
static bool read_share(const char *text, double *ret)
{
	size_t whole = strspn(text, DIGITS);
	size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
	const char *end = text + whole + (fraction ? fraction + 1 : 0);
	double digits = 0, scale = *end == '%' ? 100 : 1;

	for (const char *c = text; c < end; c++)
		if (*c != '.')
			digits = digits * 10 + (*c - '0');
	while (fraction--)
		scale *= 10;
	*ret = digits / scale;
	return end > text && !end[*end == '%'] && *ret <= 1;
}

static bool parse_share(struct parser *p)
{
	const char *word;

	if (!take_word(p, "a share", BLANKS, &word))
		return false;
	if (!read_share(word, &p->rule.share))
		return mistake(p, "%s takes a share such as 90%% or 0.9, not '%s'", p->rule.setting,
			       word);
	return parse_optional_glob(p);
}

static bool parse_executions(struct parser *p)
{
	const char *word;

	if (!take_word(p, "a number", BLANKS, &word))
		return false;
	errno = 0;
	p->rule.executions = strtoull(word, NULL, 10);
	if (word[strspn(word, DIGITS)] || errno)
		return mistake(p, "%s takes a whole number such as 1000000, not '%s'",
			       p->rule.setting, word);
	return parse_optional_glob(p);
}

static bool parse_function(struct parser *p)
{
	p->rule.function_rule = p->policy->function_rules++;
	return take_word(p, "a function's name or a glob", BLANKS, &p->rule.function) &&
	       parse_optional_glob(p);
}

/* A reason may cite "bug #123", so in it only a "#" that stands alone begins a comment. */
static void take_reason(struct parser *p)
{
	char *reason = p->at, *end = reason;

	while (*p->at && !(p->rule.file && *p->at == '#' && strchr(BLANKS "#", p->at[1]))) {
		end = p->at + strcspn(p->at, BLANKS);
		p->at = end + strspn(end, BLANKS);
	}
	*end = '\0';
	p->rule.reason = reason;
}

static bool parse_override(struct parser *p)
{
	static const char what[] = "a reason after the tag and the glob";
	enum pgo_tag tag;

	if (!take_tag(p, &tag) || !take_word(p, "a glob and a reason", BLANKS, &p->rule.glob))
		return false;
	p->rule.tag = pgo_tag_at(tag)->tag;
	if (at_end(p) || *p->at == '"')
		return take_word(p, what, "", &p->rule.reason) && add_rule(p);
	take_reason(p);
	return add_rule(p);
}

static bool parse_severity(struct parser *p)
{
	enum pgo_tag tag;
	const char *word;

	if (!take_tag(p, &tag) || !take_word(p, "error, warning or note", BLANKS, &word))
		return false;
	if (tag == PGO_TAG_CANNOT_JUDGE)
		return mistake(p, "%s never passes; override it for the files in question",
			       pgo_tag_at(tag)->tag);
	for (enum pgo_severity level = PGO_SEVERITY_NOTE; level <= PGO_SEVERITY_ERROR; level++) {
		if (strcasecmp(word, pgo_severity_name(level)) == 0) {
			p->policy->severities[tag].value = level;
			p->policy->severities[tag].given = true;
			return true;
		}
	}
	return mistake(p, "'%s' is not error, warning or note", word);
}

enum pgo_fail_on pgo_fail_on_named(const char *name)
{
	static const char *const names[] = { [PGO_FAIL_ON_ERROR] = "error",
					     [PGO_FAIL_ON_WARNING] = "warning",
					     [PGO_FAIL_ON_NEVER] = "never" };

	for (enum pgo_fail_on level = PGO_FAIL_ON_ERROR; level <= PGO_FAIL_ON_NEVER; level++)
		if (strcasecmp(name, names[level]) == 0)
			return level;
	return PGO_FAIL_ON_UNSET;
}

static bool parse_fail_on(struct parser *p)
{
	const char *word;

	if (!take_word(p, "error, warning or never", BLANKS, &word))
		return false;
	p->policy->fail_on = pgo_fail_on_named(word);
	return p->policy->fail_on || mistake(p, "'%s' is not error, warning or never", word);
}

static const struct setting {
	const char *name;
	bool (*parse)(struct parser *p);
	enum pgo_rule_kind kind; /* if it adds a rule */
} settings[] = {
	{ "require-profile", parse_optional_glob, PGO_RULE_PROFILE },
	{ "require-link-check", parse_optional_glob, PGO_RULE_LINK_CHECK },
	{ "min-profiled-share", parse_share, PGO_RULE_SHARE },
	{ "min-matched-share", parse_share, PGO_RULE_MATCHED_SHARE },
	{ "require-ran", parse_function, PGO_RULE_RAN },
	{ "min-executions", parse_executions, PGO_RULE_EXECUTIONS },
	{ "override", parse_override, PGO_RULE_OVERRIDE },
	{ "exclude", parse_glob, PGO_RULE_EXCLUDE },
	{ "severity", parse_severity },
	{ "fail-on", parse_fail_on },
};

static bool parse_setting(struct parser *p, const char *name)
{
	for (size_t i = 0; i < PGO_LENGTH(settings); i++) {
		if (strcasecmp(settings[i].name, name) != 0)
			continue;
		p->rule.setting = settings[i].name;
		p->rule.kind = settings[i].kind;
		return settings[i].parse(p) &&
		       (at_end(p) ||
			mistake(p, "unexpected '%s' at the end of %s", p->at, p->rule.setting));
	}
	return mistake(p,
		       "there is no setting '%s'; there are require-profile, require-link-check, "
		       "require-ran, min-profiled-share, min-matched-share, min-executions, "
		       "severity, override, exclude and fail-on",
		       name);
}

bool pgo_policy_set(struct pgo_policy *policy, const char *name, const char *value,
		    struct pgo_error *err)
{
	struct parser p = { policy, pgo_arena_strdup(&policy->arena, value), .err = err };

	if (!p.at)
		return pgo_fail_nomem(err);
	return parse_setting(&p, name);
}

static bool check_text(struct pgo_bytes text, struct pgo_error *err)
{
	static const char *const compressed[] = { "\x1f\x8b", "\3757zXZ", "\x28\xb5\x2f\xfd",
						  "BZh" };

	if (text.size > PGO_MAX_POLICY_BYTES)
		return pgo_fail(err, PGO_E_LIMIT, "is past the limit of %d KiB for a policy",
				PGO_MAX_POLICY_BYTES / 1024);
	if (pgo_bytes_start_with(text, "\xff\xfe") || pgo_bytes_start_with(text, "\xfe\xff"))
		return pgo_fail(err, PGO_E_FORMAT, "is in UTF-16; save it as UTF-8");
	for (size_t i = 0; i < PGO_LENGTH(compressed); i++)
		if (pgo_bytes_start_with(text, compressed[i]))
			return pgo_fail(err, PGO_E_FORMAT, "is compressed; a policy is plain text");
	if (memchr(text.data, '\0', text.size))
		return pgo_fail(err, PGO_E_FORMAT,
				"holds a NUL byte; a policy is plain text in UTF-8");
	return true;
}

bool pgo_policy_parse(struct pgo_policy *policy, const char *path, struct pgo_bytes text,
		      struct pgo_error *err)
{
	if (!text.size)
		return true;
	if (!check_text(text, err))
		return false;

	const char *file = pgo_arena_strdup(&policy->arena, path), *name;
	char *at = pgo_arena_text(&policy->arena, (const char *)text.data, text.size);

	if (!file || !at)
		return pgo_fail_nomem(err);
	at += pgo_byte_order_mark_size(text);
	for (unsigned line = 1; *at; line++) {
		struct parser p = {
			policy, at, { .setting = "a line", .file = file, .line = line }, err
		};
		char *end = at + strcspn(at, "\r\n");

		at = end + (pgo_starts_with(end, "\r\n") ? 2 : *end != '\0');
		*end = '\0';
		if (!at_end(&p) && !(take_key(&p, "a setting", &name) && parse_setting(&p, name)))
			return pgo_fail_within(err, "line %u", line);
	}
	return true;
}

/* Read, not mapped, so that it can be a pipe. */
bool pgo_policy_read(struct pgo_policy *policy, const char *path, struct pgo_error *err)
{
	FILE *stream = fopen(path, "re");

	if (!stream)
		return pgo_fail_errno(err, "cannot open");

	uint8_t *data = malloc(PGO_MAX_POLICY_BYTES + 1);
	size_t size = data ? fread(data, 1, PGO_MAX_POLICY_BYTES + 1, stream) : 0;
	bool ok = false;

	if (!data)
		pgo_fail_nomem(err);
	else if (ferror(stream))
		pgo_error_set_errno(err, "cannot read");
	else
		ok = pgo_policy_parse(policy, path, (struct pgo_bytes){ data, size }, err);
	free(data);
	fclose(stream);
	return ok;
}

void pgo_policy_deinit(struct pgo_policy *policy)
{
	pgo_vec_deinit(&policy->rules);
	pgo_glob_index_deinit(&policy->globs);
	pgo_arena_deinit(&policy->arena);
	*policy = (struct pgo_policy){ 0 };
}
