/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small types that every other pgometa header uses. */
#ifndef PGOMETA_TYPES_H
#define PGOMETA_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks what libpgometa exports; everything else is hidden. */
#ifdef __cplusplus
#define PGO_API extern "C" __attribute__((visibility("default")))
#else
#define PGO_API __attribute__((visibility("default")))
#endif

/* An index that refers to nothing. */
#define PGO_NO_INDEX UINT32_MAX

/* Borrowed bytes. */
struct pgo_bytes {
	const uint8_t *data;
	size_t size;
};

/* An execution count. One that is not known is not zero. */
struct pgo_count {
	uint64_t value;
	bool known;
};

/* What a file's bytes mean. */
struct pgo_target {
	uint16_t machine;     /* EM_* */
	uint8_t address_size; /* 4 or 8 */
	bool big_endian;
};

/* The result of asking a reader for its next item. */
enum pgo_step {
	PGO_STEP_ERROR = -1,
	PGO_STEP_END = 0,
	PGO_STEP_ITEM = 1
};

#endif
