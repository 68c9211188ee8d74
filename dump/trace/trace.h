/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder turns traces into counts on a control-flow graph. A reader (trace_formats.h) fills a
 * struct trace; trace_place.h finds the binary in it; trace_counts.h and flow.h derive the counts
 * of blocks and edges; and observed_counts.h, the place to start reading, adds them up. recorder.h
 * makes a trace with callgrind.
 *
 * A struct trace is what a tracer saw, in no tracer's terms. It holds sums, never events, so it
 * grows with the code that ran and not with the length of the run. A zeroed trace is empty.
 */
#ifndef PGOMETA_TRACE_TRACE_H
#define PGOMETA_TRACE_TRACE_H

#include "base/map.h"
#include "base/names.h"

/* The end of a transfer that lies in another object. */
#define TRACE_ELSEWHERE UINT64_MAX
/* Marks a position that is an address in the running program, in whichever object. */
#define TRACE_RUN_TIME ((uint64_t)1 << 63)

/* What the positions without that mark are. */
enum trace_addressing {
	TRACE_LINK_ADDRESSES,
	TRACE_FILE_OFFSETS,
	TRACE_SYMBOL_OFFSETS /* see trace_symbol_position */
};

enum trace_precision {
	TRACE_EXACT,
	TRACE_SAMPLED,
	TRACE_UNSTATED /* exact if its flow is conserved */
};

/* Each kind maps a pair of numbers to a count. A tracer gives the kinds that it can. */
enum trace_kind {
	TRACE_EXECUTIONS, /* (instruction, 0) */
	TRACE_TRANSFERS,  /* (instruction, target) of a jump, call or return */
	TRACE_RUNS,	  /* (first instruction, last instruction) that ran straight through */
	TRACE_OUTCOMES,	  /* (conditional branch, 1 if taken or 0) */
	TRACE_KIND_COUNT
};

struct trace_object {
	const char *path;     /* "" if the tracer does not name it */
	const char *build_id; /* in hexadecimal, or NULL */
	bool several_builds;  /* its counts are from files with different IDs; that is the last */
	/* Objects of one program share the meaning of run-time positions. */
	uint32_t program;
	struct pgo_count load_bias;
	struct pgo_map counts[TRACE_KIND_COUNT];
};

struct trace {
	const char *format; /* its name, for people */
	enum trace_addressing addressing;
	enum trace_precision precision;
	/* Its last count has no line end after it, so it may have lost digits. */
	bool unended;
	/* It can leave whole functions out, so silence about one does not mean that it was idle. */
	bool partial;
	/* Its transfers include falling through from one block to the next. */
	bool lists_fall_through;
	/* An instruction that it does not count never ran. */
	bool counts_every_instruction;
	/* Where the tracer loads a position-independent executable, if that never varies. */
	struct pgo_count executable_bias;
	PGO_VEC(struct trace_object) objects;
	struct pgo_names symbols;

	struct pgo_names strings;
	struct pgo_map object_numbers; /* (program, path's string) */
};

/* Copies the ID. */
void trace_set_build_id(struct trace *trace, uint32_t index, const char *id, size_t length);

/* The index of the program's object at `path`, which is added if it is new. */
uint32_t trace_object(struct trace *trace, uint32_t program, const char *path);
/* As trace_object, for what has run-time positions only and belongs to no known object. */
uint32_t trace_unplaced_object(struct trace *trace, uint32_t program);
/* That object, or NULL if the program has none. */
const struct trace_object *trace_find_unplaced(const struct trace *trace, uint32_t program);

void trace_add(struct trace *trace, uint32_t object, enum trace_kind kind, uint64_t a, uint64_t b,
	       uint64_t count);

struct trace_place {
	uint32_t object; /* or PGO_NO_INDEX */
	uint64_t position;
};

/* Files a transfer under each object that it concerns. */
void trace_add_transfer(struct trace *trace, struct trace_place from, struct trace_place to,
			uint64_t count);

/* `symbol` is a number in `symbols`. */
static inline uint64_t trace_symbol_position(uint32_t symbol, uint32_t offset)
{
	return (uint64_t)symbol << 32 | offset;
}

void trace_deinit(struct trace *trace);

#endif
