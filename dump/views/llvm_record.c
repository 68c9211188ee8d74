/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A large program gives gigabytes of this text, so each block is written straight to the buffer. */
#include "views/llvm_record.h"

#include <endian.h>
#include <stdio.h>

#include "base/escape.h"
#include "codec/record.h"

enum {
	ITEM_ROOM = 512, /* more than the text of any block or edge, short of its lists */
	PREPARED_NUMBERS = 4096,
	FLAG_COUNT = 5 /* the decoder refuses any other bit */
};

#define PUT(to, literal) ((char *)mempcpy(to, literal, sizeof(literal) - 1))

/* Text that most blocks repeat, formatted once and then copied whole, with its slack. */
static struct {
	struct {
		char text[7];
		uint8_t length;
	} decimal[PREPARED_NUMBERS], hex[PREPARED_NUMBERS];
	struct {
		char text[175];
		uint8_t length;
	} endings[1 << FLAG_COUNT];
} prepared;

#define PUT_PREPARED(to, item) ((char *)memcpy(to, &(item), sizeof(item)) + (item).length)

void llvm_record_prepare(void)
{
	static const char *const labels[FLAG_COUNT] = { "HasReturn", "HasTailCall", "IsEHPad",
							"CanFallThrough", "HasIndirectBranch" };

	if (prepared.decimal[0].length)
		return;
	for (size_t i = 0; i < PREPARED_NUMBERS; i++) {
		prepared.decimal[i].length = (uint8_t)sprintf(prepared.decimal[i].text, "%zu", i);
		prepared.hex[i].length = (uint8_t)sprintf(prepared.hex[i].text, "%zX", i);
	}
	for (size_t flags = 0; flags < PGO_LENGTH(prepared.endings); flags++) {
		char *text = prepared.endings[flags].text, *to = text;

		for (size_t i = 0; i < FLAG_COUNT; i++) {
			to = stpcpy(PUT(to, "\n            "), labels[i]);
			to = stpcpy(to, flags >> i & 1 ? ": Yes" : ": No");
		}
		prepared.endings[flags].length = (uint8_t)(PUT(to, "\n          }\n") - text);
	}
}

PGO_INLINE char *put_small(char *to, uint32_t value)
{
	return value < PREPARED_NUMBERS ? PUT_PREPARED(to, prepared.decimal[value])
					: pgo_put_decimal(to, value);
}

/* Stores a whole word, of which the last `count` digits of `value` come first. */
PGO_INLINE char *put_hex_digits(char *to, uint32_t value, unsigned count)
{
	uint64_t word = (uint32_t)(value << (32 - 4 * count));

	word = (word | word << 16) & 0x0000ffff0000ffff;
	word = (word | word << 8) & 0x00ff00ff00ff00ff;
	word = (word | word << 4) & 0x0f0f0f0f0f0f0f0f;

	uint64_t letters = (word + 0x0606060606060606) >> 4 & 0x0101010101010101;

	word = htobe64(word + 0x3030303030303030 + letters * ('A' - '9' - 1));
	memcpy(to, &word, sizeof(word));
	return to + count;
}

PGO_INLINE char *put_hex(char *to, uint64_t value)
{
	unsigned count = (unsigned)(67 - __builtin_clzll(value | 1)) / 4;

	if (value > UINT32_MAX)
		return put_hex_digits(put_hex_digits(to, (uint32_t)(value >> 32), count - 8),
				      (uint32_t)value, 8);
	return put_hex_digits(to, (uint32_t)value, count);
}

PGO_INLINE char *put_small_hex(char *to, uint32_t offset)
{
	return offset < PREPARED_NUMBERS ? PUT_PREPARED(to, prepared.hex[offset])
					 : put_hex(to, offset);
}

static void print_hex_line(struct pgo_out *out, const char *label, uint64_t value)
{
	pgo_out_text(out, label);
	out->at = PUT(put_hex(PUT(pgo_out_room(out, ITEM_ROOM), "0x"), value), "\n");
}

static char *put_call_ends(struct pgo_out *out, char *to, const uint32_t *ends, uint32_t count)
{
	to = put_small(PUT(to, "\n            Callsite End Offsets: ["), ends[0]);
	for (uint32_t i = 1; i < count; i++) {
		out->at = to;
		to = put_small(PUT(pgo_out_room(out, ITEM_ROOM), ", "), ends[i]);
	}
	return PUT(to, "]");
}

