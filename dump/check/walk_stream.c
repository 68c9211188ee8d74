/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/walk_stream.h"

#include <inttypes.h>

#include "support/memory.h"

/* A header can claim any size, so past this the memory comes only with the data. */
#define MAX_RESERVED (128U << 20)

struct walk_job walk_job_for(struct walker *walker, size_t file_size)
{
	struct pgo_count given = walker->max_member_size;
	uint64_t held = given.known ? given.value : DEFAULT_MAX_MEMBER_SIZE;
	uint64_t total = PGO_MAX(held, (uint64_t)file_size * MAX_EXPANSION);

	return (struct walk_job){ walker, held, given.known ? held : total, .max_unpacked = total };
}

static bool check_room(const struct walk_job *job, uint64_t size, struct pgo_error *err)
{
	if (size <= job->max_unpacked - job->unpacked)
		return true;
	return pgo_fail(err, PGO_E_LIMIT,
			"unpacks to more than its limit of %" PRIu64
			" bytes; see --max-member-size",
			job->max_unpacked);
}

static bool charge(struct walk_job *job, uint64_t size, struct pgo_error *err)
{
	if (!check_room(job, size, err))
		return false;
	job->unpacked += size;
	return true;
}

bool walk_job_charge(struct walk_job *job, uint64_t size)
{
	return charge(job, size, &job->err);
}

static bool check_size(struct walk_job *job, uint64_t size, uint64_t limit)
{
	if (size <= limit)
		return true;
	return pgo_fail(&job->err, PGO_E_LIMIT,
			"is larger than the limit of %" PRIu64
			" bytes for a member; see --max-member-size",
			limit);
}

bool walk_job_check_size(struct walk_job *job, uint64_t size, bool compressed)
{
	return check_size(job, size, job->max_streamed) &&
	       (!compressed || check_room(job, size, &job->err));
}

static bool account_for(struct walk_stream *stream, size_t size, struct pgo_error *err)
{
	stream->received += size;
	if (stream->size.known && stream->received > stream->size.value)
		return pgo_fail(err, PGO_E_MALFORMED, "is longer than its header says");
	return !stream->expands || charge(stream->job, size, err);
}

static enum pgo_step read_piece(void *user, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct walk_stream *stream = user;
	struct pgo_bytes *held = stream->head.size ? &stream->head : &stream->next;

	if (held->size) {
		*ret = *held;
		held->size = 0;
		return PGO_STEP_ITEM;
	}
	if (!stream->source.read)
		return PGO_STEP_END;

	enum pgo_step step = stream->source.read(stream->source.user, ret, err);

	if (step == PGO_STEP_ITEM && !account_for(stream, ret->size, err))
		step = PGO_STEP_ERROR;
	stream->broken |= step == PGO_STEP_ERROR;
	return step;
}

struct unpack_source walk_stream_source(struct walk_stream *stream)
{
	return (struct unpack_source){ read_piece, stream };
}

bool walk_stream_peek(struct walk_stream *stream)
{
	enum pgo_step step = PGO_STEP_ITEM;
	struct pgo_bytes piece;
	size_t size = 0;

	stream->next = stream->whole;
	while (size < IDENTIFY_BYTES &&
	       (step = read_piece(stream, &piece, &stream->job->err)) == PGO_STEP_ITEM) {
		size_t part = PGO_MIN(piece.size, IDENTIFY_BYTES - size);

		memcpy(stream->head_bytes + size, piece.data, part);
		size += part;
		stream->next = (struct pgo_bytes){ piece.data + part, piece.size - part };
	}
	stream->head = (struct pgo_bytes){ stream->head_bytes, size };
	return step != PGO_STEP_ERROR;
}

bool walk_stream_load(struct walk_stream *stream, walk_buffer *buffer, struct pgo_bytes *ret)
{
	struct walk_job *job = stream->job;
	uint64_t claimed = stream->size.known ? stream->size.value : 0;
	struct pgo_bytes piece;
	enum pgo_step step;

	*ret = stream->whole;
	if (!stream->source.read)
		return true;
	if (!check_size(job, claimed, job->max_held))
		return false;
	vec_reserve(buffer, PGO_MIN(claimed, MAX_RESERVED));
	pgo_advise_huge_pages(buffer->items, buffer->capacity);
	while ((step = read_piece(stream, &piece, &job->err)) == PGO_STEP_ITEM) {
		if (!check_size(job, buffer->count + piece.size, job->max_held))
			return false;
		vec_append(buffer, piece.data, piece.size);
	}
	*ret = (struct pgo_bytes){ buffer->items, buffer->count };
	return step == PGO_STEP_END;
}

bool walk_stream_drain(struct walk_stream *stream)
{
	struct pgo_bytes piece;
	enum pgo_step step;

	while ((step = read_piece(stream, &piece, &stream->job->err)) == PGO_STEP_ITEM)
		continue;
	return step == PGO_STEP_END;
}
