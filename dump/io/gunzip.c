/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/gunzip.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#include "base/bytes.h"
#include "base/fail.h"
#include "support/memory.h"

enum {
	GZIP_WINDOW_BITS = 16 + MAX_WBITS,
	BLOCK_SIZE = 64 * 1024
};

struct gunzip {
	z_stream stream;
	struct unpack_source source;
	struct pgo_bytes input; /* what is left of the source's last piece */
	bool in_member;
	uint8_t block[BLOCK_SIZE];
};

bool gunzip_has_magic(struct pgo_bytes head)
{
	return pgo_bytes_start_with(head, "\x1f\x8b\x08");
}

struct gunzip *gunzip_create(struct pgo_bytes head, struct unpack_source rest)
{
	struct gunzip *gunzip = memory_array(1, sizeof(*gunzip));

	gunzip->input = head;
	gunzip->source = rest;
	must(inflateInit2(&gunzip->stream, GZIP_WINDOW_BITS) == Z_OK);
	return gunzip;
}

static void consume(struct gunzip *gunzip, size_t size)
{
	gunzip->input.data += size;
	gunzip->input.size -= size;
}

/* Sets *ret to what comes out, which may be nothing. */
static bool inflate_input(struct gunzip *gunzip, struct pgo_bytes *ret, struct pgo_error *err)
{
	z_stream *stream = &gunzip->stream;

	stream->next_in = gunzip->input.data;
	stream->avail_in = (uInt)PGO_MIN(gunzip->input.size, (size_t)UINT_MAX);
	stream->next_out = gunzip->block;
	stream->avail_out = BLOCK_SIZE;

	int result = inflate(stream, Z_NO_FLUSH);

	must(result != Z_MEM_ERROR);
	if (result != Z_OK && result != Z_STREAM_END)
		return pgo_fail(err, PGO_E_MALFORMED, "cannot read: gzip data is damaged: %s",
				stream->msg ? stream->msg : zError(result));
	consume(gunzip, (size_t)(stream->next_in - gunzip->input.data));
	*ret = (struct pgo_bytes){ gunzip->block, BLOCK_SIZE - stream->avail_out };
	gunzip->in_member = result == Z_OK;
	if (!gunzip->in_member)
		inflateReset(stream);
	return true;
}

enum pgo_step gunzip_read(struct gunzip *gunzip, struct pgo_bytes *ret, struct pgo_error *err)
{
	for (ret->size = 0; !ret->size;) {
		enum pgo_step step = PGO_STEP_ITEM;
		struct pgo_bytes piece = gunzip->input;

		if (!piece.size)
			step = gunzip->source.read(gunzip->source.user, &piece, err);
		if (step == PGO_STEP_END && gunzip->in_member) {
			pgo_error_set(err, PGO_E_TRUNCATED,
				      "cannot read: gzip data is truncated or damaged");
			return PGO_STEP_ERROR;
		}
		if (step != PGO_STEP_ITEM)
			return step;
		gunzip->input = piece;
		/* A member may be followed by another, or by zeros that fill a tape's block. */
		while (!gunzip->in_member && gunzip->input.size && !*gunzip->input.data)
			consume(gunzip, 1);
		if (gunzip->input.size && !inflate_input(gunzip, ret, err))
			return PGO_STEP_ERROR;
	}
	return PGO_STEP_ITEM;
}

void gunzip_destroy(struct gunzip *gunzip)
{
	if (!gunzip)
		return;
	inflateEnd(&gunzip->stream);
	free(gunzip);
}
