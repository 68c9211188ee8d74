/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"

static const struct pgo_tag_info tags[PGO_TAG_COUNT] = {
#define TAG(identifier, tag, severity, cause, cure) { tag, PGO_SEVERITY_##severity, cause, cure },
#include "rules/tags.def"
#undef TAG
};

static const bool hints[PGO_TAG_COUNT] = {
#define TAG(...)
#define HINT(identifier, ...) [PGO_TAG_##identifier] = true,
#include "rules/tags.def"
#undef TAG
};

/* Stored files hold these words, so they must not change. */
#define EXCESS "further functions with this finding: "

bool pgo_tag_is_hint(enum pgo_tag tag)
{
	return tag < PGO_TAG_COUNT && hints[tag];
}

const struct pgo_tag_info *pgo_tag_at(size_t index)
{
	return index < PGO_TAG_COUNT ? &tags[index] : NULL;
}

enum pgo_tag pgo_tag_named(const char *name)
{
	enum pgo_tag tag = 0;

	while (tag < PGO_TAG_COUNT && strcasecmp(tags[tag].tag, name) != 0)
		tag++;
	return tag;
}

const struct pgo_tag_info *pgo_tag_find(const char *tag)
{
	return pgo_tag_at(pgo_tag_named(tag));
}

bool pgo_finding_is(const struct pgo_finding *finding, enum pgo_tag tag)
{
	return strcmp(finding->tag, tags[tag].tag) == 0;
}

bool pgo_inventory_has(const struct pgo_inventory *inventory, enum pgo_tag tag)
{
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (pgo_finding_is(&inventory->findings.items[i], tag))
			return true;
	return false;
}

bool pgo_finding_is_damage(const struct pgo_finding *finding)
{
	return pgo_finding_is(finding, PGO_TAG_MALFORMED_METADATA) ||
	       (pgo_finding_is(finding, PGO_TAG_UNSUPPORTED_VERSION) &&
		finding->severity != PGO_SEVERITY_NOTE);
}

struct pgo_finding pgo_finding_of(enum pgo_tag tag, const char *problem)
{
	return (struct pgo_finding){ .tag = tags[tag].tag,
				     .severity = tags[tag].severity,
				     .message = problem,
				     .problem = problem };
}

bool pgo_finding_set_advice(struct pgo_finding *finding, struct pgo_arena *arena,
			    const char *advice)
{
	const char *message = pgo_arena_printf(arena, "%s; %s", finding->problem, advice);

	if (!message)
		return false;
	finding->message = message;
	finding->advice = advice;
	return true;
}

static bool copy(struct pgo_arena *arena, const char *text, const char **ret)
{
	*ret = text ? pgo_arena_strdup(arena, text) : NULL;
	return !text || *ret;
}

bool pgo_finding_copy_strings(struct pgo_finding *finding, struct pgo_arena *arena)
{
	const char **strings[] = { &finding->tag,     &finding->input,	 &finding->function,
				   &finding->message, &finding->problem, &finding->advice };

	for (size_t i = 0; i < PGO_LENGTH(strings); i++)
		if (!copy(arena, *strings[i], strings[i]))
			return false;
	return true;
}

bool pgo_finding_vadd(struct pgo_inventory *inventory, enum pgo_tag tag, const char *input,
		      const char *function, const char *format, va_list args)
{
	struct pgo_arena *arena = &inventory->arena;
	const char *problem = pgo_arena_vprintf(arena, format, args);

	if (problem && function)
		problem = pgo_arena_printf(arena, "%s: %s", function, problem);

	struct pgo_finding finding = pgo_finding_of(tag, problem);

	return problem && copy(arena, input, &finding.input) &&
	       copy(arena, function, &finding.function) &&
	       pgo_vec_push(&inventory->findings, finding);
}

bool pgo_finding_add(struct pgo_inventory *inventory, enum pgo_tag tag, const char *input,
		     const char *function, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	bool ok = pgo_finding_vadd(inventory, tag, input, function, format, args);

	va_end(args);
	return ok;
}

bool pgo_finding_advise(struct pgo_inventory *inventory, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	const char *advice = pgo_arena_vprintf(&inventory->arena, format, args);

	va_end(args);
	return advice &&
	       pgo_finding_set_advice(pgo_newest_finding(inventory), &inventory->arena, advice);
}

bool pgo_finding_add_doubt(struct pgo_inventory *inventory, const char *input, const char *function,
			   const char *problem, const char *advice)
{
	if (!pgo_finding_add(inventory, PGO_TAG_CANNOT_JUDGE, input, function, "%s", problem))
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(inventory, "%s", advice);
}

void pgo_findings_remove(struct pgo_inventory *inventory,
			 bool (*unwanted)(const struct pgo_finding *))
{
	size_t kept = 0;

	for (size_t i = 0; i < inventory->findings.count; i++)
		if (!unwanted(&inventory->findings.items[i]))
			inventory->findings.items[kept++] = inventory->findings.items[i];
	inventory->findings.count = kept;
}

bool pgo_finding_add_excess(struct pgo_inventory *inventory, enum pgo_tag tag, uint64_t raised)
{
	return raised <= PGO_MAX_FINDINGS_PER_TAG ||
	       pgo_finding_add(inventory, tag, NULL, NULL, EXCESS "%" PRIu64,
			       raised - PGO_MAX_FINDINGS_PER_TAG);
}

uint64_t pgo_finding_excess(const struct pgo_finding *finding)
{
	if (!pgo_starts_with(finding->problem, EXCESS))
		return 0;
	return strtoull(finding->problem + strlen(EXCESS), NULL, 10);
}

bool pgo_finding_add_damage(struct pgo_inventory *inventory, const char *function,
			    struct pgo_error *err)
{
	enum pgo_tag tag = err->fault == PGO_E_VERSION ? PGO_TAG_UNSUPPORTED_VERSION
						       : PGO_TAG_MALFORMED_METADATA;

	if (err->fault == PGO_E_NOMEM)
		return false;
	inventory->damaged = true;
	/* Each section that needs a damaged symbol table fails with the same words. */
	if (!function && inventory->findings.count &&
	    strcmp(pgo_newest_finding(inventory)->problem, err->message) == 0)
		return true;
	if (!pgo_finding_add(inventory, tag, NULL, function, "%s", err->message))
		return pgo_fail_nomem(err);
	return true;
}
