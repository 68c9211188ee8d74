/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The bytes of .pgometa, .note.pgometa and .pgometa.unit, as docs/format.md specifies them. Lists
 * grow only at their ends, so no value changes but their lengths: each *_TABLE_COUNT and *_COLUMNS.
 */
#ifndef PGOMETA_LAYOUT_H
#define PGOMETA_LAYOUT_H

#define PGO_META_SECTION ".pgometa"
#define PGO_META_MAGIC "PGOMETA" /* with its NUL */
#define PGO_META_VERSION 1

#define PGO_NOTE_SECTION ".note.pgometa"
#define PGO_NOTE_OWNER "pgometa"
/* Not 1 or 2, which readelf takes for NT_VERSION and NT_ARCH whoever the owner is. */
#define PGO_NOTE_TYPE 0x4d4f4750

/* Offsets in the header. Every integer is little-endian, whatever the target. */
enum pgo_meta_header {
	PGO_HEADER_MAGIC = 0,
	PGO_HEADER_CHECKSUM = 8,    /* u64: XXH3-64 of everything from PGO_HEADER_VERSION on */
	PGO_HEADER_VERSION = 16,    /* u32 */
	PGO_HEADER_CHUNKS = 20,	    /* u32: where the first chunk starts */
	PGO_HEADER_TOTAL_SIZE = 24, /* u64 */
	PGO_HEADER_SIZE = 32
};

/* A chunk is a four-byte tag, u32 flags, a u64 size, and that many bytes. */
#define PGO_CHUNK_TAG_SIZE 4
/* A reader that does not know the tag must refuse the section, not skip the chunk. */
#define PGO_CHUNK_ESSENTIAL 1

#define PGO_CHUNK_STRINGS "STRS"

/*
 * The other chunks are tables: u32 rows, u16 record size, u16 columns, a byte for each column
 * giving its width (0 to 8), then the records. X(name, tag)
 */
#define PGO_TABLES(X)        \
	X(IDENTITY, "IDNT")  \
	X(TOTALS, "TOTL")    \
	X(INPUTS, "INPT")    \
	X(FUNCTIONS, "FUNC") \
	X(ADDRESSES, "ADDR") \
	X(NAMES, "NAME")     \
	X(CALLS, "CALL")     \
	X(SUMMARY, "SUMM")   \
	X(CUTOFFS, "CUTS")   \
	X(FINDINGS, "FIND")  \
	X(PROFILES, "PIDS")  \
	X(LOST, "LOST")      \
	X(INLINED, "INLD")

#define PGO_TABLE_ENUMERATOR(name, tag) PGO_TABLE_##name,
enum pgo_table_id {
	PGO_TABLES(PGO_TABLE_ENUMERATOR) PGO_TABLE_COUNT
};

/*
 * Columns. A string is an offset in the strings chunk; 0 is none. A reference is a row number
 * plus 1; 0 is none. A coverage is two columns, functions and bytes, for each enum pgo_profile.
 */
#define PGO_COVERAGE_COLUMNS 8

enum pgo_identity_column {
	PGO_IDNT_MACHINE,
	PGO_IDNT_ADDRESS_SIZE,
	PGO_IDNT_BIG_ENDIAN,
	PGO_IDNT_BUILD_ID, /* string */
	PGO_IDNT_MAP_SIZE,
	PGO_IDNT_MAP_HASH,
	PGO_IDNT_CODE_SIZE,
	PGO_IDNT_CODE_HASH,
	PGO_IDNT_COLUMNS
};

enum pgo_totals_column {
	PGO_TOTL_VERDICT,
	PGO_TOTL_STATUS,
	PGO_TOTL_ERRORS,
	PGO_TOTL_WARNINGS,
	PGO_TOTL_INPUTS,
	PGO_TOTL_LACKING_INPUTS,
	PGO_TOTL_BLOCKS,
	PGO_TOTL_UNMAPPED_BYTES,
	PGO_TOTL_COVERAGE,
	PGO_TOTL_PROFILE_KIND = PGO_TOTL_COVERAGE + PGO_COVERAGE_COLUMNS,
	PGO_TOTL_FLAGS,
	PGO_TOTL_ACCEPTED_WEIGHT,
	PGO_TOTL_DISCARDED_WEIGHT,
	PGO_TOTL_UNVERIFIED_WEIGHT,
	PGO_TOTL_LOST_FUNCTIONS,
	PGO_TOTL_EXECUTIONS,
	PGO_TOTL_COLUMNS
};

enum pgo_input_column {
	PGO_INPT_NAME,	   /* string */
	PGO_INPT_PRODUCER, /* string */
	PGO_INPT_STATUS,
	PGO_INPT_CODE_BYTES,
	PGO_INPT_COVERAGE,
	PGO_INPT_PROFILE_KIND = PGO_INPT_COVERAGE + PGO_COVERAGE_COLUMNS,
	PGO_INPT_PROFILE_ID,
	PGO_INPT_COLUMNS
};

