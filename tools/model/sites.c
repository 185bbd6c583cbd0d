// SPDX-License-Identifier: GPL-2.0
#include "sites.h"

/* The engine keeps fewer frames than this, with its markers. */
#define MAX_DEPTH 512

struct builder {
	const struct kprof_model *model;
	struct kprof_sites *sites;
	GHashTable *frame_of_text;	/* counting from 1 */
	GHashTable *known_sites;
	struct kprof_site *wanted;
	uint64_t max_depth;
};

static guint hash_site(const void *key)
{
	const struct kprof_site *site = key;
	guint hash = 0;

	for (unsigned int i = 0; i < site->depth; i++)
		hash = (hash ^ site->stack[i]) * 0x9e3779b1 + (hash >> 15);
	return hash;
}

static gboolean same_stack(const void *left, const void *right)
{
	const struct kprof_site *a = left, *b = right;

	return a->depth == b->depth && !memcmp(a->stack, b->stack, a->depth * sizeof(a->stack[0]));
}

static char *text_of(const struct kprof_profile *profile, const struct kprof_path_row *path,
		     const struct kprof_function *function)
{
	g_autofree char *place = NULL;

	if (!kprof_path_has_code(path) || !path->code.symbol)
		return g_strdup(function->name);
	place = kprof_location_text(profile, path->code);
	return strcmp(function->image, "kernel") ? g_strdup_printf("%s [%s]", place, function->image) :
						   g_steal_pointer(&place);
}

/* By text, so that a module that was loaded many times has one set of sites. */
static uint32_t intern_frame(struct builder *builder, const struct kprof_path_row *path)
{
	const struct kprof_functions *functions = builder->model->functions;
	struct kprof_site_frame frame = { .function = kprof_function_of(functions, path) };
	GArray *frames = builder->sites->frames;
	uint32_t known;

	frame.text = text_of(builder->model->profile, path, kprof_function(functions, frame.function));
	known = GPOINTER_TO_UINT(g_hash_table_lookup(builder->frame_of_text, frame.text));
	if (known) {
		g_free(frame.text);
		return known;
	}
	g_array_append_val(frames, frame);
	g_hash_table_insert(builder->frame_of_text, frame.text, GUINT_TO_POINTER(frames->len));
	return frames->len;
}

static struct kprof_site *site_of(struct builder *builder, const struct kprof_cpu_profile *cpu,
				  uint32_t leaf, uint32_t *frame_of_path)
{
	struct kprof_site *wanted = builder->wanted, *site;

	wanted->depth = 0;
	for (uint32_t id = leaf; id && wanted->depth < builder->max_depth;
	     id = kprof_cpu_path(cpu, id)->parent) {
		if (kprof_path_has_task_name(kprof_cpu_path(cpu, id)))
			continue;
		if (!frame_of_path[id])
			frame_of_path[id] = intern_frame(builder, kprof_cpu_path(cpu, id));
		wanted->stack[wanted->depth++] = frame_of_path[id] - 1;
	}
	site = g_hash_table_lookup(builder->known_sites, wanted);
	if (!site) {
		site = g_memdup2(wanted, sizeof(*site) + wanted->depth * sizeof(site->stack[0]));
		g_hash_table_add(builder->known_sites, site);
		g_ptr_array_add(builder->sites->list, site);
	}
	return site;
}

static void add_figure(struct kprof_site *site, enum kprof_figure figure,
		       const struct kprof_weight_row *row)
{
	struct kprof_amount *const amounts[] = {
		[KPROF_FIGURE_TOTAL] = &site->total,
		[KPROF_FIGURE_AT_END] = &site->at_end,
		[KPROF_FIGURE_AT_PEAK] = &site->at_peak,
		[KPROF_FIGURE_MAX] = &site->most,
	};

	switch (figure) {
	case KPROF_FIGURE_GRANTED:
		site->granted_bytes += row->weight;
		break;
	case KPROF_FIGURE_LIFETIME:
		site->lifetimes_ns += (double)row->weight +
				      (double)row->count * (1 << KPROF_LIFETIME_SHIFT);
		break;
	case KPROF_FIGURE_FATES:
		site->ages_ns += (double)row->weight * KPROF_AGE_UNIT_NS;
		site->deaths += row->count;
		break;
	case KPROF_FIGURE_SOURCES:
		site->vmalloc_blocks += row->weight;
		site->page_blocks += row->count;
		break;
	default:
		site->most_is_sum |= figure == KPROF_FIGURE_MAX && site->most.bytes;
		amounts[figure]->bytes += row->weight;
		amounts[figure]->blocks += row->count;
	}
}

static void add_cpu(struct builder *builder, const struct kprof_cpu_profile *cpu)
{
	g_autofree uint32_t *frame_of_path = g_new0(uint32_t, cpu->paths->len + 1);
	const struct kprof_path_row *previous = NULL;
	struct kprof_site *site = NULL;

	for (uint32_t id = 1; id < cpu->paths->len; id++) {
		const struct kprof_weight_row *row = kprof_cpu_weight(cpu, id);
		const struct kprof_path_row *path = kprof_cpu_path(cpu, id);

		if (path->kind != KPROF_PATH_SAMPLE || (!row->weight && !row->count))
			continue;
		/* A site's figures usually follow each other. */
		if (!previous || path->parent != previous->parent ||
		    memcmp(&path->code, &previous->code, sizeof(path->code)) != 0)
			site = site_of(builder, cpu, id, frame_of_path);
		previous = path;
		add_figure(site, path->event, row);
		add_figure(builder->sites->all, path->event, row);
	}
}

static void clear_frame(void *frame)
{
	g_free(((struct kprof_site_frame *)frame)->text);
}

struct kprof_sites *kprof_sites_new(const struct kprof_model *model, uint64_t max_depth)
{
	g_autofree struct kprof_site *wanted = g_malloc0(sizeof(*wanted) + MAX_DEPTH * sizeof(uint32_t));
	g_autoptr(GHashTable) frames = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) known = g_hash_table_new(hash_site, same_stack);
	struct kprof_sites *sites = g_new(struct kprof_sites, 1);
	struct builder builder = { model, sites, frames, known, wanted, MIN(max_depth, MAX_DEPTH) };

	static_assert(__KPROF_FIGURE_COUNT == KPROF_MAX_EVENTS);
	wanted->most_is_sum = model->profile->capture.merged;
	sites->frames = g_array_new(FALSE, FALSE, sizeof(struct kprof_site_frame));
	g_array_set_clear_func(sites->frames, clear_frame);
	sites->list = g_ptr_array_new_with_free_func(g_free);
	sites->all = g_new0(struct kprof_site, 1);
	kprof_for_each_cpu(cpu, model->profile)
		add_cpu(&builder, cpu);
	return sites;
}

void kprof_sites_free(struct kprof_sites *sites)
{
	g_array_unref(sites->frames);
	g_ptr_array_unref(sites->list);
	g_free(sites->all);
	g_free(sites);
}

bool kprof_sites_check(const struct kprof_profile *profile, GError **error)
{
	return kprof_profile_is_alloc(profile) ||
	       kprof_fail(error, "the profile has no allocations; capture them with 'kprofctl start --alloc'");
}
