/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a finding, as the link and pgodump both do. */
#include "base/escape.h"
#include "rules/findings.h"

void pgo_finding_write_text(struct pgo_out *out, const char *path,
			    const struct pgo_finding *finding)
{
	const char *const parts[] = { pgo_severity_name(finding->severity), path, finding->tag,
				      finding->input };

	for (size_t i = 0; i < PGO_LENGTH(parts); i++) {
		if (parts[i]) {
			pgo_escape_text(out, parts[i]);
			pgo_out_text(out, ": ");
		}
	}
	pgo_escape_text(out, finding->message);
	pgo_out_char(out, '\n');
}

void pgo_finding_write_json(struct pgo_json *json, const char *path,
			    const struct pgo_finding *finding)
{
	pgo_json_string(json, "tag", finding->tag);
	pgo_json_string(json, "severity", pgo_severity_name(finding->severity));
	pgo_json_string(json, "path", path);
	pgo_json_string(json, "input", finding->input);
	pgo_json_string(json, "function", finding->function);
	pgo_json_string(json, "message", finding->message);
	pgo_json_string(json, "problem", finding->problem);
	pgo_json_string(json, "advice", finding->advice);
}
