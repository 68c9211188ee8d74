/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check_sarif.h"

#include "support/memory.h"

#define SCHEMA                                                                \
	"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/" \
	"sarif-schema-2.1.0.json"
#define KEPT_IN_URI "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/"

static void write_message(struct pgo_json *json, const char *key, const char *text)
{
	pgo_json_begin_object(json, key);
	pgo_json_string(json, "text", text);
	pgo_json_end_object(json);
}

static void write_rules(struct pgo_json *json)
{
	pgo_json_begin_array(json, "rules");
	for (enum pgo_tag tag = 0; tag < PGO_TAG_COUNT; tag++) {
		const struct pgo_tag_info *info = pgo_tag_at(tag);

		if (pgo_tag_is_hint(tag))
			continue;
		pgo_json_begin_object(json, NULL);
		pgo_json_string(json, "id", info->tag);
		write_message(json, "shortDescription", info->tag);
		write_message(json, "fullDescription", info->cause);
		write_message(json, "help", info->cure);
		pgo_json_begin_object(json, "defaultConfiguration");
		pgo_json_string(json, "level", pgo_severity_name(info->severity));
		pgo_json_end_object(json);
		pgo_json_end_object(json);
	}
	pgo_json_end_array(json);
}

/* A relative path stays relative, which is how services match it to their repository. */
static void write_uri(struct pgo_json *json, const char *path)
{
	text_buffer uri = { 0 };

	text_append(&uri, "%s", *path == '/' ? "file://" : "");
	while (pgo_starts_with(path, "./"))
		path += 1 + strspn(path + 1, "/");
	for (; *path; path++) {
		if (strchr(KEPT_IN_URI, *path))
			text_append(&uri, "%c", *path);
		else
			text_append(&uri, "%%%02X", (unsigned char)*path);
	}
	pgo_json_string(json, "uri", uri.count ? uri.items : ".");
	pgo_vec_deinit(&uri);
}

static void write_logical_location(struct pgo_json *json, const char *kind, const char *name)
{
	if (!name)
		return;
	pgo_json_begin_object(json, NULL);
	pgo_json_string(json, "kind", kind);
	pgo_json_string(json, "fullyQualifiedName", name);
	pgo_json_end_object(json);
}

static void write_location(struct pgo_json *json, const struct check_case *item,
			   const struct placed_finding *placed)
{
	pgo_json_begin_array(json, "locations");
	pgo_json_begin_object(json, NULL);
	if (item->disk_path) {
		pgo_json_begin_object(json, "physicalLocation");
		pgo_json_begin_object(json, "artifactLocation");
		write_uri(json, item->disk_path);
		pgo_json_end_object(json);
		if (item->line) {
			pgo_json_begin_object(json, "region");
			pgo_json_uint(json, "startLine", item->line);
			pgo_json_end_object(json);
		}
		pgo_json_end_object(json);
	}
	pgo_json_begin_array(json, "logicalLocations");
	write_logical_location(json, "module", placed->path);
	write_logical_location(json, "function", placed->finding.function);
	pgo_json_end_array(json);
	pgo_json_end_object(json);
	pgo_json_end_array(json);
}

static void write_result(struct pgo_json *json, const struct check_case *item,
			 const struct placed_finding *placed)
{
	const struct pgo_finding *finding = &placed->finding;
	char *text = memory_printf("%s: %s%s%s", placed->path, finding->input ? finding->input : "",
				   finding->input ? ": " : "", finding->message);

	pgo_json_begin_object(json, NULL);
	pgo_json_string(json, "ruleId", finding->tag);
	pgo_json_string(json, "level", pgo_severity_name(finding->severity));
	write_message(json, "message", text);
	write_location(json, item, placed);
	pgo_json_begin_object(json, "properties");
	pgo_json_string(json, "verdict", pgo_verdict_name(placed->verdict));
	pgo_json_end_object(json);
	pgo_json_end_object(json);
	free(text);
}

/* A file that could not be read is a failure of the run, and no result. */
static void write_invocation(struct pgo_json *json, const struct check_inputs *inputs)
{
	pgo_json_begin_array(json, "invocations");
	pgo_json_begin_object(json, NULL);
	pgo_json_bool(json, "executionSuccessful", !inputs->unreadable.count);
	pgo_json_begin_array(json, "toolExecutionNotifications");
	for (size_t i = 0; i < inputs->unreadable.count; i++) {
		char *text = memory_printf("%s: %s", inputs->unreadable.items[i].shown,
					   inputs->unreadable.items[i].message);

		pgo_json_begin_object(json, NULL);
		pgo_json_string(json, "level", "error");
		write_message(json, "message", text);
		pgo_json_end_object(json);
		free(text);
	}
	pgo_json_end_array(json);
	pgo_json_end_object(json);
	pgo_json_end_array(json);
}

static void write_run(struct pgo_json *json, const struct check_report *report)
{
	pgo_json_begin_object(json, NULL);
	pgo_json_begin_object(json, "tool");
	pgo_json_begin_object(json, "driver");
	pgo_json_string(json, "name", "pgodump");
	pgo_json_string(json, "version", PGOMETA_VERSION);
	write_rules(json);
	pgo_json_end_object(json);
	pgo_json_end_object(json);
	write_invocation(json, report->inputs);
	pgo_json_begin_array(json, "results");
	for (size_t i = 0; i < report->cases.count; i++) {
		const struct check_case *item = &report->cases.items[i];

		for (size_t f = 0; f < item->finding_count; f++)
			write_result(json, item, &report->findings.items[item->first_finding + f]);
	}
	pgo_json_end_array(json);
	pgo_json_begin_object(json, "properties");
	pgo_json_string(json, "verdict", pgo_verdict_name(report->verdict));
	pgo_json_end_object(json);
	pgo_json_end_object(json);
}

void check_sarif_print(struct pgo_out *out, const struct check_report *report)
{
	struct pgo_json json;

	pgo_json_begin_foreign_document(&json, out);
	pgo_json_string(&json, "$schema", SCHEMA);
	pgo_json_string(&json, "version", "2.1.0");
	pgo_json_begin_array(&json, "runs");
	write_run(&json, report);
	pgo_json_end_array(&json);
	pgo_json_end_document(&json);
}
