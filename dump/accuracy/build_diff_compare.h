/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares two builds. */
#ifndef PGOMETA_ACCURACY_BUILD_DIFF_COMPARE_H
#define PGOMETA_ACCURACY_BUILD_DIFF_COMPARE_H

#include "accuracy/build_diff.h"

struct build_diff build_diff_compare(const struct scorecard *old, const struct scorecard *new);

#endif