enum pgo_function_column {
	PGO_FUNC_NAME, /* string */
	PGO_FUNC_ADDRESS,
	PGO_FUNC_SIZE,
	PGO_FUNC_BLOCKS,
	PGO_FUNC_FLAGS,
	PGO_FUNC_PROFILE,
	PGO_FUNC_ENTRY_COUNT,
	PGO_FUNC_MAX_COUNT,
	PGO_FUNC_TOTAL_COUNT,
	PGO_FUNC_INPUT, /* reference */
	PGO_FUNC_ATTRIBUTION,
	PGO_FUNC_MAP,
	PGO_FUNC_OFFSET,
	PGO_FUNC_OUTCOME,
	PGO_FUNC_COUNT_QUALITY,
	PGO_FUNC_COLUMNS
};

enum pgo_address_column {
	PGO_ADDR_ADDRESS,
	PGO_ADDR_SIZE,
	PGO_ADDR_FUNCTION, /* reference */
	PGO_ADDR_COLUMNS
};

enum pgo_name_column {
	PGO_NAME_FUNCTION, /* reference */
	PGO_NAME_COLUMNS
};

enum pgo_call_column {
	PGO_CALL_CALLER, /* string */
	PGO_CALL_CALLEE, /* string */
	PGO_CALL_WEIGHT,
	PGO_CALL_CALLER_FUNCTION, /* reference */
	PGO_CALL_CALLEE_FUNCTION, /* reference */
	PGO_CALL_COLUMNS
};

enum pgo_summary_column {
	PGO_SUMM_TOTAL,
	PGO_SUMM_MAX_COUNT,
	PGO_SUMM_COUNTS,
	PGO_SUMM_HOT_THRESHOLD,
	PGO_SUMM_COLD_THRESHOLD,
	PGO_SUMM_SETTLED, /* 1 if counts were repaired, and the suspect ones left out */
	PGO_SUMM_COLUMNS
};

enum pgo_cutoff_column {
	PGO_CUTS_CUTOFF,
	PGO_CUTS_MIN_COUNT,
	PGO_CUTS_COUNTS,
	PGO_CUTS_COLUMNS
};

enum pgo_finding_column {
	PGO_FIND_TAG, /* string */
	PGO_FIND_SEVERITY,
	PGO_FIND_INPUT,	   /* string */
	PGO_FIND_FUNCTION, /* string */
	PGO_FIND_MESSAGE,  /* string */
	PGO_FIND_PROBLEM,  /* string */
	PGO_FIND_ADVICE,   /* string */
	PGO_FIND_COLUMNS
};

enum pgo_profiles_column {
	PGO_PIDS_ID,
	PGO_PIDS_COLUMNS
};

enum pgo_lost_column {
	PGO_LOST_NAME, /* string */
	PGO_LOST_HAS_WEIGHT,
	PGO_LOST_WEIGHT,
	PGO_LOST_INPUT, /* string */
	PGO_LOST_COLUMNS
};

enum pgo_inlined_column {
	PGO_INLD_NAME, /* string */
	PGO_INLD_COLUMNS
};

/* Values. */

/* Stored only. */
enum pgo_totals_flag {
	PGO_TOTALS_WEIGHED = 1 << 0,
	PGO_TOTALS_HAS_EXECUTIONS = 1 << 1,
	PGO_TOTALS_LACKS_WEIGHTS = 1 << 2,
	PGO_TOTALS_LACKS_OUTCOMES = 1 << 3
};

enum pgo_verdict {
	PGO_VERDICT_UNKNOWN,
	PGO_VERDICT_PASS,
	PGO_VERDICT_FAIL
};

enum pgo_severity {
	PGO_SEVERITY_NOTE,
	PGO_SEVERITY_WARNING,
	PGO_SEVERITY_ERROR
};

/* Of an input or a whole file. */
enum pgo_status {
	PGO_STATUS_NO_METADATA,
	PGO_STATUS_PROFILED,
	PGO_STATUS_COLD, /* profiled, and never ran */
	PGO_STATUS_STALE,
	PGO_STATUS_UNPROFILED,
	PGO_STATUS_INSTRUMENTED,
	PGO_STATUS_UNTRAINED /* given a sound profile that has no record of it */
};

/* Of a function. An entry count of 0 alone does not tell "none" from "cold". */
enum pgo_profile {
	PGO_PROFILE_UNKNOWN,
	PGO_PROFILE_NONE,
	PGO_PROFILE_COLD, /* in the profile, with an entry count of 0 */
	PGO_PROFILE_RAN
};

/* This list is closed, as struct pgo_coverage is indexed by it. */
#define PGO_PROFILE_COUNT 4

