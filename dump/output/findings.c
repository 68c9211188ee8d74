/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/findings.h"

#include "rules/findings.h"
#include "support/memory.h"

/* A copy of `text` in which a leading `symbol` is replaced by `name`. */
static char *renamed(const char *text, const char *symbol, const char *name)
{
	if (!symbol || !pgo_starts_with(text, symbol))
		return memory_printf("%s", text);
	return memory_printf("%s%s", name, text + strlen(symbol));
}

/* The problem starts with the function's name, so demangling changes both. */
void finding_print(struct doc *doc, const char *path, const struct pgo_finding *finding)
{
	struct pgo_finding shown = *finding;

	shown.function = doc_symbol(doc, finding->function);

	char *message = renamed(finding->message, finding->function, shown.function);
	char *problem = renamed(finding->problem, finding->function, shown.function);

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
