/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Operations that change a profile's names and locations. Trees stay settled. */
#ifndef PGOMETA_SAMPLES_SAMPLE_REKEY_H
#define PGOMETA_SAMPLES_SAMPLE_REKEY_H

#include "samples/sample_profile.h"

/* Clears the discriminator bits that are not in `mask`, and adds up what then coincides. */
void sample_profile_mask(struct sample_profile *profile, uint32_t mask);
/* Gives each MD5 name that is the hash of one of `known`, or of the profile's own, that name. */
void sample_profile_resolve(struct sample_profile *profile, const struct pgo_names *known);
/* How many of the names in use are MD5s. */
size_t sample_profile_unresolved(const struct sample_profile *profile);

#endif
