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

/* The same version with weights, for tests/programs/weighed with one function edited. */
static const char weighed_section[] =
	"50474f4d4554410095d74a574d329e160100000020000000810500000000000049444e540000000027000000"
	"00000000010000001700080001010001020802083e080114033286d95cff13d04a2603836e841a448c99c254"
	"4f544c0000000034000000000000000100000015001700010100000100010000000101010101020101030100"
	"0103010105240269011e0279020203258506060173d518494e5054000000007f000000000000000500000015"
	"000e00010101020000010101010102010812190157000000000001570002909fbc6d2bb38890411901220200"
	"00000001220202909fbc6d2bb3889049190143000143000000000002909fbc6d2bb388905119021e00000001"
	"1e00000002909fbc6d2bb3889058190626000126000000000002909fbc6d2bb3889046554e43000000008000"
	"0000000000000500000015000f00010302010101010303010100020100616013204300040401000000000000"
	"00030100000367b013205700070c0301c80000cd000001015e00016c1014202202110c03c8400d03a6d41802"
	"01ed0001724016201e00040c02000000000000000401580202776016202600040401000000000000000501b6"
	"0204414444520000000029000000000000000500000006000300030201601320430001b01320570002101420"
	"2202034016201e000460162026000543414c4c00000000170000000000000002000000050005000101010101"
	"6761010201676cc8020353554d4d000000001900000000000000010000000b00060003030102010173d51840"
	"0d0318d228010143555453000000007b000000000000001000000007000300030301102700400d0306a08601"
	"400d0306400d03400d0306e09304400d0306801a06400d030620a107400d0306c02709400d030660ae0a400d"
	"030600350ce6860108a0bb0d5b86010af07e0e5b86010a301b0fd228000c583e0fd007000fdc410fc8000012"
	"36420fc80000123f420f0100001746494e44000000002500000000000000020000000b000700020001020202"
	"0284005800008e00da00fa00250149330139019201c801504944530000000011000000000000000100000008"
	"00010008909fbc6d2bb388904c4f535400000000110000000000000001000000050004000201010133010106"
	"49494e4c44000000000b00000000000000010000000200010002ea014e414d45000000000e00000000000000"
	"05000000010001000103040102055354525300000000f3010000000000000030313233343536373839616263"
	"646566006d61696e2e6f0044656269616e20636c616e672076657273696f6e2032322e312e382028317e6465"
	"6231327531290068656176792e6f006c696768742e6f0069646c652e6f006d6f64756c652e6f006c69676874"
	"006d61696e0068656176790069646c65006d6f64756c655f656e74727900756e747261696e65640074686520"
	"70726f66696c6520686173206e6f207265636f7264206f662069743b20696620697473207370656564206d61"
	"74746572732c206d616b6520747261696e696e672072756e206974007468652070726f66696c652068617320"
	"6e6f207265636f7264206f6620697400696620697473207370656564206d6174746572732c206d616b652074"
	"7261696e696e672072756e206974007374616c652d70726f66696c65006c69676874006c696768743a206974"
	"206c6f7374206974732070726f66696c652028756e64657220302e3125206f66207468652077656967687429"
	"3b20747261696e20616761696e206f6e207468652063757272656e7420736f75726365006c696768743a2069"
	"74206c6f7374206974732070726f66696c652028756e64657220302e3125206f662074686520776569676874"
	"2900747261696e20616761696e206f6e207468652063757272656e7420736f7572636500736372616d626c65"
	"00";

static const char weighed_note_descriptor[] =
	"8abc7e0df3609d15010000000100000015001700010100000100010000000101010101020101030100010301"
	"0105240269011e0279020203258506060173d51850474f4d455441002864f83981a9e30e0100000020000000"
	"800000000000000050494453000000001100000000000000010000000800010008909fbc6d2bb388904c4f53"
	"540000000010000000000000000100000004000400010101010101060753545253000000000f000000000000"
	"00006c69676874006c696768742e6f00";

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
	assert_false(inventory.totals.weighed);
	assert_int_equal(inventory.totals.executions.value, inventory.summary.total);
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

static void assert_weights(const struct pgo_inventory *inventory)
{
	const struct pgo_totals *totals = pgo_inventory_totals(inventory);
	const struct pgo_lost_function *lost = pgo_inventory_lost_function(inventory, 0);

	assert_int_equal(totals->profile_kind, PGO_KIND_IR);
	assert_true(totals->weighed && totals->executions.known);
	assert_int_equal(totals->accepted_weight, 427301);
	assert_int_equal(totals->discarded_weight, 6);
	assert_int_equal(totals->lost_functions, 1);
	assert_int_equal(totals->executions.value, 1627507);
	assert_int_equal(pgo_inventory_profile_id(inventory, 0), 0x9088b32b6dbc9f90);
	assert_int_equal(pgo_inventory_profile_id(inventory, 1), 0);
	assert_string_equal(lost->name, "light");
	assert_string_equal(lost->input, "light.o");
	assert_true(lost->weight.known && lost->weight.value == 6);
}

TEST(the_weights_open_whole)
{
	struct pgo_bytes bytes = from_hex(weighed_section),
			 note = from_hex(weighed_note_descriptor);
	struct pgo_inventory inventory = { 0 };
	struct pgo_error err;
	struct pgo_meta meta;

	assert_true(pgo_meta_open(bytes, &meta, &err) && pgo_meta_verify(&meta, &err));
	assert_true(pgo_meta_decode(&meta, &inventory, &err));
	assert_weights(&inventory);
	assert_int_equal(pgo_inventory_function(&inventory, 0)->outcome, PGO_OUTCOME_DISCARDED);
	assert_int_equal(pgo_inventory_input(&inventory, 4)->status, PGO_STATUS_UNTRAINED);
	assert_int_equal(pgo_inventory_input(&inventory, 4)->profile_id, 0x9088b32b6dbc9f90);
	assert_int_equal(inventory.inlined.count, 1);
	assert_string_equal(inventory.inlined.items[0], "scramble");
	pgo_inventory_deinit(&inventory);

	assert_true(pgo_note_decode_inventory(note, &inventory, &err));
	assert_weights(&inventory);
	pgo_inventory_deinit(&inventory);
	free_copy(note);
	free_copy(bytes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_section_opens_whole),
		cmocka_unit_test(the_note_opens_whole),
		cmocka_unit_test(the_weights_open_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
