/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's start on linkers older and newer than those that the other tests run. */
#include <stdio.h>

#include "plugin/hooks.h"
#include "unit.h"

static char said[256];
static plugin_claim_v2_handler *claim_v2;

PGO_PRINTF(2, 3)
static enum ld_plugin_status message(int level, const char *format, ...)
{
	va_list args;

	assert_int_equal(level, LDPL_FATAL);
	va_start(args, format);
	vsnprintf(said, sizeof(said), format, args);
	va_end(args);
	return LDPS_OK;
}

static enum ld_plugin_status register_claim(ld_plugin_claim_file_handler handler)
{
	assert_non_null(handler);
	return LDPS_OK;
}

static enum ld_plugin_status register_claim_v2(plugin_claim_v2_handler *handler)
{
	claim_v2 = handler;
	return LDPS_OK;
}

TEST(a_linker_that_shows_no_inputs_is_refused)
{
	const struct ld_plugin_tv vector[] = { { LDPT_MESSAGE, { .tv_message = message } },
					       { LDPT_NULL } };

	assert_int_equal(plugin_start(vector + 1), LDPS_ERR);
	assert_int_equal(plugin_start(vector), LDPS_ERR);
	assert_string_equal(said,
			    "pgometa: this linker does not show its inputs; use pgometa-link");
}

TEST(the_newer_hook_claims_nothing)
{
	enum ld_plugin_status (*const registrar)(plugin_claim_v2_handler *) = register_claim_v2;
	struct ld_plugin_tv vector[] = {
		{ (enum ld_plugin_tag)PLUGIN_REGISTER_CLAIM_FILE_HOOK_V2 },
		{ LDPT_REGISTER_CLAIM_FILE_HOOK, { .tv_register_claim_file = register_claim } },
		{ LDPT_OUTPUT_NAME, { .tv_string = "/dev/null" } },
		{ LDPT_NULL },
	};

	memcpy(&vector[0].tv_u, (const void *)&registrar, sizeof(registrar));
	assert_int_equal(plugin_start(vector), LDPS_OK);
	assert_non_null(claim_v2);
	for (int used = 0; used < 2; used++) {
		int claimed = 1;

		assert_int_equal(
			claim_v2(&(struct ld_plugin_input_file){ "gone.o" }, &claimed, used),
			LDPS_OK);
		assert_false(claimed);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_linker_that_shows_no_inputs_is_refused),
		cmocka_unit_test(the_newer_hook_claims_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
