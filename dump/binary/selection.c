/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/selection.h"

#include "base/fail.h"
#include "rules/glob.h"
#include "support/demangle.h"

static bool fits_any(const struct selection *selection, const char *name)
{
	for (size_t i = 0; i < selection->pattern_count; i++)
		if (pgo_glob_fits_name(selection->patterns[i], name))
			return true;
	return false;
}

/* Takes over `demangled`, which may be NULL. */
static bool fits_demangled(const struct selection *selection, char *demangled)
{
	bool fits = demangled && fits_any(selection, demangled);

	free(demangled);
	return fits;
}

bool selection_fits_name(const struct selection *selection, const char *name)
{
	return !selection->pattern_count ||
	       (name && (fits_any(selection, name) || fits_demangled(selection, demangle(name)) ||
			 fits_demangled(selection, demangle_bare(name))));
}

bool selection_fits_record(const struct selection *selection, const struct pgo_record *record)
{
	for (uint32_t i = 0; selection->address.known && i < record->range_count; i++)
		if (selection->address.value - record->ranges[i].address < record->ranges[i].size)
			return true;
	return !selection->address.known;
}

/* Whether the name index may have it. */
static bool is_plain_symbol(const char *pattern)
{
	return !strpbrk(pattern, "*?[\\(:< ");
}

bool selection_is_exact(const struct selection *selection)
{
	return selection->address.known ||
	       (selection->pattern_count == 1 && is_plain_symbol(selection->patterns[0]));
}

bool selection_fail_unmatched(const struct selection *selection, const char *where,
			      struct pgo_error *err)
{
	return pgo_fail(err, PGO_E_FORMAT, "no function in %s matches '%s'%s", where,
			selection->patterns[0],
			selection->pattern_count > 1 ? " or the other patterns" : "");
}
