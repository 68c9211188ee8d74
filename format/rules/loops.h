/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rules runaway-count and noreturn-leak. A loop's count is the reciprocal of its chance to end,
 * so a small mistake there rescales all of it. Both rules weigh a function against the rest of its
 * file: observe every live function, then judge.
 */
#ifndef PGOMETA_RULES_LOOPS_H
#define PGOMETA_RULES_LOOPS_H

#include "rules/checker.h"

/* A zeroed struct has seen nothing. */
struct pgo_loop_suspects {
	PGO_VEC(struct pgo_loop_suspect) list;
	uint64_t hottest_other; /* the largest count outside the suspected runaways */
};

/* Uses the checker's graph. False if memory ran out. */
bool pgo_loops_observe(struct pgo_loop_suspects *suspects, struct pgo_checker *checker,
		       const struct pgo_record *record, uint64_t max_count);
/* Raises the findings, given the summary in the checker's inventory, and frees the suspects. */
void pgo_loops_judge(struct pgo_loop_suspects *suspects, struct pgo_checker *checker);

#endif
