// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <math.h>

#include "fields.h"
#include "intern.h"
#include "merge.h"

struct addend {
	const struct kprof_profile *profile;
	uint32_t *symbols;			/* in the sum, by its own */
	unsigned int events[KPROF_MAX_EVENTS];	/* likewise */
	double cycle_ratio;			/* the sum's cycles for one of its own */
};

static void adopt_description(struct kprof_profile *sum, const struct kprof_profile *first)
{
	kprof_profile_copy_capture(sum, first);
	sum->capture.duration_ns = 0;
	sum->capture.timeline = false;
}

static bool match_events(const struct kprof_profile *sum, struct addend *addend)
{
	unsigned int count = sum->capture.event_count, taken = 0;

	if (addend->profile->capture.event_count != count)
		return false;
	for (unsigned int i = 0; i < count; i++) {
		unsigned int event = 0;

		while (event < count && (taken >> event & 1 ||
					 strcmp(sum->event_names[event], addend->profile->event_names[i]) != 0))
			event++;
		if (event == count)
			return false;
		taken |= 1U << event;
		addend->events[i] = event;
	}
	return true;
}

static bool check_fit(const struct kprof_profile *sum, struct addend *addend, GError **error)
{
	const struct kprof_description *capture = &addend->profile->capture;

	if (capture->engine != sum->capture.engine)
		return kprof_fail(error, "they are from different engines");
	if (!match_events(sum, addend))
		return kprof_fail(error, "they sample different events");
	if (capture->narrowed != sum->capture.narrowed)
		return kprof_fail(error, "only one was narrowed with --only");
	return true;
}

static const char *add_to_list(struct kprof_profile *sum, const char *list, const char *item)
{
	g_auto(GStrv) items = g_strsplit(list, ",", -1);
	g_autofree char *longer = g_strconcat(list, *list ? "," : "", item, NULL);

	if (!*item || g_strv_contains((const char **)items, item))
		return list;
	return kprof_profile_keep(sum, longer);
}

static void add_description(struct kprof_profile *sum, const struct kprof_profile *profile)
{
	GHashTableIter iterator;
	const char *image, *digits;

	sum->capture.duration_ns += profile->capture.duration_ns;
	sum->capture.scoped |= profile->capture.scoped;
	sum->unfinished |= profile->unfinished;
	sum->host = add_to_list(sum, sum->host, profile->host);
	sum->kernel_release = add_to_list(sum, sum->kernel_release, profile->kernel_release);

	g_hash_table_iter_init(&iterator, profile->build_ids);
	while (g_hash_table_iter_next(&iterator, (void **)&image, (void **)&digits)) {
		const char *known = g_hash_table_lookup(sum->build_ids, image);

		if (known && strcmp(known, digits) != 0)
			digits = KPROF_MIXED_BUILDS;
		kprof_profile_set_build_id(sum, image, digits);
	}
}

static char *name_of(const struct kprof_symbol *symbol)
{
	return g_strconcat(symbol->image, " ", symbol->name, NULL);
}

static void note_name(GHashTable *names, const struct kprof_symbol *symbol, uint32_t id)
{
	char *name = name_of(symbol);

	g_hash_table_insert(names, name, GUINT_TO_POINTER(g_hash_table_contains(names, name) ? 0 : id));
}

/* Within one build, size and place in the page tell namesakes apart. Across builds, nothing does. */
static uint32_t add_symbol(struct kprof_merger *merger, struct kprof_symbol symbol,
			   GHashTable *own_names)
{
	g_autofree char *name = name_of(&symbol);
	char *identity = g_strdup_printf("%s %x %" PRIx64, name, symbol.size,
					 symbol.address & KPROF_PAGE_OFFSET);
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(merger->symbols, identity));
	struct kprof_profile *sum = merger->sum;

	if (!id && g_hash_table_lookup(own_names, name) &&
	    !g_strcmp0(g_hash_table_lookup(sum->build_ids, symbol.image), KPROF_MIXED_BUILDS))
		id = GPOINTER_TO_UINT(g_hash_table_lookup(merger->names, name));
	if (!id) {
		id = kprof_profile_copy_symbol(sum, symbol);
		note_name(merger->names, &symbol, id);
	}
	g_hash_table_insert(merger->symbols, identity, GUINT_TO_POINTER(id));
	return id;
}

static uint32_t *add_symbols(struct kprof_merger *merger, const struct kprof_profile *profile)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	uint32_t *symbols = g_new0(uint32_t, profile->symbols->len);

	for (uint32_t id = 1; id < profile->symbols->len; id++)
		note_name(names, kprof_profile_symbol(profile, id), id);
	for (uint32_t id = 1; id < profile->symbols->len; id++)
		symbols[id] = add_symbol(merger, *kprof_profile_symbol(profile, id), names);
	return symbols;
}

