/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/scratch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gate_options.h"
#include "cli/process.h"
#include "cli/trial.h"
#include "render/table.h"
#include "support/memory.h"

static const double default_min_drop = 0.01;

struct settings {
	const char *build, *run, *metric;
	string_list functions;
	struct pgo_count first, last;
	struct real_option min_drop;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "build", 0, OPTION_TEXT, AT(build), "COMMAND",
	  "build BINARY afresh, with {} or $" TRIAL_FLAGS_VARIABLE " among clang's flags" },
	{ "run", 0, OPTION_TEXT, AT(run), "COMMAND", "run BINARY on its workload" },
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB", "score only these functions" },
	{ "metric", 0, OPTION_TEXT, AT(metric), "METRIC",
	  "score by METRIC (default: block_overlap)" },
	{ "min-drop", 0, OPTION_REAL, AT(min_drop), "X",
	  "ignore a loss smaller than X (default: 0.01)" },
	{ "first", 0, OPTION_NUMBER, AT(first), "N",
	  "start after pass N (default: the one that reads the profile)" },
	{ "last", 0, OPTION_NUMBER, AT(last), "N", "end with pass N (default: the last)" },
	{ 0 },
};

struct point {
	uint32_t limit;
	double score;
};

struct bisection {
	struct trial trial;
	PGO_VEC(struct point) points; /* in the order of their builds */
	struct point start, end;
	struct point before, after; /* they close in on the culprit */
	bool found;
	struct pass_log culprit_log; /* of the build for `after` */
};

static double drop(const struct bisection *bisection, struct point from, struct point to)
{
	return metric_drop(bisection->trial.metric, from.score, to.score);
}

static unsigned builds_left(const struct bisection *bisection)
{
	uint32_t span = bisection->after.limit - bisection->before.limit;

	return span > 1 ? (unsigned)ceil(log2(span)) : 0;
}

/* Builds at point->limit, and keeps that build's log in *log. */
static bool try_point(struct bisection *bisection, struct point *point, struct pass_log *log)
{
	if (!trial_build(&bisection->trial, point->limit))
		return false;
	pass_log_free(log);
	*log = bisection->trial.log;
	bisection->trial.log = (struct pass_log){ 0 };
	point->limit = PGO_MIN(point->limit, log->last);
	if (!trial_score(&bisection->trial, &point->score))
		return false;
	vec_push(&bisection->points, *point);
	return true;
}

/* Whole lines, not console_progress: builds are slow, and a build bot's log should show them. */
static void show_progress(const struct bisection *bisection, struct point point)
{
	console_error("build %zu: %s is %.3f after pass %u; at most %u more to go",
		      bisection->points.count, metric_infos[bisection->trial.metric].name,
		      point.score, point.limit,
		      builds_left(bisection) + (bisection->points.count == 1));
}

static bool try_ends(struct bisection *bisection, const struct settings *settings)
{
	const struct pass_log *log = &bisection->culprit_log;
	struct pass_log start_log = { 0 };

	bisection->end.limit = settings->last.known ? PGO_MIN(settings->last.value, TRIAL_NO_LIMIT)
						    : TRIAL_NO_LIMIT;
	if (!try_point(bisection, &bisection->end, &bisection->culprit_log))
		return false;
	if (log->compilations > 1)
		console_warning("%zu compilations took the limit, and each numbers its own passes; "
				"for a sure answer, give it to one file only",
				log->compilations);
	bisection->start.limit =
		PGO_MIN(settings->first.known ? settings->first.value : log->profile_read,
			bisection->end.limit);
	bisection->before = bisection->start;
	bisection->after = bisection->end;
	show_progress(bisection, bisection->end);

	bool ok = try_point(bisection, &bisection->start, &start_log);

	pass_log_free(&start_log);
	bisection->before = bisection->start;
	if (ok)
		show_progress(bisection, bisection->start);
	return ok;
}

/* The score does not fall steadily, so follow the half in which it falls more. */
static bool close_in(struct bisection *bisection)
{
	struct pass_log log = { 0 };

	while (builds_left(bisection)) {
		uint32_t limit = bisection->before.limit +
				 (bisection->after.limit - bisection->before.limit) / 2;
		struct point middle = { limit };

		if (!try_point(bisection, &middle, &log))
			break;
		middle.limit = limit;
		if (drop(bisection, bisection->before, middle) >=
		    drop(bisection, middle, bisection->after)) {
			bisection->after = middle;
			pass_log_free(&bisection->culprit_log);
			bisection->culprit_log = log;
			log = (struct pass_log){ 0 };
		} else {
			bisection->before = middle;
		}
		show_progress(bisection, middle);
	}
	pass_log_free(&log);
	return bisection->found = !builds_left(bisection);
}

