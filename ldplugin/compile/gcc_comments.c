/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_comments.h"

enum {
	PER_MILLE = 1000
};

static bool take_quality(struct gcc_text *text, enum pgo_gcc_quality *ret)
{
	static const struct {
		const char *words;
		enum pgo_gcc_quality quality;
	} qualities[] = {
		{ "precise", PGO_GCC_PRECISE },
		{ "estimated locally, globally 0 auto FDO", PGO_GCC_UNSAMPLED },
		{ "estimated locally, globally 0", PGO_GCC_NEVER_RAN },
		{ "estimated locally", PGO_GCC_ESTIMATED },
		{ "adjusted", PGO_GCC_ADJUSTED },
		{ "guessed", PGO_GCC_GUESSED },
		{ "auto FDO", PGO_GCC_SAMPLED },
	};
	/* The quality may be followed by " adjusted", and from GCC 14 on by ", freq 0.5000". */
	struct gcc_text words = gcc_text_take_until(text, ')');

	for (size_t i = 0; i < PGO_LENGTH(qualities); i++) {
		if (gcc_text_starts_with(words, qualities[i].words)) {
			*ret = qualities[i].quality;
			return true;
		}
	}
	return false;
}

static bool take_count(struct gcc_text *text, struct gcc_count *ret)
{
	return gcc_text_take_number(text, &ret->value) && gcc_text_take(text, " (") &&
	       take_quality(text, &ret->quality);
}

static bool take_block_id(struct gcc_text *text, uint32_t *ret)
{
	uint64_t id;

	if (!gcc_text_take_number(text, &id) || id < GCC_FIRST_BLOCK || id > INT32_MAX)
		return false;
	*ret = (uint32_t)id;
	return true;
}

bool gcc_comment_read_block(struct gcc_text text, struct gcc_block_comment *ret)
{
	uint64_t position;

	*ret = (struct gcc_block_comment){ 0 };
	if (!take_block_id(&text, &ret->id) ||
	    (gcc_text_take(&text, ", count:") && !take_count(&text, &ret->count)) ||
	    !gcc_text_take(&text, " seq:") || !gcc_text_take_number(&text, &position))
		return false;
	ret->starts_function = position == 0;
	return true;
}

static bool take_probability(struct gcc_text *text, uint32_t *ret)
{
	struct gcc_text words = gcc_text_take_until(text, ']');
	uint64_t percent, tenths;

	if (gcc_text_starts_with(words, "always"))
		*ret = PER_MILLE;
	else if (gcc_text_starts_with(words, "never"))
		*ret = 0;
	else if (gcc_text_take_number(&words, &percent) && gcc_text_take(&words, ".") &&
		 gcc_text_take_number(&words, &tenths) && percent <= 100 && tenths <= 9)
		*ret = (uint32_t)(percent * 10 + tenths);
	else
		return false;
	return gcc_text_take(text, " ") || text->at == text->end;
}

/* Leaves the text alone unless it starts with a list such as " (FALLTHRU,DFS_BACK)". */
static bool take_flags(struct gcc_text *text, unsigned *ret)
{
	struct gcc_text rest = *text;

	if (!gcc_text_take(&rest, " ("))
		return false;

	struct gcc_text list = gcc_text_take_until(&rest, ')');

	for (const char *at = list.at; at < list.end; at++)
		if ((*at < 'A' || *at > 'Z') && *at != '_' && *at != ',')
			return false;
	if (rest.at < rest.end && *rest.at != ' ')
		return false;
	while (list.at < list.end) {
		struct gcc_text flag = gcc_text_take_until(&list, ',');

		if (gcc_text_is(flag, "FALLTHRU"))
			*ret |= GCC_EDGE_FALLS_THROUGH;
		else if (gcc_text_is(flag, "EH"))
			*ret |= GCC_EDGE_EXCEPTION;
		else if (gcc_text_is(flag, "SIBCALL"))
			*ret |= GCC_EDGE_TAIL_CALL;
	}
	*text = rest;
	return true;
}

static bool take_edge(struct gcc_text *text, struct gcc_edge *ret)
{
	*ret = (struct gcc_edge){ 0 };
	if (gcc_text_take(text, " ENTRY"))
		ret->block = GCC_ENTRY_BLOCK;
	else if (gcc_text_take(text, " EXIT"))
		ret->block = GCC_EXIT_BLOCK;
	else if (!gcc_text_take(text, " ") || !take_block_id(text, &ret->block))
		return false;
	ret->has_probability = gcc_text_take(text, " [");
	if (ret->has_probability && !take_probability(text, &ret->per_mille))
		return false;
	if (gcc_text_take(text, " count:") && !take_count(text, &ret->count))
		return false;
	take_flags(text, &ret->flags);
	return text->at == text->end || *text->at == ' ';
}

static bool starts_with_edge(struct gcc_text text)
{
	struct gcc_edge unused;

	return take_edge(&text, &unused);
}

/* " FILE:LINE:COLUMN". The name is not quoted, and may hold anything. */
static bool take_location(struct gcc_text *text)
{
	for (struct gcc_text rest = *text; rest.at < rest.end;) {
		uint64_t unused;

		gcc_text_take_until(&rest, ':');

		struct gcc_text tail = rest;

		if (!gcc_text_take_number(&tail, &unused) || !gcc_text_take(&tail, ":") ||
		    !gcc_text_take_number(&tail, &unused))
			continue;
		if (tail.at == tail.end || starts_with_edge(tail)) {
			*text = tail;
			return true;
		}
	}
	return false;
}

/* Whether the text after an edge is that edge's location, rather than the next edge. */
static bool starts_with_location(struct gcc_text text, const struct gcc_edge *previous)
{
	struct gcc_edge next;

	if (!take_edge(&text, &next))
		return true;
	/* "7 x.c:1:2" can be read both ways, but edges seldom differ in having a probability. */
	return previous->has_probability && !next.has_probability && !next.flags &&
	       text.at < text.end && !starts_with_edge(text);
}

enum pgo_step gcc_comment_next_edge(struct gcc_text *list, struct gcc_edge *edge)
{
	if (list->at < list->end && starts_with_location(*list, edge) && !take_location(list))
		return PGO_STEP_ERROR;
	if (list->at == list->end)
		return PGO_STEP_END;
	return take_edge(list, edge) ? PGO_STEP_ITEM : PGO_STEP_ERROR;
}
