/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The page's table of functions. Only its first rows are in the markup, since a browser takes
 * minutes to lay out a hundred thousand. All the rows are also stored compressed, and the script
 * searches and sorts those.
 */
#include <zlib.h>

#include "base/escape.h"
#include "report/page_parts.h"
#include "support/memory.h"

enum {
	ROWS_IN_MARKUP = 200,
	/* In base64 this is 8.5 MB, which leaves 1.5 MB for the rest of the page. */
	MAX_PACKED_BYTES = 6400000,
	/* Up to this many bytes of symbols, the fastest compression stays within that. */
	FEW_SYMBOL_BYTES = 4000000,
	/* What a browser unpacks in about a second. */
	MAX_UNPACKED_BYTES = 150000000,
	BUFFER_BYTES = 64 * 1024
};

static void print_row(const struct page *page, const struct ranked_function *ranked,
		      const char *whole_name)
{
	const struct pgo_function *function = ranked->function;
	const char *input = binary_input_of(page->report->binary, function);

	html(page, "<tr id=\"function-%zu\"><td class=\"name\">",
	     page_function_number(page, function));
	html_row_name(page, function, whole_name);
	html(page, "</td><td><i class=\"%s\"></i>%s",
	     html_heat_class(heat_of(&page->inventory->summary,
				     heat_trusted_count(function, function->max_count))),
	     pgo_profile_name(function->profile));
	html_count_quality(page, function);
	html(page, "</td>");
	html_share_cell(page, ranked->share);
	if (page->report->accuracy) {
		html_share_cell(page, ranked->true_share);
		html_share_cell(page, ranked->score
					      ? ranked->score->loss / page->report->accuracy->loss
					      : NAN);
	}
	html_number_cell(page, function->profile == PGO_PROFILE_NONE
				       ? cell_unknown()
				       : cell_count(function->entry_count));
	html_number_cell(page,
			 cell_doubted(function->max_count, pgo_function_is_suspect(function)));
	html_number_cell(page, cell_number(function->size));
	if (page->inventory->inputs.count) {
		html(page, "<td class=\"name faint\">");
		html_input(page, input ? input : "?");
		html(page, "</td>");
	}
	html(page, "</tr>\n");
}

void page_function_rows(const struct page *page)
{
	for (size_t i = 0; i < page->rows.count && i < ROWS_IN_MARKUP; i++) {
		char *name = html_whole_name(page, page->functions.items[i].function);

		print_row(page, &page->functions.items[i], name);
		free(name);
	}
}

struct packer {
	z_stream stream;
	struct packed_rows *rows;
};

static void compress_bytes(struct packer *packer, const char *data, size_t size, int flush)
{
	z_stream *stream = &packer->stream;

	stream->next_in = (Bytef *)data;
	stream->avail_in = (uInt)size;
	do {
		vec_reserve(&packer->rows->bytes, BUFFER_BYTES);
		stream->next_out = packer->rows->bytes.items + packer->rows->bytes.count;
		stream->avail_out = BUFFER_BYTES;
		deflate(stream, flush);
		packer->rows->bytes.count = stream->total_out;
	} while (!stream->avail_out);
}

static int drain_to_packer(void *packer, const char *data, size_t size)
{
	compress_bytes(packer, data, size, Z_NO_FLUSH);
	return 0;
}

/* One line: the name, a tab, the symbol if it differs, a tab, and the row. */
static void pack_row(const struct page *page, const struct ranked_function *ranked)
{
	const char *symbol = ranked->function->name;
	char *name = html_whole_name(page, ranked->function);

	pgo_escape_text(page->out, name);
	pgo_out_char(page->out, '\t');
	if (symbol && strcmp(symbol, name) != 0)
		pgo_escape_text(page->out, symbol);
	pgo_out_char(page->out, '\t');
	print_row(page, ranked, name);
	free(name);
}

static int compression_level(const function_ranking *functions, size_t count)
{
	size_t bytes = 0;

	for (size_t i = 0; i < count; i++)
		if (functions->items[i].function->name)
			bytes += strlen(functions->items[i].function->name);
	return bytes <= FEW_SYMBOL_BYTES ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION;
}

void page_pack_rows(struct page *page)
{
	size_t wanted = PGO_MIN(page->functions.count, page->options->max_functions);
	struct packer packer = { .rows = &page->rows };
	char *buffer = memory_array(BUFFER_BYTES, 1);
	struct pgo_out out = pgo_out_over(buffer, BUFFER_BYTES, drain_to_packer, &packer);
	struct page redirected = *page;

	redirected.out = &out;
	must(deflateInit(&packer.stream, compression_level(&page->functions, wanted)) == Z_OK);
	while (page->rows.count < wanted && packer.stream.total_out < MAX_PACKED_BYTES &&
	       packer.stream.total_in < MAX_UNPACKED_BYTES)
		pack_row(&redirected, &page->functions.items[page->rows.count++]);
	pgo_out_flush(&out);
	compress_bytes(&packer, NULL, 0, Z_FINISH);
	deflateEnd(&packer.stream);
	free(buffer);
}

/* Base64, without the padding, which a browser does not need. */
void page_packed_rows(const struct page *page)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	unsigned bits = 0, held = 0;

	for (size_t i = 0; i < page->rows.bytes.count; i++) {
		bits = (bits & 0xff) << 8 | page->rows.bytes.items[i];
		for (held += 8; held >= 6; held -= 6)
			pgo_out_char(page->out, digits[bits >> (held - 6) & 63]);
	}
	if (held)
		pgo_out_char(page->out, digits[bits << (6 - held) & 63]);
}

void page_functions_left_out(const struct page *page)
{
	size_t all = page->functions.count;

	if (page->rows.count > ROWS_IN_MARKUP)
		html(page,
		     "<p class=\"left-out without-script\">Without scripts, the table shows only "
		     "its first %d rows.</p>",
		     ROWS_IN_MARKUP);
	html_left_out(page, page->rows.count, all, "functions, the coldest first", "pgodump -t");
}
