/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/report.h"

#include <errno.h>
#include <stdio.h>

#include "base/fail.h"
#include "rules/findings.h"

static bool write_json(FILE *file, const char *output, const struct pgo_inventory *inventory)
{
	char buffer[BUFSIZ];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, file);
	struct pgo_json json;

	pgo_json_begin_document(&json, &out);
	pgo_json_string(&json, "verdict", pgo_verdict_name(inventory->totals.verdict));
	pgo_json_begin_array(&json, "findings");
	for (size_t i = 0; i < inventory->findings.count; i++) {
		pgo_json_begin_object(&json, NULL);
		pgo_finding_write_json(&json, output, &inventory->findings.items[i]);
		pgo_json_end_object(&json);
	}
	pgo_json_end_array(&json);
	pgo_json_end_document(&json);
	if (pgo_out_flush(&out))
		return true;
	errno = out.error;
	return false;
}

bool merge_write_report(const char *path, const char *output, const struct pgo_inventory *inventory,
			struct pgo_error *err)
{
	FILE *file = fopen(path, "we");
	bool ok = file && write_json(file, output, inventory);

	if (file && fclose(file) != 0)
		ok = false;
	if (!ok) {
		pgo_error_set_errno(err, path);
		return pgo_fail_within(err, "cannot write the report");
	}
	return true;
}