/* How a function's input was found. */
enum pgo_attribution {
	PGO_ATTRIBUTION_UNKNOWN,
	PGO_ATTRIBUTION_INFERRED, /* the only input that fits the output's records and symbols */
	PGO_ATTRIBUTION_EXACT	  /* from the linker's map */
};

/* Of a function's block counts. */
enum pgo_count_quality {
	PGO_QUALITY_STORED,   /* as the compiler stored them */
	PGO_QUALITY_REPAIRED, /* solved again from the map's probabilities */
	PGO_QUALITY_SUSPECT   /* too large to be believed, and in no total */
};

enum pgo_function_flag {
	PGO_FUNCTION_DEAD = 1 << 0,   /* the linker dropped the code and kept the record */
	PGO_FUNCTION_FOLDED = 1 << 1, /* it shares the code of an identical function */
	/* These two are stored only; in memory, a struct pgo_count says whether it is known. */
	PGO_FUNCTION_HAS_ENTRY_COUNT = 1 << 2,
	PGO_FUNCTION_HAS_BLOCK_COUNTS = 1 << 3
};

/* The unit record, which pgometa-cc adds to an object. Its header and chunks are as above. */

#define PGO_UNIT_SECTION ".pgometa.unit"
#define PGO_UNIT_MAGIC "PGOUNIT" /* with its NUL */
/* In LLVM bitcode, the ID of the top-level block that holds the record. */
#define PGO_UNIT_BITCODE_BLOCK 100

#define PGO_UNIT_TABLES(X)        \
	X(UNIT, "UNIT")           \
	X(UNIT_PROFILE, "PROF")   \
	X(UNIT_FUNCTIONS, "UFUN") \
	X(OUTLINES, "OUTL")       \
	X(OUTLINE_RANGES, "ORNG") \
	X(OUTLINE_COUNTS, "OCNT") \
	X(OUTLINE_CALLS, "OCAL")

enum pgo_unit_table_id {
	PGO_UNIT_TABLES(PGO_TABLE_ENUMERATOR) PGO_UNIT_TABLE_COUNT
};

enum pgo_unit_column {
	PGO_UNIT_SOURCE, /* string */
	PGO_UNIT_COMPILER,
	PGO_UNIT_COMPILER_VERSION, /* string */
	PGO_UNIT_OPTIMISATION,	   /* string */
	PGO_UNIT_FLAGS,
	PGO_UNIT_MAP,
	PGO_UNIT_MAP_PROBLEM, /* string */
	PGO_UNIT_RULES,
	PGO_UNIT_COLUMNS
};

enum pgo_unit_profile_column {
	PGO_PROF_KIND,
	PGO_PROF_STATE,
	PGO_PROF_PATH,	  /* string */
	PGO_PROF_PROBLEM, /* string */
	PGO_PROF_NEARBY,  /* string */
	PGO_PROF_ID,
	PGO_PROF_TOTAL,
	PGO_PROF_MAX_COUNT,
	PGO_PROF_FUNCTIONS,
	PGO_PROF_RUNS,
	PGO_PROF_COLUMNS
};

enum pgo_unit_function_column {
	PGO_UFUN_NAME, /* string */
	PGO_UFUN_OUTCOME,
	PGO_UFUN_FLAGS,
	PGO_UFUN_WEIGHT,
	PGO_UFUN_MAX_COUNT,
	PGO_UFUN_COLUMNS
};

enum pgo_outline_column {
	PGO_OUTL_SIZE,
	PGO_OUTL_FINGERPRINT,
	PGO_OUTL_FLAGS,
	PGO_OUTL_ENTRY_COUNT,
	PGO_OUTL_RANGES, /* how many of the next rows of ORNG are its own */
	PGO_OUTL_COUNTS, /* likewise, of OCNT */
	PGO_OUTL_CALLS,	 /* and of OCAL */
	PGO_OUTL_COLUMNS
};

enum pgo_outline_range_column {
	PGO_ORNG_ADDRESS_FIELD,
	PGO_ORNG_SIZE,
	PGO_ORNG_BLOCKS,
	PGO_ORNG_COLUMNS
};

enum pgo_outline_count_column {
	PGO_OCNT_COUNT,
	PGO_OCNT_COLUMNS
};

enum pgo_outline_call_column {
	PGO_OCAL_RANGE, /* among those of its record */
	PGO_OCAL_END,	/* from the start of that range */
	PGO_OCAL_COUNT,
	PGO_OCAL_COLUMNS
};

