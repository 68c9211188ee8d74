/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/findings.h"

#include "rules/findings.h"
#include "support/memory.h"

void finding_print(struct doc *doc, const char *path, const struct pgo_finding *finding)
{
	struct pgo_finding shown = *finding;
	char *message = doc_message(doc, finding->message);
	char *problem = doc_message(doc, finding->problem);

	shown.function = doc_symbol(doc, finding->function);
	shown.message = message;
	shown.problem = problem;
	doc_begin_object(doc, NULL);
	if (doc->format == FORMAT_JSON)
		pgo_finding_write_json(&doc->json, path, &shown);
	else
		pgo_finding_write_text(doc->out, path, &shown);
	doc_end_object(doc);
	free(message);
	free(problem);
}