static void print_block(struct pgo_out *out, const struct pgo_record *record,
			const struct pgo_block *block)
{
	char *to = pgo_out_room(out, ITEM_ROOM);

	to = put_small(PUT(to, "          {\n            ID: "), block->id);
	to = put_small_hex(PUT(to, "\n            Offset: 0x"), block->offset);
	if (block->call_count)
		to = put_call_ends(out, to, record->call_ends + block->first_call,
				   block->call_count);
	if (pgo_record_has(record, PGO_FEATURE_BLOCK_HASH))
		to = put_hex(PUT(to, "\n            Hash: 0x"), block->hash);
	to = put_small_hex(PUT(to, "\n            Size: 0x"), block->size);
	out->at = PUT_PREPARED(to, prepared.endings[block->flags]);
}

static void print_ranges(struct pgo_out *out, const struct pgo_record *record)
{
	pgo_out_text(out, "    BB Ranges [\n");
	for (uint32_t i = 0; i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];

		print_hex_line(out, "      {\n        Base Address: ", range->address);
		pgo_out_text(out, "        BB Entries [\n");
		for (uint32_t j = 0; j < range->block_count; j++)
			print_block(out, record, &record->blocks[range->first_block + j]);
		pgo_out_text(out, "        ]\n      }\n");
	}
	pgo_out_text(out, "    ]\n");
}

PGO_INLINE char *put_edge(char *to, const struct pgo_edge *edge, bool post_link)
{
	to = put_small(PUT(to, "\n            {\n              ID: "), edge->id);
	to = put_hex(PUT(to, "\n              Probability: 0x"), edge->probability);
	if (post_link)
		to = pgo_put_decimal(PUT(to, "\n              PostLink Probability: "),
				     edge->post_link_count);
	return PUT(to, "\n            }");
}

static void print_block_profile(struct pgo_out *out, const struct pgo_record *record,
				const struct pgo_block *block)
{
	bool post_link = pgo_record_has(record, PGO_FEATURE_POST_LINK);
	char *to = PUT(pgo_out_room(out, ITEM_ROOM), "        {");

	if (pgo_record_has(record, PGO_FEATURE_FREQUENCIES)) {
		to = pgo_put_decimal(PUT(to, "\n          Frequency: "), block->frequency);
		if (post_link)
			to = pgo_put_decimal(PUT(to, "\n          PostLink Frequency: "),
					     block->post_link_count);
	}
	if (pgo_record_has(record, PGO_FEATURE_PROBABILITIES)) {
		const struct pgo_edge *edges = record->edges + block->first_edge;

		to = PUT(to, "\n          Successors [");
		for (uint32_t i = 0, count = block->edge_count; i < count; i++) {
			out->at = to;
			to = put_edge(pgo_out_room(out, ITEM_ROOM), &edges[i], post_link);
		}
		to = PUT(to, "\n          ]");
	}
	out->at = PUT(to, "\n        }\n");
}

static void print_profile(struct pgo_out *out, const struct pgo_record *record)
{
	bool per_block = record->features & (PGO_FEATURE_FREQUENCIES | PGO_FEATURE_PROBABILITIES);

	if (!per_block && !record->entry_count.known)
		return;
	pgo_out_text(out, "    PGO analyses {\n");
	if (record->entry_count.known) {
		pgo_out_text(out, "      FuncEntryCount: ");
		pgo_out_decimal(out, record->entry_count.value);
		pgo_out_char(out, '\n');
	}
	if (per_block) {
		pgo_out_text(out, "      PGO BB entries [\n");
		for (uint32_t i = 0; i < record->block_count; i++)
			print_block_profile(out, record, &record->blocks[i]);
		pgo_out_text(out, "      ]\n");
	}
	pgo_out_text(out, "    }\n");
}

void llvm_record_print(struct doc *doc, const struct pgo_record *record, const char *name)
{
	struct pgo_out *out = doc->out;

	print_hex_line(out, "  Function {\n    At: ", record->ranges[0].address);
	pgo_out_text(out, "    Name: ");
	pgo_escape_text(out, name ? doc_symbol(doc, name) : "<?>");
	pgo_out_char(out, '\n');
	if (pgo_record_has(record, PGO_FEATURE_GUID))
		print_hex_line(out, "    GUID: ", record->guid);
	print_ranges(out, record);
	print_profile(out, record);
	pgo_out_text(out, "  }\n");
}
