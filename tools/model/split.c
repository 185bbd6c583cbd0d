// SPDX-License-Identifier: GPL-2.0
#include "match.h"
#include "split.h"
#include "util/text.h"

/* With their empty tables, and for a part with its model. */
#define PART_BYTES	4096
#define CPU_BYTES	1024
#define PATH_BYTES	(sizeof(struct kprof_path_row) + sizeof(struct kprof_weight_row))

const char *const kprof_facet_names[] = { "image", "task", "cpu", "context", NULL };
/* In the order of the kinds of root. */
const char *const kprof_context_names[] = {
	"task", "kthread", "idle", "softirq", "hardirq", "guest", NULL
};

struct splitter {
	const struct kprof_profile *whole;
	enum kprof_facet facet;
	char *const *patterns;	/* if set, all that match go to the first part */
	GPtrArray *parts;
	GHashTable *part_of_name;
	uint64_t spent_bytes;
};

/* Parts are numbered from 1, and 0 is none. */
struct placement {
	uint32_t part;
	uint32_t next;		/* the next path of the same part */
	uint32_t copied_to;	/* the last part to get a copy, as an ancestor or for its weight */
	uint32_t copy;
	uint32_t own_copy;	/* the copy in its own part */
};

static void free_part(void *data)
{
	struct kprof_part *part = data;

	if (part->profile)
		kprof_profile_free(part->profile);
	g_free(part->name);
	g_free(part);
}

/* Each part has its own copy of the callers, so n images in one chain cost the square of n. */
static bool is_over_budget(const struct splitter *splitter)
{
	return !splitter->patterns && splitter->spent_bytes > splitter->whole->spare_bytes;
}

static uint32_t add_part(struct splitter *splitter, const char *name)
{
	struct kprof_part *part = g_new(struct kprof_part, 1);

	*part = (struct kprof_part){ g_strdup(name), kprof_profile_new_like(splitter->whole) };
	g_ptr_array_add(splitter->parts, part);
	splitter->spent_bytes += PART_BYTES;
	return splitter->parts->len;
}

static uint32_t part_named(struct splitter *splitter, const char *name)
{
	uint32_t part;
	void *known;

	if (g_hash_table_lookup_extended(splitter->part_of_name, name, NULL, &known))
		return GPOINTER_TO_UINT(known);
	if (!splitter->patterns)
		part = add_part(splitter, name);
	else if (splitter->facet == KPROF_FACET_IMAGE)
		part = kprof_match_image(splitter->patterns, name);
	else
		part = kprof_match_text(splitter->patterns, name);
	g_hash_table_insert(splitter->part_of_name, g_strdup(name), GUINT_TO_POINTER(part));
	return part;
}

static char *name_of_root(enum kprof_facet facet, const struct kprof_cpu_profile *cpu,
			  const struct kprof_path_row *root)
{
	bool is_root = root->kind >= KPROF_PATH_TASK && root->kind <= KPROF_PATH_GUEST;
	const char *context = kprof_context_names[is_root ? root->kind - KPROF_PATH_TASK : 0];

	if (facet == KPROF_FACET_IMAGE)
		return g_strdup("kernel");
	if (facet == KPROF_FACET_CPU)
		return g_strdup_printf("%u", cpu->counts.cpu);
	if (facet == KPROF_FACET_CONTEXT)
		return g_strdup(context);
	return kprof_path_has_task_name(root) ?
		kprof_text_escape(root->task_name, sizeof(root->task_name)) :
		g_strdup_printf("[%s]", context);
}

static void assign_parts(struct splitter *splitter, const struct kprof_cpu_profile *cpu,
			 struct placement *places)
{
	for (uint32_t id = 1; id < cpu->paths->len && !is_over_budget(splitter); id++) {
		const struct kprof_path_row *path = kprof_cpu_path(cpu, id);

		if (splitter->facet == KPROF_FACET_IMAGE && kprof_path_has_code(path)) {
			places[id].part = part_named(splitter,
						     kprof_profile_symbol(splitter->whole,
									  path->code.symbol)->image);
		} else if (path->parent) {
			places[id].part = places[path->parent].part;
		} else {
			g_autofree char *name = name_of_root(splitter->facet, cpu, path);

			places[id].part = part_named(splitter, name);
		}
	}
}

static struct kprof_cpu_profile *cpu_of_part(struct splitter *splitter, uint32_t number,
					     const struct kprof_cpu_profile *cpu)
{
	const struct kprof_part *part = splitter->parts->pdata[number - 1];

	return kprof_profile_cpu(part->profile, cpu->counts.cpu);
}

