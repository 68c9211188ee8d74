/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One value of a report. Its kind decides how each format shows it. */
#ifndef PGOMETA_OUTPUT_CELL_H
#define PGOMETA_OUTPUT_CELL_H

#include <math.h>

#include "base/json.h"

enum cell_kind {
	CELL_UNKNOWN, /* null in JSON, empty in CSV, "?" in text */
	CELL_NONE,    /* does not apply: as unknown, but "-" in text */
	CELL_TEXT,
	CELL_SYMBOL, /* text that -C demangles */
	CELL_NUMBER, /* with thousands separators in text */
	CELL_ID,     /* a number that counts nothing, such as a line: without them */
	CELL_SIGNED,
	CELL_HEX,
	CELL_REAL,  /* three decimals in text */
	CELL_SHARE, /* a fraction; a percentage in text */
	CELL_BOOL
};

struct cell {
	enum cell_kind kind;
	bool suspect; /* a number that text marks so */
	union {
		const char *text;
		uint64_t number;
		int64_t signed_number;
		double real;
	};
};

static inline struct cell cell_unknown(void)
{
	return (struct cell){ .kind = CELL_UNKNOWN };
}

static inline struct cell cell_none(void)
{
	return (struct cell){ .kind = CELL_NONE };
}

/* NULL is unknown. */
static inline struct cell cell_text(const char *text)
{
	return (struct cell){ text ? CELL_TEXT : CELL_UNKNOWN, .text = text };
}

static inline struct cell cell_symbol(const char *symbol)
{
	return (struct cell){ symbol ? CELL_SYMBOL : CELL_UNKNOWN, .text = symbol };
}

static inline struct cell cell_number(uint64_t number)
{
	return (struct cell){ CELL_NUMBER, .number = number };
}

static inline struct cell cell_count(struct pgo_count count)
{
	return count.known ? cell_number(count.value) : cell_unknown();
}

/* JSON and CSV have the plain number, so their row needs a "count_quality" too. */
static inline struct cell cell_doubted(struct pgo_count count, bool suspect)
{
	struct cell cell = cell_count(count);

	cell.suspect = suspect;
	return cell;
}

static inline struct cell cell_id(uint64_t id)
{
	return (struct cell){ CELL_ID, .number = id };
}

/* A line or column, of which 0 is unknown. */
static inline struct cell cell_line(uint32_t line)
{
	return line ? cell_id(line) : cell_unknown();
}

static inline struct cell cell_signed(int64_t number)
{
	return (struct cell){ CELL_SIGNED, .signed_number = number };
}

static inline struct cell cell_hex(uint64_t number)
{
	return (struct cell){ CELL_HEX, .number = number };
}

/* NaN is unknown, here and for a share, so 0.0 / 0.0 needs no test. */
static inline struct cell cell_real(double real)
{
	return (struct cell){ isfinite(real) ? CELL_REAL : CELL_UNKNOWN, .real = real };
}

static inline struct cell cell_share(double share)
{
	return (struct cell){ isfinite(share) ? CELL_SHARE : CELL_UNKNOWN, .real = share };
}

/* A count that was summed or estimated in floating point; unknown if it is NaN. */
static inline struct cell cell_rounded(double count)
{
	return count >= 0 && count < (double)INT64_MAX ? cell_number((uint64_t)llround(count))
						       : cell_real(count);
}

static inline struct cell cell_bool(bool value)
{
	return (struct cell){ CELL_BOOL, .number = value };
}

/* Room for any cell that is not text. */
struct cell_buffer {
	char text[40];
};

/* The cell as people read it, not yet escaped: `buffer`'s text, or the cell's own. */
const char *cell_display(struct cell cell, struct cell_buffer *buffer);

/* For printf: "1,234,567" and "12.3%". The text lasts until the end of the enclosing block. */
#define SHOW_CELL(cell) cell_display(cell, &(struct cell_buffer){ { 0 } })
#define SHOW_NUMBER(number) SHOW_CELL(cell_number(number))
#define SHOW_SHARE(share) SHOW_CELL(cell_share(share))

void cell_write_json(struct pgo_json *json, const char *key, struct cell cell);
void cell_write_csv(struct pgo_out *out, struct cell cell);

#endif
