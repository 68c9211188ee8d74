/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the name of an optimisation record, and the object beside it, say of it. */
#ifndef PGOMETA_REMARKS_REMARK_NAMES_H
#define PGOMETA_REMARKS_REMARK_NAMES_H

#include "remarks/remark.h"

/* Whether clang would give a record this name, which has no directory. */
bool remark_names_is_record(const char *name);
enum phase remark_names_phase(const char *path);

#endif
