/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells a binary's own remarks from those of the other programs in its build directory. */
#ifndef PGOMETA_REMARKS_REMARK_OWNERSHIP_H
#define PGOMETA_REMARKS_REMARK_OWNERSHIP_H

#include "binary/binary.h"
#include "remarks/remark.h"

struct remark_ownership {
	bool checked;			 /* which takes a symbol table */
	size_t own_files, foreign_files; /* of those that hold remarks on inlining */
};

/* Removes from `log` the remarks of every file that is not about the binary's code. */
struct remark_ownership remark_ownership_filter(struct remark_log *log, struct binary *binary);

#endif
