/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/escape.h"
#include "output/table.h"
#include "unit.h"

static void assert_escaped(void (*escape)(struct pgo_out *, const char *), const char *text,
			   const char *expected)
{
	struct capture capture;

	escape(capture_begin(&capture), text);
	assert_captured(&capture, expected);
}

TEST(names_stay_text)
{
	const char *name = "=a\"<b>\\\033\xff\xc3\xa9";

	assert_escaped(pgo_escape_text, name, "=a\"<b>\\\\x1b\\xff\xc3\xa9");
	assert_escaped(pgo_escape_json, name, "\"=a\\\"<b>\\\\\\u001b\\\\xff\xc3\xa9\"");
	assert_escaped(escape_csv, name, "\"'=a\"\"<b>\\\\x1b\\xff\xc3\xa9\"");
	assert_escaped(escape_xml, name, "=a&quot;&lt;b&gt;\\\\x1b\\xff\xc3\xa9");
	assert_escaped(escape_dot, name, "=a\\\"<b>\\\\\\\\x1b\\\\xff\xc3\xa9");
	assert_escaped(escape_markdown, "a|*b*", "a\\|\\*b\\*");
}

TEST(only_sound_utf8_passes)
{
	/* A C1 control, an overlong form, a surrogate, a cut character, and then a sound one. */
	assert_escaped(pgo_escape_text, "\xc2\x9b \xc0\xaf \xed\xa0\x80 \xe2\x82 \xf0\x9f\x99\x82",
		       "\\xc2\\x9b \\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x82 \xf0\x9f\x99\x82");
}

TEST(cells_read_well)
{
	assert_string_equal(SHOW_NUMBER(UINT64_MAX), "18,446,744,073,709,551,615");
	assert_string_equal(SHOW_SHARE(0), "0.0%");
	assert_string_equal(SHOW_SHARE(1e-9), "<0.1%");
	assert_string_equal(SHOW_SHARE(0.1235), "12.4%");
	assert_string_equal(SHOW_SHARE(0.99999), ">99.9%");
	assert_string_equal(SHOW_SHARE(NAN), "?");
}

static void assert_table(enum format format, const char *expected)
{
	static const struct column columns[] = { { "count", "COUNT" },
						 { "hidden" },
						 { "name", "NAME", ALIGN_NAME } };
	struct capture capture;
	struct doc doc = { capture_begin(&capture), format, .demangle = true };
	struct table table;

	doc_begin(&doc);
	TABLE_BEGIN(&table, &doc, "rows", columns);
	TABLE_ROW(&table, cell_number(1234567), cell_hex(255), cell_symbol("_Z1fii"));
	TABLE_ROW(&table, cell_unknown(), cell_share(0.5), cell_symbol("g"));
	table_end(&table);
	doc_end(&doc);
	assert_captured(&capture, expected);
}

TEST(one_table_serves_every_format)
{
	assert_table(FORMAT_TEXT, "      COUNT  NAME\n  1,234,567  f(int, int)\n          ?  g\n");
	assert_table(FORMAT_CSV, "count,hidden,name\n1234567,0xff,\"f(int, int)\"\n,0.5,g\n");
	assert_table(FORMAT_MARKDOWN,
		     "| COUNT | NAME |\n|--:|---|\n| 1,234,567 | f(int, int) |\n| ? | g |\n\n");
	assert_table(FORMAT_JSON,
		     "{\n \"schema\": 1,\n \"rows\": [\n"
		     "  {\"count\": 1234567, \"hidden\": \"0xff\", \"name\": \"f(int, int)\"},\n"
		     "  {\"count\": null, \"hidden\": 0.5, \"name\": \"g\"}]\n}\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_stay_text),
		cmocka_unit_test(only_sound_utf8_passes),
		cmocka_unit_test(cells_read_well),
		cmocka_unit_test(one_table_serves_every_format),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
