/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A package: the walk through its layers, the pairing of debug files, the verdict, the reports. */
#include "check/check_print.h"
#include "check/collect.h"
#include "fuzz.h"

/*
 * libarchive sets aside, untouched, as much as a header claims, and copes with a refusal. Ours
 * would abort.
 */
const char *sanitizer_options(void) __asm__("__asan_default_options")
	__attribute__((visibility("default")));

const char *sanitizer_options(void)
{
	return "max_allocation_size_mb=1024:allocator_may_return_null=1";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum format formats[] = { FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT,
					       FORMAT_SARIF };
	struct doc doc = { discarded_output(), formats[size % PGO_LENGTH(formats)] };
	struct check_inputs inputs = { 0 };
	struct pgo_policy policy = { 0 };
	struct collector collector = { &inputs, &policy, .max_member_size = pgo_known(1 << 20) };
	struct pgo_error err;

	pgo_policy_set(&policy, "min-profiled-share", "50% usr/*", &err);
	pgo_policy_set(&policy, "require-link-check", "", &err);
	pgo_policy_set(&policy, "override", "no-metadata *(*.o) why", &err);
	collect_bytes(&collector, "package", (struct pgo_bytes){ data, size });
	collect_finish(&collector);

	struct check_report report = check_apply_policy(&inputs, &policy);

	doc_begin(&doc);
	check_print(&doc, &report, NOTES_ALL);
	doc_end(&doc);
	check_report_deinit(&report);
	check_inputs_deinit(&inputs);
	pgo_policy_deinit(&policy);
	return 0;
}
