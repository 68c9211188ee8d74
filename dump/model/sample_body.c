/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/sample_body.h"

#include "support/memory.h"

/* An entry goes straight to its place if no more than this many must move. */
enum {
	MAX_SHIFT = 32
};

PGO_INLINE pgo_u128 key_of(const struct sample_entry *entry)
{
	return (pgo_u128)sample_location_key(entry->location) << 64 | (uint64_t)entry->kind << 32 |
	       entry->name;
}

static int compare_entries(const void *left, const void *right)
{
	return PGO_COMPARE(key_of(left), key_of(right));
}

/* The first settled entry that is not before `key`. */
static uint32_t place_of(const struct sample_body *body, pgo_u128 key)
{
	uint32_t first = 0, count = body->settled;

	if (!count || key_of(&body->entries[count - 1]) < key)
		return count;
	for (; count > 1; count -= count / 2)
		first += key_of(&body->entries[first + count / 2 - 1]) < key ? count / 2 : 0;
	return first;
}

static void reserve(struct sample_body *body, uint32_t extra)
{
	if (body->entries && body->capacity - body->count >= extra)
		return;

	size_t capacity = PGO_MAX((size_t)body->count + extra, (size_t)body->capacity * 2);

	must(capacity <= UINT32_MAX);
	body->entries = must_have(reallocarray(body->entries, capacity, sizeof(*body->entries)));
	body->capacity = (uint32_t)capacity;
}

static void insert(struct sample_body *body, uint32_t at, struct sample_entry entry)
{
	reserve(body, 1);
	if (body->settled == body->count && body->count - at <= MAX_SHIFT) {
		for (uint32_t i = body->count; i > at; i--)
			body->entries[i] = body->entries[i - 1];
		body->entries[at] = entry;
		body->settled = ++body->count;
		return;
	}
	body->entries[body->count++] = entry;
	/* Sorting only when the body has doubled keeps any order of arrival cheap. */
	if (body->count / 2 >= body->settled)
		sample_body_settle(body);
}

void sample_body_add(struct sample_body *body, struct sample_entry entry)
{
	uint32_t at = place_of(body, key_of(&entry));

	if (at < body->settled && key_of(&body->entries[at]) == key_of(&entry))
		body->entries[at].count = pgo_add_sat(body->entries[at].count, entry.count);
	else
		insert(body, at, entry);
}

void sample_body_merge(struct sample_body *body, const struct sample_body *other)
{
	if (!body->count && other->count) {
		reserve(body, other->count);
		memcpy(body->entries, other->entries, other->count * sizeof(*other->entries));
		body->count = other->count;
		body->settled = other->settled;
		return;
	}
	for (uint32_t i = 0; i < other->count; i++)
		sample_body_add(body, other->entries[i]);
}

void sample_body_settle(struct sample_body *body)
{
	struct sample_entry *last = body->entries;

	if (body->settled == body->count)
		return;
	pgo_sort(body->entries, body->count, sizeof(*body->entries), compare_entries);
	for (uint32_t i = 1; i < body->count; i++) {
		if (key_of(last) == key_of(&body->entries[i]))
			last->count = pgo_add_sat(last->count, body->entries[i].count);
		else
			*++last = body->entries[i];
	}
	body->settled = body->count = (uint32_t)(last - body->entries) + 1;
}

struct sample_body sample_body_rekeyed(const struct sample_body *body, const uint32_t *new_names,
				       uint32_t mask)
{
	struct sample_body copy = { 0 };

	for (size_t i = 0; i < body->count; i++) {
		struct sample_entry entry = body->entries[i];

		entry.location.discriminator &= mask;
		if (new_names && entry.kind != ENTRY_LINE)
			entry.name = new_names[entry.name];
		sample_body_add(&copy, entry);
	}
	sample_body_settle(&copy);
	return copy;
}

void sample_body_clear(struct sample_body *body)
{
	body->settled = body->count = 0;
}

void sample_body_free(struct sample_body *body)
{
	free(body->entries);
	*body = (struct sample_body){ 0 };
}

const struct sample_entry *sample_body_find(const struct sample_body *body, struct sample_entry key)
{
	uint32_t at = place_of(body, key_of(&key));

	return at < body->settled && key_of(&body->entries[at]) == key_of(&key) ? &body->entries[at]
										: NULL;
}

size_t sample_body_run(const struct sample_body *body, const struct sample_entry *first)
{
	const struct sample_entry *at = first, *end = body->entries + body->count;

	while (at < end && at->kind == first->kind &&
	       sample_location_key(at->location) == sample_location_key(first->location))
		at++;
	return (size_t)(at - first);
}