enum pgo_outline_flag {
	PGO_OUTLINE_LISTS_BLOCKS = 1 << 0,
	PGO_OUTLINE_HAS_ENTRY_COUNT = 1 << 1,
	PGO_OUTLINE_HAS_BLOCK_COUNTS = 1 << 2,
	PGO_OUTLINE_REPAIRED = 1 << 3,
	PGO_OUTLINE_MAY_RUN_AWAY = 1 << 4, /* whether it does depends on the whole program */
	PGO_OUTLINE_LEAKS = 1 << 5	   /* as in the rule noreturn-leak, if it is hot */
};

enum pgo_compiler {
	PGO_COMPILER_UNKNOWN,
	PGO_COMPILER_CLANG,
	PGO_COMPILER_GCC
};

enum pgo_unit_flag {
	PGO_UNIT_INSTRUMENTED = 1 << 0,
	PGO_UNIT_LTO = 1 << 1,	     /* the object holds IR, and the link generates the code */
	PGO_UNIT_PARTITION = 1 << 2, /* LTO made the object during a link, from other units */
	PGO_UNIT_COMPLETE = 1 << 3,  /* a function that is not listed lost no profile */
	PGO_UNIT_PARTIAL_TRAINING = 1 << 4, /* what never ran is compiled as if it had no profile */
	PGO_UNIT_COVERAGE_ONLY = 1 << 5,    /* the profile's counters say only whether code ran */
	PGO_UNIT_NEARBY_FITS = 1 << 6	    /* the file near the missing one is of this code */
};

/* Whether the compiler was made to write a block map. */
enum pgo_unit_map {
	PGO_UNIT_MAP_NOT_ASKED,
	PGO_UNIT_MAP_ASKED,
	PGO_UNIT_MAP_UNSUPPORTED,   /* by this compiler, or for this target */
	PGO_UNIT_MAP_NOT_UNDERSTOOD /* GCC's assembly was assembled unchanged */
};

enum pgo_profile_kind {
	PGO_KIND_UNKNOWN,
	PGO_KIND_NONE,
	PGO_KIND_IR,
	PGO_KIND_CS_IR,
	PGO_KIND_FRONT_END,
	PGO_KIND_SAMPLE,
	PGO_KIND_GCOV
};

/* What pgometa-cc found where the compiler was to read its profile. */
enum pgo_profile_state {
	PGO_STATE_NOT_READ, /* none was given, or it is of a kind that only the compiler reads */
	PGO_STATE_READ,
	PGO_STATE_MISSING,
	PGO_STATE_EMPTY,
	PGO_STATE_DAMAGED,
	PGO_STATE_NEWER
};

/* What became of a function's profile. */
enum pgo_outcome {
	PGO_OUTCOME_UNKNOWN,
	PGO_OUTCOME_RAN,       /* accepted, with a count above 0 */
	PGO_OUTCOME_NEVER_RAN, /* accepted, and every count is 0 */
	PGO_OUTCOME_DISCARDED, /* the profile has counts for it that the compiler did not use */
	PGO_OUTCOME_ABSENT,    /* the profile has nothing for it */
	PGO_OUTCOME_EXEMPT     /* the compiler gives it no counters */
};

enum pgo_unit_function_flag {
	PGO_UNIT_FUNCTION_HAS_WEIGHT = 1 << 0, /* stored only, as PGO_FUNCTION_HAS_ENTRY_COUNT is */
	PGO_UNIT_FUNCTION_LOCAL = 1 << 1,   /* static: a namesake elsewhere is another function */
	PGO_UNIT_FUNCTION_MOVED = 1 << 2,   /* the profile has it under another source path */
	PGO_UNIT_FUNCTION_REMOVED = 1 << 3, /* the profile has it for this unit, which does not */
	PGO_UNIT_FUNCTION_WEAK = 1 << 4 /* known to be weak or COMDAT: units can differ over it */
};

/*
 * What is added to a block map made from GCC's assembly. Both sections are in the target's byte
 * order. An entry of the first is a version, a quality, an outcome and flags, a byte each, and an
 * address.
 */
#define PGO_GCC_SECTION ".pgometa.gcc"
#define PGO_GCC_VERSION 1
#define PGO_GCC_CALLS_SECTION ".pgometa.calls"

enum pgo_gcc_flag {
	PGO_GCC_WITHOUT_FILE = 1 << 0, /* its unit found no usable .gcda file */
	PGO_GCC_MAIN = 1 << 1
};

/* How GCC came by a count. */
enum pgo_gcc_quality {
	PGO_GCC_NO_COUNT,
	PGO_GCC_ESTIMATED, /* without a profile */
	PGO_GCC_NEVER_RAN, /* the profile says 0 */
	PGO_GCC_UNSAMPLED, /* a sample profile has nothing for it */
	PGO_GCC_GUESSED,   /* from the profile's counts and guessed probabilities */
	PGO_GCC_SAMPLED,
	PGO_GCC_ADJUSTED, /* from the profile's counts, scaled by an optimisation */
	PGO_GCC_PRECISE
};

#endif
