/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bytes of one file or member as they are unpacked, and the limits on how many there are. */
#ifndef PGOMETA_CHECK_WALK_STREAM_H
#define PGOMETA_CHECK_WALK_STREAM_H

#include "base/vec.h"
#include "check/walk.h"
#include "io/identify.h"
#include "io/unpack.h"

/* The walk of one file on disk. The functions below leave their errors here. */
struct walk_job {
	struct walker *walker;
	uint64_t max_held;     /* for a member that must be in memory as a whole */
	uint64_t max_streamed; /* for any other */
	uint64_t unpacked, max_unpacked;
	unsigned layers;
	char *failed_member; /* the innermost name that the error is about */
	struct pgo_error err;
};

struct walk_job walk_job_for(struct walker *walker, size_t file_size);
/* Counts bytes as unpacked. */
bool walk_job_charge(struct walk_job *job, uint64_t size);
/* Refuses a member by its header. If it is `compressed`, it must fit what is left to unpack. */
bool walk_job_check_size(struct walk_job *job, uint64_t size, bool compressed);

/* Set `job`, and then either `whole` or some of the three members after it. */
struct walk_stream {
	struct walk_job *job;
	struct pgo_bytes whole;
	struct unpack_source source;
	bool expands; /* the source decompresses, so what it gives is counted as unpacked */
	struct pgo_count size; /* as a header claims */

	struct pgo_bytes head, next; /* not yet passed on */
	uint64_t received;
	bool broken; /* the source has failed */
	uint8_t head_bytes[IDENTIFY_BYTES];
};

typedef PGO_VEC(uint8_t) walk_buffer;

/* Fills `head`. Call it once, before anything else. */
bool walk_stream_peek(struct walk_stream *stream);
/* Gives the stream from its start. */
struct unpack_source walk_stream_source(struct walk_stream *stream);
/* The whole stream, which lies in `buffer` unless it was in memory already. */
bool walk_stream_load(struct walk_stream *stream, walk_buffer *buffer, struct pgo_bytes *ret);
/* Reads to the end, so that damage in the tail is noticed. */
bool walk_stream_drain(struct walk_stream *stream);

#endif
