/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the cards that builds are compared by. */
#ifndef PGOMETA_ACCURACY_SCORECARD_FILL_H
#define PGOMETA_ACCURACY_SCORECARD_FILL_H

#include "accuracy/accuracy.h"
#include "accuracy/scorecard.h"

/* `score` is NULL without a trace. The text is borrowed. */
struct card_function scorecard_describe_function(const struct cfg *cfg, uint32_t index,
						 const struct function_score *score,
						 struct source_map *source);

/* Fills a card from scorecard_init. `accuracy` is NULL without a trace. */
void scorecard_fill(struct scorecard *card, const struct cfg *cfg, const struct accuracy *accuracy,
		    struct source_map *source);

#endif
