/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Raising findings, and writing them as the plugin and pgodump both do. */
#ifndef PGOMETA_RULES_FINDINGS_H
#define PGOMETA_RULES_FINDINGS_H

#include "base/json.h"
#include "codec/inventory.h"
#include "toolchain/map_flags.h"

/* What makes clang write a block map with the profile in it. */
#define PGO_MAP_FLAGS MAP_FLAGS_CLANG " -mllvm " MAP_FLAGS_COUNTS
#define PGO_MAP_ADVICE "compile with a profile through pgometa-cc, or give clang " PGO_MAP_FLAGS
#define PGO_STALE_ADVICE "train again on the current source"
#define PGO_SAMPLES_ADVICE "\"pgodump callsites\" measures how stale a sample profile is"

enum pgo_tag {
#define TAG(identifier, ...) PGO_TAG_##identifier,
#include "rules/tags.def"
#undef TAG
	PGO_TAG_COUNT
};

/* In any letter case. PGO_TAG_COUNT if there is no such tag. */
enum pgo_tag pgo_tag_named(const char *name);

/* Whether only "pgodump accuracy" or "pgodump report" raises it, so that no policy sees it. */
bool pgo_tag_is_hint(enum pgo_tag tag);

bool pgo_finding_is(const struct pgo_finding *finding, enum pgo_tag tag);
bool pgo_inventory_has(const struct pgo_inventory *inventory, enum pgo_tag tag);
/* Whether it says that metadata which the verdict needs could not be read. */
bool pgo_finding_is_damage(const struct pgo_finding *finding);

/* A finding of the tag's default severity, without advice. It borrows `problem`. */
struct pgo_finding pgo_finding_of(enum pgo_tag tag, const char *problem);
/* Borrows `advice`, and rewrites the message. False if memory ran out. */
bool pgo_finding_set_advice(struct pgo_finding *finding, struct pgo_arena *arena,
			    const char *advice);
/* Replaces every string by a copy in `arena`. False if memory ran out. */
bool pgo_finding_copy_strings(struct pgo_finding *finding, struct pgo_arena *arena);

/*
 * Adds a finding of the tag's default severity. The text states the problem only, and gains
 * "FUNCTION: ". `input` and `function` may be NULL; they are copied. False if memory ran out.
 */
bool pgo_finding_add(struct pgo_inventory *inventory, enum pgo_tag tag, const char *input,
		     const char *function, const char *format, ...) PGO_PRINTF(5, 6);
bool pgo_finding_vadd(struct pgo_inventory *inventory, enum pgo_tag tag, const char *input,
		      const char *function, const char *format, va_list args) PGO_PRINTF(5, 0);

/*
 * Says what to do about the finding that was added last, in a clause that starts in lower case
 * and has no full stop. False if memory ran out.
 */
bool pgo_finding_advise(struct pgo_inventory *inventory, const char *format, ...) PGO_PRINTF(2, 3);

/*
 * Adds cannot-judge as a note, with its advice: a link stays silent, and its verdict is unknown.
 * False if memory ran out.
 */
bool pgo_finding_add_doubt(struct pgo_inventory *inventory, const char *input, const char *function,
			   const char *problem, const char *advice);

void pgo_findings_remove(struct pgo_inventory *inventory,
			 bool (*unwanted)(const struct pgo_finding *));

/* The one that was added last. */
static inline struct pgo_finding *pgo_newest_finding(struct pgo_inventory *inventory)
{
	return &inventory->findings.items[inventory->findings.count - 1];
}

/*
 * Past this many findings of one tag, the rules for records only count the rest. Other findings are
 * all kept, so that a policy sees each of them.
 */
#define PGO_MAX_FINDINGS_PER_TAG 20

/* If `raised` is past that limit, says by how much. False if memory ran out. */
bool pgo_finding_add_excess(struct pgo_inventory *inventory, enum pgo_tag tag, uint64_t raised);
/* How many findings this one stands for if pgo_finding_add_excess made it, and otherwise 0. */
uint64_t pgo_finding_excess(const struct pgo_finding *finding);

/*
 * Records that metadata could not be read, as malformed-metadata or unsupported-version. False,
 * with *err as it was or saying so, if the cause is lack of memory or memory runs out now.
 */
bool pgo_finding_add_damage(struct pgo_inventory *inventory, const char *function,
			    struct pgo_error *err);

/* The line "SEVERITY: PATH: TAG: INPUT: message". */
void pgo_finding_write_text(struct pgo_out *out, const char *path,
			    const struct pgo_finding *finding);
/* The members of a finding's JSON object, which the caller opens and closes. */
void pgo_finding_write_json(struct pgo_json *json, const char *path,
			    const struct pgo_finding *finding);

#endif
