/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/glob_index.h"

#include "rules/glob.h"

/* Bounds the work for each byte of a name. */
#define MAX_PIECE 32

struct pgo_glob_node {
	uint32_t globs, newest; /* how many are filed here, and the last of them */
	uint64_t search;	/* the last search that came here */
};

struct piece {
	const char *text;
	size_t length;
	uint32_t globs; /* that are filed under it already */
};

/* 0 if there is none. */
static uint32_t child_of(const struct pgo_glob_index *index, uint32_t node, char byte)
{
	const uint64_t *child = pgo_map_find(&index->edges, node, (unsigned char)byte);

	return child ? (uint32_t)*child : 0;
}

static uint32_t globs_under(const struct pgo_glob_index *index, const char *text, size_t length)
{
	uint32_t node = 0;

	for (size_t i = 0; i < length; i++)
		if (!(node = child_of(index, node, text[i])))
			return 0;
	return index->nodes.items[node].globs;
}

/* The least used piece, so that globs which share a directory or a suffix are told apart. */
static struct piece choose_piece(const struct pgo_glob_index *index, const char *glob)
{
	struct piece best = { glob, 0, UINT32_MAX };
	const char *last_bracket = strrchr(glob, ']');

	for (const char *at = pgo_glob_skip_root(glob); *at;) {
		size_t run = strcspn(at, "*?[\\"), length = PGO_MIN(run, MAX_PIECE);

		for (size_t start = 0; start < run; start += length) {
			const char *text = at + PGO_MIN(start, run - length);
			uint32_t globs = globs_under(index, text, length);

			if (globs < best.globs || (globs == best.globs && length > best.length))
				best = (struct piece){ text, length, globs };
		}
		at += run;
		if (*at == '[' && last_bracket && last_bracket > at)
			at = last_bracket;
		at += *at != '\0';
	}
	return best;
}

bool pgo_glob_index_add(struct pgo_glob_index *index, const char *glob)
{
	struct piece piece = choose_piece(index, glob);
	uint32_t node = 0;

	index->found.count = 0;
	if (!pgo_vec_reserve(&index->found, index->earlier.count + 1) ||
	    !pgo_vec_reserve(&index->earlier, 1) ||
	    !pgo_vec_reserve(&index->nodes, piece.length + 1))
		return false;
	if (!index->nodes.count)
		index->nodes.items[index->nodes.count++] = (struct pgo_glob_node){ 0 };
	for (size_t i = 0; i < piece.length; i++) {
		const uint64_t *child = pgo_map_insert(
			&index->edges, node, (unsigned char)piece.text[i], index->nodes.count);

		if (!child)
			return false;
		node = (uint32_t)*child;
		if (node == index->nodes.count)
			index->nodes.items[index->nodes.count++] = (struct pgo_glob_node){ 0 };
	}

	struct pgo_glob_node *home = &index->nodes.items[node];

	index->earlier.items[index->earlier.count] = home->newest;
	home->newest = (uint32_t)index->earlier.count++;
	home->globs++;
	return true;
}

static void collect_globs(struct pgo_glob_index *index, struct pgo_glob_node *node)
{
	if (node->search == index->searches)
		return;
	node->search = index->searches;
	for (uint32_t i = 0, glob = node->newest; i < node->globs; i++) {
		index->found.items[index->found.count++] = glob;
		glob = index->earlier.items[glob];
	}
}

static int by_number(const void *a, const void *b)
{
	return PGO_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void pgo_glob_index_search(struct pgo_glob_index *index, const char *const *names, size_t count)
{
	index->found.count = 0;
	if (!index->earlier.count)
		return;
	index->searches++;
	collect_globs(index, &index->nodes.items[0]);
	for (size_t i = 0; i < count; i++) {
		for (const char *start = names[i]; start && *start; start++) {
			uint32_t node = 0;

			for (const char *at = start; (node = child_of(index, node, *at)); at++)
				collect_globs(index, &index->nodes.items[node]);
		}
	}
	pgo_vec_sort(&index->found, by_number);
}

void pgo_glob_index_deinit(struct pgo_glob_index *index)
{
	pgo_map_deinit(&index->edges);
	pgo_vec_deinit(&index->nodes);
	pgo_vec_deinit(&index->earlier);
	pgo_vec_deinit(&index->found);
}
