/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Version 1 of .pgometa and its note, as the plugin first wrote them for tests/programs/words with
 * one unprofiled object. Every release must read these bytes: never regenerate them.
 */
#include "codec/meta.h"
#include "unit.h"

static const char section[] =
	"50474f4d45544100575ebbf22a8d57ad0100000020000000520500000000000049444e540000000027000000"
	"00000000010000001700080001010001020802083e08011b04f5ed1f1437e3730dd4048c5172bcc836369a54"
	"4f544c000000002500000000000000010000000d001000010100010101010000000101010101020101010a01"
	"2f028a0254052002494e5054000000008c000000000000000a0000000c000c00010101020000010101010102"
	"1200002200000000000000001a0000160000000000000000212d00b90000000000000000545b01bd00000000"
	"0001bd00835b049900028a00000000008c5b02590000000254000000945b01130100000000020401a85b016d"
	"0000000000025f00bb2d00000000000000000000c500000a000000000000000046554e4300000000c9000000"
	"000000000900000014000d0002020101010102030301010002cc00a0101b010c020000000000000000060100"
	"00d800c01039060c02000000000000000006011c00e4000011bd090c030100204e00254e000401ac00e900c0"
	"1181070c03204ebb510053440107016001f400501283090c0301007ec7010b93030701fa01f900e01252070c"
	"03204e204e001b4c010801b202030140130d010c034f9c4f9c004f9c00080158030801401471060401000000"
	"0000000000050174030301c0141901040100000000000000000501010441444452000000002f000000000000"
	"000900000004000300020101a0101b01c01039020011bd03c011810450128305e012520640130d0740147108"
	"c01419094e414d4500000000120000000000000009000000010001000104060308020105070943414c4c0000"
	"0000450000000000000008000000070005000102020101e4f40001000305e40801204e0308e4e900204e0304"
	"e4120101000300e9f900204e0406e9190102010400e92101bb510400f903014f9c060753554d4d0000000017"
	"00000000000000010000000a0005000303010201ed0d077ec701218c130143555453000000007b0000000000"
	"000010000000070003000303011027007ec70101a086017ec70101400d037ec70101e0930485c30102801a06"
	"85c3010220a10785c30102c02709bb51000560ae0a204e000900350c204e0009a0bb0d1f4e000bf07e0e1c27"
	"000c301b0f8c13000e583e0f9b030011dc410f0201001236420f0100001d3f420f0100001d46494e44000000"
	"001300000000000000010000000600050002010100022801018339015354525300000000b601000000000000"
	"00303132333435363738396162636465660053637274312e6f00637274692e6f00637274626567696e532e6f"
	"004743433a202844656269616e2031322e322e302d31342b64656231327531292031322e322e30006d61696e"
	"2e6f0044656269616e20636c616e672076657273696f6e2032322e312e382028317e64656231327531290073"
	"6f757263652e6f007072696e742e6f006c6962776f7264732e61287461626c652e6f29006c6962776f726473"
	"2e6128686173682e6f2900637274656e64532e6f006372746e2e6f007072696e745f7573616765007072696e"
	"745f7461626c65006d61696e00636f756e745f776f72640072616e6b00686173685f776f7264007374657000"
	"6e6578745f776f7264007072696e7466007374726e63707900737472636d7000756e70726f66696c65642d69"
	"6e70757400697420686173206e6f2070726f66696c652c207768696c65206f7468657220696e707574732064"
	"6f3b20636f6d70696c652069742077697468207468652073616d65202d6670726f66696c652d7573652c206f"
	"7220747261696e20616761696e206966206974206973206e6577206f7220686173206368616e67656400";

static const char note_descriptor[] =
	"c5f7cd91f7ac555a01000000010000000d001000010100010101010000000101010101020101010a012f028a"
	"0254052002";

static struct pgo_bytes from_hex(const char *hex)
{
	struct pgo_writer w = { 0 };

	for (; *hex; hex += 2)
		pgo_write_uint(&w, strtoul((char[]){ hex[0], hex[1], '\0' }, NULL, 16), 1);

	struct pgo_bytes bytes = exact_copy(w.bytes.items, w.bytes.count);

	pgo_writer_deinit(&w);
	return bytes;
}

