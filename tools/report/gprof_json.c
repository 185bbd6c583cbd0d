// SPDX-License-Identifier: GPL-2.0
#include "entries.h"
#include "gprof_json.h"
#include "members.h"
#include "util/json_stream.h"
#include "util/tokens.h"

struct listing {
	struct kprof_members members;
	struct kprof_entries *entries;
	GPtrArray *shown;
	GPtrArray *mentions;	/* by function: how an arc to it begins */
};

static void append_bin(const struct listing *listing, GString *text, const struct kprof_bin *bin)
{
	kprof_members_weight(&listing->members, text, "self", bin->self);
	kprof_members_weight(&listing->members, text, "total", bin->total);
	if (listing->members.metric.event == KPROF_EXACT_TIME)
		kprof_append_number(text, ", \"calls\": ", bin->count);
}

static void append_arcs(const struct listing *listing, GString *text, const GPtrArray *arcs,
			bool of_callers)
{
	g_string_append(text, of_callers ? ", \"callers\": [" : ", \"callees\": [");
	for (unsigned int i = 0; i < arcs->len; i++) {
		const struct kprof_arc *arc = arcs->pdata[i];

		g_string_append(text, i ? " }, " : " ");
		g_string_append(text, listing->mentions->pdata[of_callers ? arc->caller : arc->callee]);
		append_bin(listing, text, &arc->bin);
	}
	g_string_append(text, arcs->len ? " } ]" : " ]");
}

static void append_entry(GString *text, size_t index, void *data)
{
	const struct listing *listing = data;
	const struct kprof_entry *entry = listing->shown->pdata[index];
	const struct kprof_vertex *vertex = &listing->entries->graph->vertices[entry->function];

	kprof_append_number(text, "{ \"index\": ", entry->index);
	append_bin(listing, text, &entry->bin);
	if (listing->members.metric.event == KPROF_EXACT_TIME)
		kprof_append_number(text, ", \"inner_calls\": ", entry->inner_count);
	if (entry->cycle)
		kprof_append_number(text, ", \"cycle\": ", entry->cycle);
	kprof_members_text(&listing->members, text, ", \"name\": ", entry->name);
	if (entry->members) {
		for (unsigned int i = 0; i < entry->members->len; i++)
			kprof_append_number(text, i ? ", " : ", \"members\": [ ",
					    ((struct kprof_entry *)entry->members->pdata[i])->index);
		g_string_append(text, " ] }");
		return;
	}
	kprof_members_text(&listing->members, text, ", \"image\": ",
			   kprof_function(listing->members.functions, entry->function)->image);
	kprof_vertex_prefetch(vertex);
	append_arcs(listing, text, vertex->callers, true);
	append_arcs(listing, text, vertex->callees, false);
	g_string_append(text, " }");
}

static void free_listing(void *data)
{
	struct listing *listing = data;

	kprof_members_clear(&listing->members);
	kprof_entries_free(listing->entries);
	g_ptr_array_unref(listing->shown);
	g_ptr_array_unref(listing->mentions);
	g_free(listing);
}

static char *mention_of(const struct kprof_entry *entry)
{
	g_autofree char *name = entry ? kprof_quote(entry->name) : NULL;

	return entry ? g_strdup_printf("{ \"name\": %s, \"index\": %u", name, entry->index) :
		       g_strdup("{ \"name\": \"<spontaneous>\"");
}

void kprof_gprof_add_json(const struct kprof_report *report, struct json_object *root)
{
	struct listing *listing = g_new(struct listing, 1);
	const GPtrArray *all;

	*listing = (struct listing){
		kprof_members_of(report), kprof_entries_new(report), g_ptr_array_new(),
		g_ptr_array_new_with_free_func(g_free),
	};
	for (uint32_t id = 0; id < listing->entries->graph->size; id++)
		g_ptr_array_add(listing->mentions, mention_of(listing->entries->of_function[id]));
	all = listing->entries->list;
	for (unsigned int i = 0; i < all->len; i++)
		if (((struct kprof_entry *)all->pdata[i])->shown)
			g_ptr_array_add(listing->shown, all->pdata[i]);
	kprof_json_add_stream(root, "entries", &(struct kprof_json_stream){
		report->out, listing->shown->len, append_entry, listing, free_listing
	});
}
