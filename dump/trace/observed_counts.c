/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/observed_counts.h"

#include <inttypes.h>

#include "base/fail.h"
#include "support/memory.h"
#include "trace/trace_counts.h"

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

static struct balance weigh(const struct program *program, const struct evidence *evidence)
{
	struct pgo_count *inflows = flow_into_blocks(&evidence->flow, program);
	struct balance balance = { 0 };

	for (size_t i = 0; i < program->by_address.count; i++) {
		uint32_t index = program->by_address.items[i];
		const struct program_block *block = &program->blocks.items[index];
		struct pgo_count count = evidence->flow.blocks[index];
		/* A call can return never or twice. */
		bool closed = block->edge_count && !block->call_count &&
			      !evidence->departed[index] && !(block->flags & PGO_BLOCK_RETURN);

		if (!count.known || !evidence->covered[block->function])
			continue;

		uint64_t in = distance(inflows[index], count.value);
		uint64_t out =
			closed ? distance(flow_out_of(&evidence->flow, block), count.value) : 0;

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

static void weigh_source(const struct trace *trace, const struct evidence *evidence,
			 struct balance balance, struct truth_source *source)
{
	source->checked = evidence->checked;
	source->contradicted = evidence->contradicted;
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

static bool check_source(const struct truth_source *source, const struct placed_trace *placed,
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
	return trace->precision != TRACE_EXACT ||
	       balance.missing <= balance.executions / EXACT_TOLERANCE ||
	       pgo_fail(err, PGO_E_TRUNCATED,
			"the trace is truncated or of another build: %" PRIu64 " of its %" PRIu64
			" block executions come from nowhere or lead nowhere",
			balance.missing, balance.executions);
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
static void merge(struct truth *truth, const struct program *program, const struct flow *flow,
		  const bool *covered, struct truth_source source)
{
	if (!truth->covered) {
		truth->flow = flow_create(program);
		truth->covered = new_array(program->functions.count, sizeof(*truth->covered));
	}
	for (size_t i = 0; i < program->functions.count; i++) {
		const struct program_function *function = &program->functions.items[i];
		const struct program_block *first = &program->blocks.items[function->first_block];
		const struct program_block *last = first + function->block_count - 1;
		bool fresh = !truth->covered[i];

		if (!covered[i])
			continue;
		merge_counts(truth->flow.entries, flow->entries, i, i + 1, fresh);
		merge_counts(truth->flow.blocks, flow->blocks, function->first_block,
			     function->first_block + function->block_count, fresh);
		merge_counts(truth->flow.edges, flow->edges, first->first_edge,
			     last->first_edge + last->edge_count, fresh);
		truth->covered[i] = true;
	}
	truth->sampled |= source.sampled;
	vec_push(&truth->sources, source);
}

bool truth_add_trace(struct truth *truth, const struct program *program, const char *binary_path,
		     const struct trace *trace, const char *trace_path, struct pgo_error *err)
{
	struct truth_source source = { trace_path, trace->format };
	struct placed_trace placed;
	bool ok = trace_place(trace, program, binary_path, &placed, err);

	if (ok) {
		struct evidence evidence = evidence_gather(program, &placed);

		flow_solve(&evidence.flow, program, evidence.exits);
		flow_count_empty_blocks(&evidence.flow, program);

		struct balance balance = weigh(program, &evidence);

		weigh_source(trace, &evidence, balance, &source);
		ok = check_source(&source, &placed, evidence.ran, binary_path, err) &&
		     accept_balance(trace, balance, err);
		if (ok)
			merge(truth, program, &evidence.flow, evidence.covered, source);
		evidence_free(&evidence);
	}
	placed_trace_free(&placed);
	return ok;
}

bool truth_add_post_link(struct truth *truth, const struct program *program)
{
	struct flow flow = flow_create(program);
	bool *covered = new_array(program->functions.count, sizeof(*covered)), found = false;

	for (size_t i = 0; i < program->functions.count; i++) {
		const struct program_function *function = &program->functions.items[i];

		covered[i] = function->has_post_link_counts;
		found |= covered[i];
		flow.entries[i] =
			pgo_known(program->blocks.items[function->first_block].post_link_count);
	}
	for (size_t i = 0; i < program->blocks.count; i++)
		flow.blocks[i] = pgo_known(program->blocks.items[i].post_link_count);
	for (size_t i = 0; i < program->edges.count; i++)
		flow.edges[i] = pgo_known(program->edges.items[i].post_link_count);
	/* Propeller gets them from branch stacks. */
	if (found)
		merge(truth, program, &flow, covered,
		      (struct truth_source){ .format = "post-link", .sampled = true });
	flow_free(&flow);
	free(covered);
	return found;
}

void truth_free(struct truth *truth)
{
	flow_free(&truth->flow);
	pgo_vec_free(&truth->sources);
	free(truth->covered);
	*truth = (struct truth){ 0 };
}
