/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/checker.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/fail.h"

bool pgo_checker_raise(struct pgo_checker *checker, enum pgo_tag tag, const char *format, ...)
{
	const struct pgo_record *record = checker->graph.record;
	char text[PGO_ERROR_MESSAGE_SIZE];
	va_list args;

	if (++checker->raised[tag] > PGO_MAX_FINDINGS_PER_TAG)
		return false;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (record->name)
		checker->failed |=
			!pgo_finding_add(checker->inventory, tag, NULL, record->name, "%s", text);
	else
		checker->failed |= !pgo_finding_add(checker->inventory, tag, NULL, NULL,
						    "the function at 0x%" PRIx64 ": %s",
						    record->ranges[0].address, text);
	return false;
}

bool pgo_checker_finish(struct pgo_checker *checker)
{
	for (enum pgo_tag tag = 0; tag < PGO_TAG_COUNT; tag++)
		checker->failed |=
			!pgo_finding_add_excess(checker->inventory, tag, checker->raised[tag]);
	pgo_graph_deinit(&checker->graph);
	pgo_vec_deinit(&checker->flows);
	return !checker->failed;
}
