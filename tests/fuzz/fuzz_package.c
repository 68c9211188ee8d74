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
	static const enum format formats[] = { FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT };
	struct doc doc = { discarded_output(), formats[size % PGO_LENGTH(formats)] };
	struct shipment shipment = { 0 };
	struct pgo_policy policy = { 0 };
	struct collector collector = { &shipment, &policy, .max_member_size = 1 << 20 };
	struct pgo_error err;

	pgo_policy_set(&policy, "min-profiled-share", "50% usr/*", &err);
	pgo_policy_set(&policy, "require-link-check", "", &err);
	pgo_policy_set(&policy, "override", "no-metadata *(*.o) why", &err);
	collect_bytes(&collector, "package", (struct pgo_bytes){ data, size });
	shipment_expand_links(&shipment);

	struct check_report report = check_shipment(&shipment, &policy);

	doc_begin(&doc);
	print_check_report(&doc, &report, true);
	doc_end(&doc);
	check_report_free(&report);
	shipment_free(&shipment);
	pgo_policy_free(&policy);
	return 0;
}
