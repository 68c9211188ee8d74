/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's side of the GNU linkers' interface. */
#ifndef PGOMETA_PLUGIN_HOOKS_H
#define PGOMETA_PLUGIN_HOOKS_H

#include "preload/plugin_api.h"

/* Reads the linker's transfer vector and registers the hooks. */
enum ld_plugin_status plugin_start(const struct ld_plugin_tv *vector);

#endif
