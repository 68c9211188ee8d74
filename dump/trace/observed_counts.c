/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/observed_counts.h"

#include <inttypes.h>

#include "base/fail.h"
#include "support/memory.h"
#include "trace/trace_counts.h"
#include "trace/trace_read.h"

enum {
	/* A process that is killed or forks leaves a few executions hanging. */
	STRANDED_EXECUTIONS = 2,
	/* A trace is refused when more than one in so many of its facts contradict the map. */
	EXACT_TOLERANCE = 50,
	SAMPLED_TOLERANCE = 5,
	/* Up to this many are held to the wider tolerance, even in an exact trace. */
	FEW_CONTRADICTIONS = 2
};

struct balance {
	uint64_t checked;    /* blocks that ran */
	uint64_t unbalanced; /* by any amount */
	uint64_t far_off;
	uint64_t executions, missing; /* of all the blocks, and of those that are far off */
};

static uint64_t distance(struct pgo_count a, uint64_t b)
{
	return a.known ? PGO_MAX(a.value, b) - PGO_MIN(a.value, b) : 0;
}

static struct balance weigh(const struct cfg *cfg, const struct trace_counts *traced)
{
	struct pgo_count *inflows = flow_into_blocks(&traced->flow, cfg);
	struct balance balance = { 0 };

	for (size_t i = 0; i < cfg->by_address.count; i++) {
		uint32_t index = cfg->by_address.items[i];
		const struct cfg_block *block = &cfg->blocks.items[index];
		struct pgo_count count = traced->flow.blocks[index];
		/* A call can return never or twice. */
		bool closed = block->edge_count && !block->call_count && !traced->departed[index] &&
			      !(block->flags & PGO_BLOCK_RETURN);

		if (!count.known || !traced->covered[block->function])
			continue;

		uint64_t in = distance(inflows[index], count.value);
		uint64_t out =
			closed ? distance(flow_out_of(&traced->flow, block), count.value) : 0;

		balance.checked += count.value || in || out;
		balance.unbalanced += in || out;
		balance.executions = pgo_add_sat(balance.executions, count.value);
		if (PGO_MAX(in, out) > STRANDED_EXECUTIONS) {
			balance.far_off++;
			balance.missing = pgo_add_sat(balance.missing, PGO_MAX(in, out));
		}
	}
	free(inflows);
	return balance;
}

static void weigh_source(const struct trace *trace, const struct trace_counts *traced,
			 struct balance balance, struct observed_source *source)
{
	source->checked = traced->checked;
	source->contradicted = traced->contradicted;
	source->sampled = trace->precision == TRACE_UNSTATED
				  ? balance.unbalanced > balance.checked / EXACT_TOLERANCE
				  : trace->precision == TRACE_SAMPLED;
	if (source->sampled)
		return;
	source->unbalanced = pgo_known(balance.unbalanced);
	if (trace->precision == TRACE_EXACT) {
		source->checked += balance.checked;
		source->contradicted += balance.far_off;
	}
}

static bool check_source(const struct observed_source *source, const struct placed_trace *placed,
			 bool ran, const char *binary_path, struct pgo_error *err)
{
	bool lenient = source->sampled || source->contradicted <= FEW_CONTRADICTIONS;

	if (source->contradicted >
	    source->checked / (lenient ? SAMPLED_TOLERANCE : EXACT_TOLERANCE))
		return pgo_fail(err, PGO_E_FORMAT,
				"the trace is truncated or of another build: %" PRIu64
				" of its %" PRIu64 " jumps and counts do not fit the blocks of %s",
				source->contradicted, source->checked, basename(binary_path));
	if (ran)
		return true;
	if (placed->trace->addressing == TRACE_FILE_OFFSETS &&
	    trace_find_unplaced(placed->trace, 0))
		return pgo_fail(err, PGO_E_FORMAT,
				"the trace does not say where %s was loaded; "
				"give perf script --show-mmap-events",
				basename(binary_path));
	return pgo_fail(err, PGO_E_FORMAT, "%s: none of the code that %s has a block map for ran",
			placed->identified ? "the trace is of no use"
					   : "the trace is of another build or program",
			basename(binary_path));
}

/* A trace that was cut between two lines contradicts few blocks, but by much. */
static bool accept_balance(const struct trace *trace, struct balance balance, struct pgo_error *err)
{
	if (trace->precision != TRACE_EXACT ||
	    balance.missing <= (trace->unended ? 0 : balance.executions / EXACT_TOLERANCE))
		return true;
	return pgo_fail(err, PGO_E_TRUNCATED,
			"the trace is truncated or of another build: %" PRIu64 " of its %" PRIu64
			" block executions come from nowhere or lead nowhere",
			balance.missing, balance.executions);
}

