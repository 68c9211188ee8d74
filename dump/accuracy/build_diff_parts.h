/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of build_diff_compare. */
#ifndef PGOMETA_ACCURACY_BUILD_DIFF_PARTS_H
#define PGOMETA_ACCURACY_BUILD_DIFF_PARTS_H

#include "accuracy/build_diff.h"

void build_diff_functions(struct build_diff *diff);
void build_diff_training(struct build_diff *diff);
void build_diff_branches(struct build_diff *diff);

#endif
