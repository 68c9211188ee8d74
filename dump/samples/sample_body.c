/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_body.h"

#include "support/memory.h"

/* Numbers of entries. */
enum {
	SMALL_BODY = 256, /* is not sorted until it is read */
	MAX_WITHOUT_BUCKETS = 32,
	MAX_INSERTION_SORT = 128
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

/* Settling only when the body has doubled bounds its size, and keeps any order of arrival cheap. */
void sample_body_reserve(struct sample_body *body, uint32_t extra)
{
	if (body->count > SMALL_BODY && body->count / 2 >= body->settled)
		sample_body_settle(body);
	if (body->entries && body->capacity - body->count >= extra)
		return;

	size_t capacity = PGO_MAX((size_t)body->count + extra, (size_t)body->capacity * 2);

	must(capacity <= UINT32_MAX);
	body->entries = must_have(reallocarray(body->entries, capacity, sizeof(*body->entries)));
	body->capacity = (uint32_t)capacity;
}

void sample_body_merge(struct sample_body *body, const struct sample_body *other)
{
	if (!other->count)
		return;
	sample_body_reserve(body, other->count);
	memcpy(body->entries + body->count, other->entries, other->count * sizeof(*other->entries));
	body->count += other->count;
}

/* Sorts `count` entries into `to`, which may be `from`, adding up equal ones. Returns how many. */
static uint32_t sort_into(struct sample_entry *to, struct sample_entry *from, uint32_t count)
{
	uint32_t kept = 0;

	if (count > MAX_INSERTION_SORT)
		qsort(from, count, sizeof(*from), compare_entries);
	for (uint32_t i = 0; i < count; i++) {
		struct sample_entry entry = from[i];
		uint32_t at = kept;

		while (at && key_of(&entry) < key_of(&to[at - 1]))
			at--;
		if (at && key_of(&entry) == key_of(&to[at - 1])) {
			to[at - 1].count = pgo_add_sat(to[at - 1].count, entry.count);
			continue;
		}
		if (at < kept)
			memmove(to + at + 1, to + at, (kept - at) * sizeof(*to));
		to[at] = entry;
		kept++;
	}
	return kept;
}

/* Two for each offset: the plain line, which most records repeat, and then all else. */
PGO_INLINE size_t bucket_of(const struct sample_entry *entry, size_t buckets)
{
	size_t bucket = (size_t)entry->location.offset * 2 +
			((entry->location.discriminator | entry->kind) != 0);

	return PGO_MIN(bucket, buckets - 1);
}

/* Offsets are small numbers, so grouping entries by them leaves little to compare. */
static uint32_t sort_by_buckets(struct sample_entry *entries, uint32_t count)
{
	struct sample_entry *bucketed = must_have(reallocarray(NULL, count, sizeof(*bucketed)));
	uint32_t *ends = memory_array((size_t)count + 1, sizeof(*ends)), kept = 0;

	for (uint32_t i = 0; i < count; i++)
		ends[bucket_of(&entries[i], count) + 1]++;
	for (uint32_t i = 1; i < count; i++)
		ends[i] += ends[i - 1];
	for (uint32_t i = 0; i < count; i++)
		bucketed[ends[bucket_of(&entries[i], count)]++] = entries[i];
	for (uint32_t i = 0, start = 0; start < count; start = ends[i++])
		kept += sort_into(entries + kept, bucketed + start, ends[i] - start);
	free(ends);
	free(bucketed);
	return kept;
}

void sample_body_settle(struct sample_body *body)
{
	if (body->settled == body->count)
		return;
	body->count = body->count <= MAX_WITHOUT_BUCKETS
			      ? sort_into(body->entries, body->entries, body->count)
			      : sort_by_buckets(body->entries, body->count);
	body->settled = body->count;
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

void sample_body_deinit(struct sample_body *body)
{
	free(body->entries);
	*body = (struct sample_body){ 0 };
}

const struct sample_entry *sample_body_find(const struct sample_body *body, struct sample_entry key)
{
	return body->count ? bsearch(&key, body->entries, body->count, sizeof(key), compare_entries)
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
