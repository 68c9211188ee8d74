/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Look-ups and damage, on a profile of one bucket. Real files are tested through pgodump. */
#include "base/hash.h"
#include "profile/profdata.h"
#include "unit.h"

#define CS_HASH (1ULL << 60)

enum {
	TABLE_OFFSET_AT = 32,
	BUCKET_AT = 40 + 2 * 64
};

static void write_words(struct pgo_writer *w, const uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		pgo_write_uint(w, words[i], 8);
}

#define WORDS(w, ...) \
	write_words(w, (const uint64_t[]){ __VA_ARGS__ }, PGO_LENGTH(((uint64_t[]){ __VA_ARGS__ })))
/* Two counters and an empty value profile. */
#define RECORD(w, hash, first, second) WORDS(w, hash, 2, first, second, 8)

static void begin_entry(struct pgo_writer *w, const char *name, uint64_t records)
{
	WORDS(w, pgo_hash_guid(name, strlen(name)), strlen(name), 40 * records);
	pgo_write_bytes(w, name, strlen(name));
}

/* Context-sensitive, in version 7. */
static struct pgo_writer write_profile(void)
{
	struct pgo_writer w = { 0 };

	pgo_write_bytes(&w, "\xfflprofi\x81", 8);
	WORDS(&w, 3ULL << 56 | 7, 0, 0, 0);
	WORDS(&w, 6, 0, 4, 8, 50, 60, 60, 140);
	WORDS(&w, 6, 0, 1, 2, 900, 900, 100, 1000);
	pgo_write_uint(&w, 3, 2);
	begin_entry(&w, "twice", 3);
	RECORD(&w, 1, 10, 20);
	RECORD(&w, 2, 50, 60);
	RECORD(&w, CS_HASH | 1, 900, 100);
	begin_entry(&w, "idle", 1);
	RECORD(&w, 3, 0, 0);
	begin_entry(&w, "marked hot", 1);
	RECORD(&w, 4, UINT64_MAX, 0);
	pgo_write_padding(&w, 8);
	pgo_patch_uint(&w, TABLE_OFFSET_AT, w.bytes.count, 8);
	WORDS(&w, 1, 3, BUCKET_AT);
	return w;
}

static void assert_match(const struct pgo_profdata *profile, const char *name, uint64_t hash,
			 enum pgo_outcome outcome, uint64_t weight)
{
	struct pgo_profdata_match match;
	struct pgo_error err;

	assert_true(pgo_profdata_match(profile, name, strlen(name), hash, &match, &err));
	assert_int_equal(match.outcome, outcome);
	assert_int_equal(match.weight, weight);
}

TEST(a_function_is_matched_by_name_and_hash)
{
	struct pgo_writer w = write_profile();
	struct pgo_profdata profile;
	struct pgo_error err;

	assert_true(pgo_profdata_init(&profile, pgo_writer_bytes(&w), &err));
	assert_int_equal(profile.summary.total, 140);
	assert_int_equal(profile.cs_summary.max_count, 900);
	assert_match(&profile, "twice", 1, PGO_OUTCOME_RAN, 30);
	assert_match(&profile, "twice", 9, PGO_OUTCOME_DISCARDED, 110);
	assert_match(&profile, "twice", CS_HASH | 9, PGO_OUTCOME_DISCARDED, 1000);
	assert_match(&profile, "idle", 3, PGO_OUTCOME_NEVER_RAN, 0);
	assert_match(&profile, "idle", CS_HASH | 3, PGO_OUTCOME_ABSENT, 0);
	assert_match(&profile, "marked hot", 9, PGO_OUTCOME_DISCARDED, 0);
	assert_match(&profile, "twic", 1, PGO_OUTCOME_ABSENT, 0);
	pgo_writer_deinit(&w);
}

static bool read_all(struct pgo_bytes bytes, struct pgo_error *err)
{
	struct pgo_profdata profile;
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	struct pgo_profdata_record record;
	enum pgo_step step;

	if (!pgo_profdata_init(&profile, bytes, err) ||
	    pgo_profdata_find(&profile, "other", 5, &entry, err) == PGO_STEP_ERROR)
		return false;
	while ((step = pgo_profdata_next_entry(&profile, &iterator, &entry, err)) == PGO_STEP_ITEM)
		if (!pgo_profdata_heaviest(&profile, entry, &record, err))
			return false;
	return step == PGO_STEP_END;
}

TEST(every_cut_is_refused)
{
	struct pgo_writer w = write_profile();
	struct pgo_error err;

	for (size_t size = 0; size <= w.bytes.count; size++) {
		struct pgo_bytes copy = exact_copy(w.bytes.items, size);

		assert_int_equal(read_all(copy, &err), size == w.bytes.count);
		free_copy(copy);
	}
	pgo_writer_deinit(&w);
}

/* A negative `at` counts from the end. */
static void assert_damage(ptrdiff_t at, size_t width, uint64_t value, const char *field)
{
	struct pgo_writer w = write_profile();
	struct pgo_error err;

	pgo_patch_uint(&w, (size_t)at + (at < 0 ? w.bytes.count : 0), value, width);
	assert_false(read_all(pgo_writer_bytes(&w), &err));
	assert_string_equal(err.field, field);
	pgo_writer_deinit(&w);
}

TEST(damage_is_reported_with_its_field)
{
	const ptrdiff_t record = BUCKET_AT + 2 + 24 + 5;

	assert_damage(24, 8, 1, "hash type");
	assert_damage(TABLE_OFFSET_AT, 8, 8, "hash table");
	assert_damage(40, 8, 5, "summary field count");
	assert_damage(48, 8, UINT64_MAX / 3, "cutoff count");
	assert_damage(BUCKET_AT, 2, 0, "bucket size");
	assert_damage(BUCKET_AT + 10, 8, UINT64_MAX, "function name");
	assert_damage(record + 8, 8, 1ULL << 61, "counter count");
	assert_damage(record + 32, 4, 0, "value profile size");
	assert_damage(-24, 8, 0, "bucket count");
	assert_damage(-16, 8, 2, "entry count");
	assert_damage(-16, 8, 1000, "entry count");
	assert_damage(-8, 8, 16, "bucket offset");
}

static void assert_split(const char *name, size_t source_size, const char *symbol)
{
	struct pgo_bytes whole = { (const uint8_t *)name, strlen(name) }, source;
	struct pgo_bytes rest = pgo_profdata_split_name(whole, &source);

	assert_int_equal(source.size, source_size);
	assert_string_equal((const char *)rest.data, symbol);
}

TEST(a_static_function_is_split_from_its_source)
{
	assert_split("", 0, "");
	assert_split("main", 0, "main");
	assert_split("a.c:f", 3, "f");
	assert_split("c:/a;b.c;f", 8, "f");
	assert_split("a.m;-[View draw:in:]", 3, "-[View draw:in:]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_is_matched_by_name_and_hash),
		cmocka_unit_test(every_cut_is_refused),
		cmocka_unit_test(damage_is_reported_with_its_field),
		cmocka_unit_test(a_static_function_is_split_from_its_source),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