static void print_culprits(struct doc *doc, const struct bisection *bisection)
{
	static const struct column columns[] = {
		{ "pass" }, { "on" }, { "number" }, { "before" }, { "after" },
	};
	const struct pass_log *log = &bisection->culprit_log;
	struct table table;

	TABLE_BEGIN(&table, doc, "culprits", columns);
	for (size_t i = 0; bisection->found && i < log->runs.count; i++) {
		const struct pass_run *run = &log->runs.items[i];

		if (run->number != bisection->after.limit)
			continue;
		doc_line(doc, "%s on %s (pass %u) took %s from %.3f to %.3f.", run->pass,
			 doc_symbol(doc, run->subject), run->number,
			 metric_infos[bisection->trial.metric].name, bisection->before.score,
			 bisection->after.score);
		if (doc->format == FORMAT_JSON)
			TABLE_ROW(&table, cell_text(run->pass), cell_text(run->subject),
				  cell_id(run->number), cell_real(bisection->before.score),
				  cell_real(bisection->after.score));
	}
	table_end(&table);
}

static void print_bisection(struct doc *doc, const struct bisection *bisection, double min_drop)
{
	static const struct column columns[] = { { "limit" }, { "score" } };
	const char *metric = metric_infos[bisection->trial.metric].name;
	struct table table;

	doc_begin(doc);
	doc_field(doc, "metric", NULL, cell_text(metric));
	print_culprits(doc, bisection);
	doc_line(doc, "%s %s is %.3f after pass %u and %.3f after pass %u.",
		 bisection->found ? "In all," : "No pass is to blame:", metric,
		 bisection->start.score, bisection->start.limit, bisection->end.score,
		 bisection->end.limit);
	if (bisection->found && drop(bisection, bisection->start, bisection->before) >= min_drop)
		doc_line(doc, "Earlier passes lose some too; find them with --last=%u.",
			 bisection->before.limit);
	if (bisection->found && drop(bisection, bisection->after, bisection->end) >= min_drop)
		doc_line(doc, "Later passes lose some too; find them with --first=%u.",
			 bisection->after.limit);
	TABLE_BEGIN(&table, doc, "builds", columns);
	for (size_t i = 0; doc->format == FORMAT_JSON && i < bisection->points.count; i++)
		TABLE_ROW(&table, cell_id(bisection->points.items[i].limit),
			  cell_real(bisection->points.items[i].score));
	table_end(&table);
	doc_end(doc);
}

static int bisect(struct doc *doc, struct bisection *bisection, const struct settings *settings)
{
	double min_drop = settings->min_drop.given ? settings->min_drop.value : default_min_drop;
	bool ok = try_ends(bisection, settings) &&
		  (drop(bisection, bisection->start, bisection->end) < min_drop ||
		   close_in(bisection));

	if (!ok) {
		if (bisection->points.count)
			console_error("%s may be only partly optimised; build it again",
				      bisection->trial.binary);
		return EXIT_TROUBLE;
	}
	print_bisection(doc, bisection, min_drop);
	if (!trial_restore(&bisection->trial))
		return EXIT_TROUBLE;
	return bisection->found ? EXIT_FINDINGS : EXIT_PASS;
}

static bool check_settings(const struct command *command, const struct settings *settings,
			   enum metric *metric)
{
	if (!settings->build || !settings->run) {
		console_usage_error(command, "--build and --run are needed");
		return false;
	}
	*metric = METRIC_BLOCK_OVERLAP;
	return !settings->metric ||
	       parse_metric(command, settings->metric, strlen(settings->metric), metric);
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	struct bisection bisection = { .trial = { settings->build, settings->run, cli->operands[0],
						  settings->functions } };
	struct pgo_error err;

	if (!check_settings(cli->command, settings, &bisection.trial.metric))
		return EXIT_TROUBLE;

	char *directory = pgo_scratch_create("pgodump", &err);

	if (!directory) {
		console_error("%s", err.message);
		return EXIT_TROUBLE;
	}
	bisection.trial.directory = directory;

	int status = bisect(&cli->doc, &bisection, settings);

	pgo_scratch_remove(directory);
	pass_log_free(&bisection.trial.log);
	pass_log_free(&bisection.culprit_log);
	pgo_vec_free(&bisection.points);
	return status;
}

const struct command bisect_command = {
	.name = "bisect",
	.operands = "--build=COMMAND --run=COMMAND BINARY",
	.purpose = "name the compiler pass that made a profile less true",
	.min_operands = 1,
	.max_operands = 1,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