/* Executions and samples are on different scales, so the exact trace would swamp the other. */
static bool accept_precision(const struct observed_counts *observed, bool sampled,
			     struct pgo_error *err)
{
	if (!observed->sources.count || observed->sampled == sampled)
		return true;
	return pgo_fail(err, PGO_E_FORMAT,
			"this trace is %s and the one before it is %s, so their counts cannot be "
			"added; score them separately",
			sampled ? "sampled" : "exact", sampled ? "exact" : "sampled");
}

static void merge_counts(struct pgo_count *sums, const struct pgo_count *counts, size_t first,
			 size_t end, bool is_first_source)
{
	for (size_t i = first; i < end; i++) {
		if (counts[i].known && (sums[i].known || is_first_source))
			count_add(&sums[i], counts[i].value);
		else
			sums[i] = (struct pgo_count){ 0 };
	}
}

/* A source adds nothing to a function that it does not cover. */
static void merge(struct observed_counts *observed, const struct cfg *cfg, const struct flow *flow,
		  const bool *covered, struct observed_source source)
{
	if (!observed->covered) {
		flow_init(&observed->flow, cfg);
		observed->covered = memory_array(cfg->functions.count, sizeof(*observed->covered));
	}
	for (size_t i = 0; i < cfg->functions.count; i++) {
		const struct cfg_function *function = &cfg->functions.items[i];
		const struct cfg_block *first = &cfg->blocks.items[function->first_block];
		const struct cfg_block *last = first + function->block_count - 1;
		bool fresh = !observed->covered[i];

		if (!covered[i])
			continue;
		merge_counts(observed->flow.entries, flow->entries, i, i + 1, fresh);
		merge_counts(observed->flow.blocks, flow->blocks, function->first_block,
			     function->first_block + function->block_count, fresh);
		merge_counts(observed->flow.edges, flow->edges, first->first_edge,
			     last->first_edge + last->edge_count, fresh);
		observed->covered[i] = true;
	}
	observed->sampled |= source.sampled;
	vec_push(&observed->sources, source);
}

bool observed_counts_add_trace(struct observed_counts *observed, const struct cfg *cfg,
			       const char *binary_path, const struct trace *trace,
			       const char *trace_path, struct pgo_error *err)
{
	struct observed_source source = { trace_path, trace->format };
	struct placed_trace placed;
	bool ok = trace_place(trace, cfg, binary_path, &placed, err);

	if (ok) {
		struct trace_counts traced = trace_counts_gather(cfg, &placed);

		flow_solve(&traced.flow, cfg, traced.exits);
		flow_count_empty_blocks(&traced.flow, cfg);

		struct balance balance = weigh(cfg, &traced);

		weigh_source(trace, &traced, balance, &source);
		ok = check_source(&source, &placed, traced.ran, binary_path, err) &&
		     accept_balance(trace, balance, err) &&
		     accept_precision(observed, source.sampled, err);
		if (ok)
			merge(observed, cfg, &traced.flow, traced.covered, source);
		trace_counts_deinit(&traced);
	}
	trace_place_deinit(&placed);
	return ok;
}

bool observed_counts_add_post_link(struct observed_counts *observed, const struct cfg *cfg)
{
	struct flow flow;
	bool *covered = memory_array(cfg->functions.count, sizeof(*covered)), found = false;

	flow_init(&flow, cfg);
	for (size_t i = 0; i < cfg->functions.count; i++) {
		const struct cfg_function *function = &cfg->functions.items[i];

		covered[i] = function->has_post_link_counts;
		found |= covered[i];
		flow.entries[i] =
			pgo_known(cfg->blocks.items[function->first_block].post_link_count);
	}
	for (size_t i = 0; i < cfg->blocks.count; i++)
		flow.blocks[i] = pgo_known(cfg->blocks.items[i].post_link_count);
	for (size_t i = 0; i < cfg->edges.count; i++)
		flow.edges[i] = pgo_known(cfg->edges.items[i].post_link_count);
	/* Propeller gets them from branch stacks. */
	if (found)
		merge(observed, cfg, &flow, covered,
		      (struct observed_source){ .format = "post-link", .sampled = true });
	flow_deinit(&flow);
	free(covered);
	return found;
}

void observed_counts_deinit(struct observed_counts *observed)
{
	flow_deinit(&observed->flow);
	pgo_vec_deinit(&observed->sources);
	free(observed->covered);
	*observed = (struct observed_counts){ 0 };
}

bool observed_counts_read(struct observed_counts *observed, const struct cfg *cfg,
			  const char *const *paths, size_t count, struct pgo_error *err)
{
	/* Tracers name files by their real paths. */
	char *real_path = realpath(cfg->binary->path, NULL);
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		struct trace trace;

		ok = trace_read_file(paths[i], &trace, err) &&
		     observed_counts_add_trace(observed, cfg,
					       real_path ? real_path : cfg->binary->path, &trace,
					       paths[i], err);
		if (!ok)
			pgo_error_prefix(err, "%s", paths[i]);
		trace_deinit(&trace);
	}
	free(real_path);
	return ok;
}
