/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/environment.h"

#include <unistd.h>

void environment_set(struct environment *environment, const char *name, const char *value)
{
	const char *text =
		value ? pgo_arena_printf(&environment->arena, "%s=%s", name, value) : name;

	environment->failed |= !text || !pgo_vec_push(&environment->variables, text);
}

static bool is_changed(const struct environment *environment, const char *variable)
{
	size_t length = strcspn(variable, "=");

	for (size_t i = 0; i < environment->variables.count; i++) {
		const char *change = environment->variables.items[i];

		if (strcspn(change, "=") == length && memcmp(change, variable, length) == 0)
			return true;
	}
	return false;
}

const char *const *environment_list(struct environment *environment)
{
	size_t inherited = 0, count = 0;

	while (environ[inherited])
		inherited++;

	const char **list = (const char **)pgo_arena_alloc(
		&environment->arena, inherited + environment->variables.count + 1, sizeof(*list));

	if (!list || environment->failed)
		return NULL;
	for (size_t i = 0; i < inherited; i++)
		if (!is_changed(environment, environ[i]))
			list[count++] = environ[i];
	for (size_t i = 0; i < environment->variables.count; i++)
		if (strchr(environment->variables.items[i], '='))
			list[count++] = environment->variables.items[i];
	return list;
}

void environment_deinit(struct environment *environment)
{
	pgo_vec_deinit(&environment->variables);
	pgo_arena_deinit(&environment->arena);
}
