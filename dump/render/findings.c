/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "render/findings.h"

#include "rules/findings.h"
#include "support/memory.h"

/* The message starts with the function's name, so demangling changes both. */
void print_finding(struct doc *doc, const char *path, const struct pgo_finding *finding)
{
	struct pgo_finding shown = *finding;
	const char *symbol = finding->function;
	char *message = NULL;

	shown.function = doc_symbol(doc, symbol);
	if (shown.function != symbol && pgo_starts_with(finding->message, symbol))
		shown.message = message =
			new_text("%s%s", shown.function, finding->message + strlen(symbol));
	doc_begin_object(doc, NULL);
	if (doc->format == FORMAT_JSON)
		pgo_finding_write_json(&doc->json, path, &shown);
	else
		pgo_finding_write_text(doc->out, path, &shown);
	doc_end_object(doc);
	free(message);
}
