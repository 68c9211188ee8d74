/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each call of a binary its count from a sample profile. */
#ifndef PGOMETA_SAMPLES_CALL_SAMPLES_H
#define PGOMETA_SAMPLES_CALL_SAMPLES_H

#include "samples/sample_keys.h"

/* If `accurate`, a function that the profile lacks never ran. Classify the sites afterwards. */
void call_sites_sample(struct call_sites *sites, const struct sample_keys *keys, bool accurate);

#endif