static int64_t convert(const struct addend *addend, int64_t cycles)
{
	return llround((double)cycles * addend->cycle_ratio);
}

static void add_counts(struct kprof_cpu_row *sum, const struct addend *addend,
		       const struct kprof_cpu_row *own)
{
	double before = (double)sum->calls.entries, added = (double)own->calls.entries;
	double cost = (double)convert(addend, (int64_t)own->calls.cost_cycles);
	struct kprof_cpu_row row = *own;

	for (unsigned int i = 0; i < addend->profile->capture.event_count; i++)
		row.events[addend->events[i]] = own->events[i];
	row.calls.kernel_cycles = convert(addend, own->calls.kernel_cycles);
	row.calls.slow_cycles = convert(addend, (int64_t)own->calls.slow_cycles);
	row.calls.spread_cycles = convert(addend, (int64_t)own->calls.spread_cycles);
	/* Timelines of different runs have no common clock. */
	if (addend->profile->capture.timeline)
		row.calls.off_timeline = row.calls.returns;
	if (before > 0)
		cost = (cost * added + (double)sum->calls.cost_cycles * before) / (added + before);
	kprof_counts_add(sum, &row);
	sum->calls.cost_cycles = llround(cost);
}

static void add_weight(struct kprof_weight_row *sum, const struct addend *addend,
		       const struct kprof_path_row *path, const struct kprof_weight_row *row)
{
	uint64_t weight = path->kind == KPROF_PATH_SAMPLE ? row->weight : convert(addend, row->weight);

	sum->count += row->count;
	if (path->kind == KPROF_PATH_LATENCY)
		sum->weight = MAX(sum->weight, row->weight);
	else
		sum->weight = (int64_t)(sum->weight + weight);
}

static void add_cpu(struct kprof_merger *merger, const struct addend *addend,
		    const struct kprof_cpu_profile *cpu)
{
	struct kprof_cpu_profile *sum = kprof_profile_cpu(merger->sum, cpu->counts.cpu);
	g_autofree uint32_t *paths = g_new0(uint32_t, cpu->paths->len + 1);
	GHashTable *index = g_hash_table_lookup(merger->indexes, sum);

	if (!index) {
		index = kprof_path_index_new();
		g_hash_table_insert(merger->indexes, sum, index);
		kprof_cpu_add_path(sum, &(struct kprof_path_row){});
	}
	for (uint32_t id = 1; id < cpu->paths->len; id++) {
		struct kprof_path_row path = *kprof_cpu_path(cpu, id);

		path.parent = paths[path.parent];
		if (path.kind == KPROF_PATH_SAMPLE && !kprof_profile_is_alloc(addend->profile))
			path.event = addend->events[path.event];
		if (kprof_path_has_code(&path)) {
			path.code.symbol = addend->symbols[path.code.symbol];
			path.site.symbol = addend->symbols[path.site.symbol];
		}
		paths[id] = kprof_path_intern(index, sum, &path);
		add_weight(kprof_cpu_weight(sum, paths[id]), addend, &path, kprof_cpu_weight(cpu, id));
	}
	for (unsigned int i = 0; i < cpu->samples->len; i++) {
		struct kprof_sample_row sample =
			g_array_index(cpu->samples, struct kprof_sample_row, i);

		sample.path = paths[sample.path];
		g_array_append_val(sum->samples, sample);
	}
	add_counts(&sum->counts, addend, &cpu->counts);
	sum->counts.paths = sum->paths->len;
}

bool kprof_merger_add(struct kprof_merger *merger, const struct kprof_profile *profile,
		      GError **error)
{
	struct addend addend = { .profile = profile, .cycle_ratio = 1 };
	struct kprof_profile *sum = merger->sum;

	if (!merger->count)
		adopt_description(sum, profile);
	if (!check_fit(sum, &addend, error))
		return false;
	sum->capture.merged |= merger->count++ > 0;
	if (kprof_profile_is_exact(profile))
		addend.cycle_ratio = (double)sum->capture.clock_khz / profile->capture.clock_khz;
	add_description(sum, profile);
	addend.symbols = add_symbols(merger, profile);
	kprof_for_each_cpu(cpu, profile)
		add_cpu(merger, &addend, cpu);
	g_free(addend.symbols);
	return true;
}

struct kprof_merger *kprof_merger_new(void)
{
	struct kprof_merger *merger = g_new0(struct kprof_merger, 1);

	merger->sum = kprof_profile_new();
	merger->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	merger->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	merger->indexes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	return merger;
}

void kprof_merger_free(struct kprof_merger *merger)
{
	g_hash_table_unref(merger->indexes);
	g_hash_table_unref(merger->names);
	g_hash_table_unref(merger->symbols);
	kprof_profile_free(merger->sum);
	g_free(merger);
}
