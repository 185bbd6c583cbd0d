// SPDX-License-Identifier: GPL-2.0
#include "callgraph.h"

static struct kprof_vertex *vertex_of(struct kprof_callgraph *graph, uint32_t function)
{
	struct kprof_vertex *vertex = &graph->vertices[function];

	if (!vertex->callers) {
		vertex->callers = g_ptr_array_new();
		vertex->callees = g_ptr_array_new();
	}
	return vertex;
}

/* Leaves one arc for each node, those of each caller together. Returns how many there are. */
static uint32_t list_calls(struct kprof_callgraph *graph, struct kprof_calltree *tree)
{
	g_autofree uint32_t *place = g_new0(uint32_t, graph->size + 1);
	struct kprof_node *nodes = tree->nodes;

	for (uint32_t id = 1; id < tree->size; id++) {
		struct kprof_node *node = &nodes[id];

		if (node->outermost && node->outermost != id) {
			nodes[node->outermost].bin.self += node->bin.self;
			node->bin = (struct kprof_bin){};
		}
		place[nodes[node->parent].function + 1] += !!node->outermost;
	}
	for (uint32_t function = 0; function < graph->size; function++)
		place[function + 1] += place[function];
	graph->arcs = g_new0(struct kprof_arc, place[graph->size] + 1);
	for (const struct kprof_node *node = nodes + 1; node < nodes + tree->size; node++)
		if (node->outermost)
			graph->arcs[place[nodes[node->parent].function]++] = (struct kprof_arc){
				nodes[node->parent].function, node->function,
				{ node->bin.self, node->bin.total, node->total_count },
			};
	return place[graph->size];
}

/* In place, and with no hash table, whose every look-up would wait for memory. */
static void join_calls(struct kprof_callgraph *graph, uint32_t count)
{
	g_autofree struct kprof_arc **latest_into = g_new0(struct kprof_arc *, graph->size);

	for (const struct kprof_arc *call = graph->arcs; call < graph->arcs + count; call++) {
		struct kprof_arc *arc = latest_into[call->callee];

		if (!call->bin.total && !call->bin.self && !call->bin.count)
			continue;
		if (arc && arc->caller == call->caller) {
			kprof_bin_add(&arc->bin, &call->bin);
			continue;
		}
		arc = &graph->arcs[graph->arc_count++];
		*arc = *call;
		latest_into[arc->callee] = arc;
		g_ptr_array_add(vertex_of(graph, arc->caller)->callees, arc);
		g_ptr_array_add(vertex_of(graph, arc->callee)->callers, arc);
	}
}

/* Appends what @start reaches and is not yet @seen, each after all that it leads to. */
static void explore(const struct kprof_callgraph *graph, uint32_t start, bool backwards, bool *seen,
		    GArray *finished)
{
	struct step { uint32_t function, arcs_taken; } step = { start, 0 };
	g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(step));

	if (seen[start] || !graph->vertices[start].callers)
		return;
	seen[start] = true;
	g_array_append_val(stack, step);
	while (stack->len) {
		struct step *top = &g_array_index(stack, struct step, stack->len - 1);
		const struct kprof_vertex *vertex = &graph->vertices[top->function];
		const GPtrArray *arcs = backwards ? vertex->callers : vertex->callees;
		const struct kprof_arc *arc;

		if (top->arcs_taken == arcs->len) {
			g_array_append_val(finished, top->function);
			g_array_set_size(stack, stack->len - 1);
			continue;
		}
		arc = arcs->pdata[top->arcs_taken++];
		step.function = backwards ? arc->caller : arc->callee;
		if (!seen[step.function])
			g_array_append_val(stack, step);
		seen[step.function] = true;
	}
}

/* Kosaraju's algorithm. */
static void find_cycles(struct kprof_callgraph *graph)
{
	g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	g_autofree bool *seen = g_new0(bool, graph->size);
	g_autofree bool *placed = g_new0(bool, graph->size);
	uint32_t count = 0;

	for (uint32_t function = 0; function < graph->size; function++)
		explore(graph, function, false, seen, order);
	for (unsigned int i = order->len; i--; g_array_set_size(members, 0)) {
		explore(graph, g_array_index(order, uint32_t, i), true, placed, members);
		if (members->len < 2)
			continue;
		count++;
		for (unsigned int member = 0; member < members->len; member++)
			graph->vertices[g_array_index(members, uint32_t, member)].cycle = count;
	}
	g_array_set_size(graph->cycles, count + 1);
}

/* A path that has left a cycle cannot come back to it, so each entry counts in full. */
static void weigh_cycles(struct kprof_callgraph *graph)
{
	for (const struct kprof_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_count; arc++) {
		uint32_t number = graph->vertices[arc->callee].cycle;
		struct kprof_cycle *cycle = &g_array_index(graph->cycles, struct kprof_cycle, number);

		if (graph->vertices[arc->caller].cycle == number) {
			cycle->bin.self += arc->bin.self;
			cycle->inner_count += arc->bin.count;
		} else {
			kprof_bin_add(&cycle->bin, &arc->bin);
		}
	}
}

struct kprof_callgraph *kprof_callgraph_new(const struct kprof_model *model, unsigned int metric)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, metric);
	struct kprof_callgraph *graph = g_new(struct kprof_callgraph, 1);

	*graph = (struct kprof_callgraph){
		.vertices = g_new0(struct kprof_vertex, tree->function_count),
		.size = tree->function_count,
		.cycles = g_array_new(FALSE, TRUE, sizeof(struct kprof_cycle)),
	};
	join_calls(graph, list_calls(graph, tree));
	find_cycles(graph);
	weigh_cycles(graph);
	return graph;
}

void kprof_callgraph_free(struct kprof_callgraph *graph)
{
	for (uint32_t function = 0; function < graph->size; function++) {
		g_clear_pointer(&graph->vertices[function].callers, g_ptr_array_unref);
		g_clear_pointer(&graph->vertices[function].callees, g_ptr_array_unref);
	}
	g_free(graph->arcs);
	g_array_unref(graph->cycles);
	g_free(graph->vertices);
	g_free(graph);
}
