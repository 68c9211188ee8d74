/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rule stale-profile, for the functions that any producer found to have lost their profile.
 * False means that memory ran out.
 */
#ifndef PGOMETA_RULES_LOST_FUNCTIONS_H
#define PGOMETA_RULES_LOST_FUNCTIONS_H

#include "codec/inventory.h"

/* A loss of this much of the weight, or more, is a warning. */
#define PGO_STALE_WEIGHT_PERCENT 1

/* Whether so much weight, which the totals do not include, would be such a loss. */
bool pgo_weight_matters(const struct pgo_totals *totals, uint64_t weight);

/*
 * Whether the call was really made. With `sparse`, the profile may have left out functions that
 * never ran, so a few estimated calls prove nothing.
 */
bool pgo_call_is_sure(const struct pgo_inventory *inventory, const struct pgo_call *call,
		      bool sparse);

/*
 * Lists as lost, with no weight, each function that code which ran calls and that is absent from
 * the profile. `inputs` says, for each input, whether its functions are looked at.
 */
bool pgo_lost_functions_find_called(struct pgo_inventory *inventory, const bool *inputs,
				    bool sparse);

/* For sorting: the heaviest first, and those of unknown weight last. */
int pgo_lost_function_compare(const void *left, const void *right);

/*
 * Sorts the inventory's lost functions, and raises a finding for each input that has any. Those
 * that draw a warning get the status "stale", and so does the file if it was profiled. `moved` says
 * that the profile knows some of the functions under another source path.
 */
bool pgo_lost_functions_check(struct pgo_inventory *inventory, bool moved);
/* Replaces those findings, after the lost functions or the weights have changed. */
bool pgo_lost_functions_check_again(struct pgo_inventory *inventory);

/* Warns of a static function of the profile that seems renamed, if its weight matters. */
bool pgo_lost_functions_check_renamed(struct pgo_inventory *inventory, const char *input,
				      const char *function, uint64_t weight);

#endif