static void assert_totals(const struct pgo_totals *totals)
{
	assert_int_equal(totals->verdict, PGO_VERDICT_PASS);
	assert_int_equal(totals->status, PGO_STATUS_PROFILED);
	assert_int_equal(totals->errors, 0);
	assert_int_equal(totals->warnings, 1);
	assert_int_equal(totals->inputs, 10);
	assert_int_equal(totals->lacking_inputs, 1);
	assert_int_equal(totals->blocks, 47);
	assert_int_equal(totals->coverage.functions[PGO_PROFILE_RAN], 5);
	assert_int_equal(totals->coverage.functions[PGO_PROFILE_COLD], 2);
	assert_int_equal(totals->coverage.bytes[PGO_PROFILE_NONE], 138);
}

static void assert_functions(const struct pgo_inventory *inventory)
{
	const struct pgo_function *hot = pgo_inventory_function(inventory, 3);
	const struct pgo_function *unprofiled = pgo_inventory_function(inventory, 8);
	const struct pgo_input *input = pgo_inventory_input(inventory, hot->input);

	assert_null(pgo_inventory_function(inventory, 9));
	assert_string_equal(hot->name, "count_word");
	assert_int_equal(hot->address, 0x11c0);
	assert_int_equal(hot->size, 129);
	assert_int_equal(hot->block_count, 7);
	assert_int_equal(hot->entry_count.value, 20000);
	assert_int_equal(hot->max_count.value, 20923);
	assert_int_equal(hot->total_count.value, 83027);
	assert_int_equal(hot->profile, PGO_PROFILE_RAN);
	assert_int_equal(hot->attribution, PGO_ATTRIBUTION_INFERRED);
	assert_string_equal(input->name, "libwords.a(table.o)");
	assert_string_equal(input->producer, "Debian clang version 22.1.8 (1~deb12u1)");
	assert_int_equal(input->status, PGO_STATUS_PROFILED);
	assert_int_equal(input->code_bytes, 275);
	assert_int_equal(unprofiled->profile, PGO_PROFILE_NONE);
	assert_true(unprofiled->entry_count.known);
	assert_false(unprofiled->max_count.known);
}

static void assert_the_rest(const struct pgo_inventory *inventory)
{
	const struct pgo_call *call = pgo_inventory_call(inventory, 7);
	const struct pgo_finding *finding = pgo_inventory_finding(inventory, 0);
	const struct pgo_summary *summary = pgo_inventory_summary(inventory);

	assert_string_equal(call->caller, "hash_word");
	assert_string_equal(call->callee, "step");
	assert_int_equal(call->weight, 40015);
	assert_int_equal(call->callee_function, 6);
	assert_string_equal(finding->tag, "unprofiled-input");
	assert_int_equal(finding->severity, PGO_SEVERITY_WARNING);
	assert_string_equal(finding->input, "source.o");
	assert_null(finding->function);
	assert_string_equal(finding->problem, finding->message);
	assert_null(finding->advice);
	assert_int_equal(summary->hot_threshold.value, 5004);
	assert_int_equal(summary->cutoffs[PGO_CUTOFF_COUNT - 1].counts, 29);
}

TEST(the_section_opens_whole)
{
	struct pgo_bytes bytes = from_hex(section);
	struct pgo_inventory inventory = { 0 };
	struct pgo_error err;
	struct pgo_meta meta;
	uint32_t row;

	assert_true(pgo_meta_open(bytes, &meta, &err));
	assert_true(pgo_meta_verify(&meta, &err));
	assert_string_equal(meta.identity.build_id, "0123456789abcdef");
	assert_true(pgo_meta_find_address(&meta, 0x11c0 + 128, &row, &err));
	assert_int_equal(row, 3);
	assert_true(pgo_meta_find_name(&meta, "step", 1, &row, &err));
	assert_int_equal(row, 8);

	assert_true(pgo_meta_decode(&meta, &inventory, &err));
	assert_totals(pgo_inventory_totals(&inventory));
	assert_functions(&inventory);
	assert_the_rest(&inventory);
	pgo_inventory_deinit(&inventory);
	free_copy(bytes);
}

TEST(the_note_opens_whole)
{
	struct pgo_bytes bytes = from_hex(note_descriptor);
	struct pgo_totals totals;
	struct pgo_error err;

	assert_true(pgo_note_decode(bytes, &totals, &err));
	assert_totals(&totals);
	free_copy(bytes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_section_opens_whole),
		cmocka_unit_test(the_note_opens_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
