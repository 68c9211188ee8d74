/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one symbol that pgometa-ld.so exports. */
#include "plugin/hooks.h"

__attribute__((visibility("default"))) enum ld_plugin_status onload(struct ld_plugin_tv *vector);

enum ld_plugin_status onload(struct ld_plugin_tv *vector)
{
	return plugin_start(vector);
}