/* Copies the paths from @first on, and without their weight the ancestors that they need. */
static void copy_part(const struct kprof_cpu_profile *cpu, struct placement *places, uint32_t first,
		      struct kprof_cpu_profile *to)
{
	g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	uint32_t part = places[first].part;

	kprof_cpu_add_path(to, kprof_cpu_path(cpu, 0));
	for (uint32_t id = first; id; id = places[id].next) {
		for (uint32_t at = id; at && places[at].copied_to != part;
		     at = kprof_cpu_path(cpu, at)->parent)
			g_array_append_val(missing, at);
		for (unsigned int i = missing->len; i--;) {
			uint32_t at = g_array_index(missing, uint32_t, i);
			struct kprof_path_row path = *kprof_cpu_path(cpu, at);

			path.parent = places[path.parent].copy;
			places[at].copy = kprof_cpu_add_path(to, &path);
			places[at].copied_to = part;
		}
		g_array_set_size(missing, 0);
		places[id].own_copy = places[id].copy;
		*kprof_cpu_weight(to, places[id].copy) = *kprof_cpu_weight(cpu, id);
	}
}

static void split_cpu(struct splitter *splitter, const struct kprof_cpu_profile *cpu)
{
	g_autofree struct placement *places = g_new0(struct placement, cpu->paths->len + 1);
	g_autofree uint32_t *first = NULL;

	assign_parts(splitter, cpu, places);
	first = g_new0(uint32_t, splitter->parts->len + 1);
	for (uint32_t id = cpu->paths->len; id-- > 1;) {
		if (!kprof_cpu_weight(cpu, id)->weight && !kprof_cpu_weight(cpu, id)->count)
			continue;
		places[id].next = first[places[id].part];
		first[places[id].part] = id;
	}
	for (uint32_t part = 1; part <= splitter->parts->len && !is_over_budget(splitter); part++) {
		struct kprof_cpu_profile *to;

		if (!first[part])
			continue;
		to = cpu_of_part(splitter, part, cpu);
		copy_part(cpu, places, first[part], to);
		splitter->spent_bytes += CPU_BYTES + to->paths->len * PATH_BYTES;
	}

	splitter->spent_bytes += cpu->samples->len * sizeof(struct kprof_sample_row);
	for (unsigned int i = 0; i < cpu->samples->len && !is_over_budget(splitter); i++) {
		struct kprof_sample_row sample =
			g_array_index(cpu->samples, struct kprof_sample_row, i);
		const struct placement *place = &places[sample.path];

		sample.path = place->own_copy;
		if (sample.path)
			g_array_append_val(cpu_of_part(splitter, place->part, cpu)->samples, sample);
	}
}

/* NULL if it is over budget. */
static GPtrArray *split(const struct kprof_profile *profile, enum kprof_facet facet,
			char *const *patterns)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_part);
	struct splitter splitter = { profile, facet, patterns, parts, names, 0 };

	if (patterns)
		add_part(&splitter, "");
	kprof_for_each_cpu(cpu, profile) {
		split_cpu(&splitter, cpu);
		if (is_over_budget(&splitter))
			return NULL;
	}
	return g_steal_pointer(&parts);
}

GPtrArray *kprof_profile_split(const struct kprof_profile *profile, enum kprof_facet facet,
			       GError **error)
{
	GPtrArray *parts = split(profile, facet, NULL);

	if (!parts) {
		g_autofree char *spare = kprof_text_bytes(profile->spare_bytes);

		(void)kprof_fail(error, "splitting the profile by %s needs more than the %s of memory that are left for it; KPROF_MAX_MEMORY sets that limit",
				 kprof_facet_names[facet], spare);
		return NULL;
	}
	for (unsigned int i = parts->len; i--;)
		if (!((struct kprof_part *)parts->pdata[i])->profile->cpus->len)
			g_ptr_array_remove_index(parts, i);
	return parts;
}

struct kprof_profile *kprof_profile_select(const struct kprof_profile *profile,
					   enum kprof_facet facet, char *const *patterns)
{
	g_autoptr(GPtrArray) parts = split(profile, facet, patterns);

	return g_steal_pointer(&((struct kprof_part *)parts->pdata[0])->profile);
}

bool kprof_facet_check(const struct kprof_profile *profile, enum kprof_facet facet, GError **error)
{
	if (!kprof_profile_is_alloc(profile) || facet == KPROF_FACET_IMAGE || facet == KPROF_FACET_CONTEXT)
		return true;
	return kprof_fail(error, "allocations are not split by %s; narrow the capture with -p, --cgroup or -C",
			  kprof_facet_names[facet]);
}
