/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on a training run that missed much of a linked file. False means that memory ran out. */
#ifndef PGOMETA_RULES_TRAINING_H
#define PGOMETA_RULES_TRAINING_H

#include "codec/inventory.h"

/* Raises weak-training if hardly a block ran, and never-ran for each archive that is all cold. */
bool pgo_training_check(struct pgo_inventory *inventory);

#endif
