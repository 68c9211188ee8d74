/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/stored_report.h"

#include <json.h>
#include <math.h>

#include "base/json.h"
#include "support/memory.h"

static const char not_a_report[] = "not a report of 'pgodump accuracy --format=json'";

/* NULL if it is missing or of another type. */
static json_object *member(json_object *object, const char *key, json_type type)
{
	json_object *value;

	if (!json_object_object_get_ex(object, key, &value) || !json_object_is_type(value, type))
		return NULL;
	return value;
}

static const char *text_of(json_object *object, const char *key)
{
	return json_object_get_string(member(object, key, json_type_string));
}

static uint64_t count_of(json_object *object, const char *key)
{
	return json_object_get_uint64(member(object, key, json_type_int));
}

static struct pgo_count optional_count_of(json_object *object, const char *key)
{
	return (struct pgo_count){ count_of(object, key),
				   member(object, key, json_type_int) != NULL };
}

static double real_of(json_object *object, const char *key)
{
	json_object *value = member(object, key, json_type_double);

	if (!value)
		value = member(object, key, json_type_int);
	return value ? json_object_get_double(value) : NAN;
}

static size_t length_of(json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

/* False if a member that every report has is missing or mistyped, so that it would read as 0. */
static bool read_function(struct scorecard *card, json_object *row)
{
	const char *heat = text_of(row, "heat"), *profile = text_of(row, "profile");
	const char *quality = text_of(row, "count_quality");
	struct card_function function = {
		.name = text_of(row, "name"),
		.file = text_of(row, "file"),
		.entry_count = count_of(row, "entry_count"),
		.max_count = count_of(row, "max_count"),
		.actual = real_of(row, "true_count"),
		.loss = real_of(row, "loss"),
		.local_overlap = real_of(row, "local_overlap"),
		.branch_executions = real_of(row, "branch_executions"),
		.misplaced = real_of(row, "misplaced"),
	};

	for (enum card_heat i = 0; heat && i < CARD_HEAT_COUNT; i++)
		if (strcmp(heat, scorecard_heat_names[i]) == 0)
			function.heat = i;
	for (enum pgo_profile i = 0; profile && i < PGO_PROFILE_COUNT; i++)
		if (strcmp(profile, pgo_profile_name(i)) == 0)
			function.profile = i;
	for (enum pgo_count_quality i = 0; quality && i <= PGO_QUALITY_SUSPECT; i++)
		if (strcmp(quality, pgo_count_quality_name(i)) == 0)
			function.count_quality = i;
	if (function.name)
		scorecard_add_function(card, function);
	if (function.profile == PGO_PROFILE_NONE)
		return true;
	return member(row, "entry_count", json_type_int) &&
	       member(row, "max_count", json_type_int) && heat &&
	       strcmp(heat, scorecard_heat_names[function.heat]) == 0;
}

static void read_branch(struct scorecard *card, json_object *row, source_stack *stack)
{
	json_object *frames = member(row, "inline_stack", json_type_array);

	stack->count = 0;
	for (size_t i = 0; i < length_of(frames); i++) {
		json_object *frame = json_object_array_get_idx(frames, i);

		vec_push(stack, (struct source_frame){ text_of(frame, "function"),
						       (uint32_t)count_of(frame, "function_line"),
						       { text_of(frame, "file"),
							 (uint32_t)count_of(frame, "line"),
							 (uint32_t)count_of(frame, "column") } });
	}
	scorecard_add_branch(card, text_of(row, "function"), stack, real_of(row, "executions"),
			     real_of(row, "misplaced"));
}

static void read_lost_function(struct scorecard *card, json_object *row)
{
	struct pgo_lost_function lost = { scorecard_text(card, text_of(row, "name")),
					  optional_count_of(row, "weight"),
					  scorecard_text(card, text_of(row, "input")) };

	if (lost.name)
		vec_push(&card->weights.lost, lost);
}

/* Reports of version 0.1.0 lack it, which leaves it all unknown. */
static void read_training(struct scorecard *card, json_object *training)
{
	json_object *lost = member(training, "lost_functions", json_type_array);
	const char *kind = text_of(training, "profile_kind");
	struct pgo_totals *totals = &card->totals;

	totals->executions = optional_count_of(training, "executions");
	totals->weighed = optional_count_of(training, "accepted_weight").known;
	totals->accepted_weight = count_of(training, "accepted_weight");
	totals->discarded_weight = count_of(training, "discarded_weight");
	totals->unverified_weight = count_of(training, "unverified_weight");
	totals->lacks_weights =
		json_object_get_boolean(member(training, "lacks_weights", json_type_boolean));
	for (enum pgo_profile_kind i = 0; kind && i <= PGO_KIND_GCOV; i++)
		if (strcmp(kind, pgo_profile_kind_name(i)) == 0)
			totals->profile_kind = i;
	for (size_t i = 0; i < length_of(lost); i++)
		read_lost_function(card, json_object_array_get_idx(lost, i));
	totals->lost_functions = card->weights.lost.count;
}

static bool read_document(json_object *document, struct scorecard *card, struct pgo_error *err)
{
	json_object *metrics = member(document, "metrics", json_type_object);
	json_object *totals = member(document, "totals", json_type_object);
	json_object *functions = member(document, "functions", json_type_array);
	json_object *branches = member(document, "branches", json_type_array);
	source_stack stack = { 0 };

	if (count_of(document, "schema") > PGO_JSON_SCHEMA)
		return pgo_fail(err, PGO_E_VERSION, "the report is newer than this pgodump");
	if (!count_of(document, "schema") || !metrics || !functions)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: it lacks the integer \"schema\", the object \"metrics\" or "
				"the array \"functions\"",
				not_a_report);
	card->scored = true;
	card->version = scorecard_text(card, text_of(document, "version"));
	card->build_id = scorecard_text(card, text_of(document, "build_id"));
	card->noise_floor = real_of(member(document, "noise_floor", json_type_object),
				    metric_infos[METRIC_BLOCK_OVERLAP].name);
	card->actual = real_of(totals, "true_count");
	card->branch_executions = real_of(totals, "branch_executions");
	read_training(card, member(document, "training", json_type_object));
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		card->metrics[metric] = real_of(metrics, metric_infos[metric].name);
	for (size_t i = 0; i < length_of(functions); i++)
		if (!read_function(card, json_object_array_get_idx(functions, i)))
			return pgo_fail(
				err, PGO_E_MALFORMED,
				"functions[%zu]: its entry_count, max_count or heat is missing "
				"or wrong",
				i);
	for (size_t i = 0; i < length_of(branches); i++)
		read_branch(card, json_object_array_get_idx(branches, i), &stack);
	pgo_vec_deinit(&stack);
	return true;
}

/* The whole file goes to the parser at once, as a minified report is one long line. */
static json_object *parse(struct lines *lines, struct pgo_error *err)
{
	struct pgo_bytes text;

	if (!lines_whole(lines, MAX_REPORT_GIB, &text, err)) {
		if (err->fault == PGO_E_LIMIT)
			pgo_error_set(err, PGO_E_LIMIT,
				      "larger than the limit of %d GiB; write it with --no-blocks",
				      MAX_REPORT_GIB);
		return NULL;
	}

	json_tokener *tokener = must_have(json_tokener_new());

	/* Refuses what follows the report too, such as a second one. */
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);

	json_object *document =
		json_tokener_parse_ex(tokener, (const char *)text.data, (int)text.size);
	enum json_tokener_error error = json_tokener_get_error(tokener);

	if (!document && error == json_tokener_success)
		pgo_error_set(err, PGO_E_FORMAT, "%s: it is null", not_a_report);
	else if (!document)
		pgo_error_set(err, PGO_E_FORMAT, "%s: at byte %zu: %s", not_a_report,
			      json_tokener_get_parse_end(tokener),
			      error == json_tokener_continue ? "it is truncated"
							     : json_tokener_error_desc(error));
	json_tokener_free(tokener);
	return document;
}

bool stored_report_read(struct lines *lines, struct scorecard *card, struct pgo_error *err)
{
	json_object *document = parse(lines, err);
	bool ok = document && read_document(document, card, err);

	json_object_put(document);
	return ok;
}

bool stored_report_read_file(const char *path, struct scorecard *card, struct pgo_error *err)
{
	struct lines lines;

	if (!lines_open(&lines, path, err))
		return false;

	bool ok = stored_report_read(&lines, card, err);

	if (!ok)
		identify_explain(lines.type, FILE_REPORT, err);
	lines_deinit(&lines);
	return ok;
}
