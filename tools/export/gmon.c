// SPDX-License-Identifier: GPL-2.0
/*
 * GNU gmon.out files, one for each event and image.
 *
 * The addresses are made up, as real ones may be hidden or shared by modules
 * that came and went. That also lets each function span as many 16-bit bins as
 * its count needs: gprof adds them up.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/gmon_out.h>

#include "export.h"
#include "file/output.h"
#include "model/callgraph.h"
#include "stub.h"
#include "util/phrases.h"

#define FIRST_ADDRESS	0x1000
#define BYTES_PER_BIN	2
/* Of a file, in the bins and arcs that only repeat a count too large for one. */
#define MAX_SPILL_BYTES	(128 << 20)
#define ARC_BYTES	(1 + sizeof(struct gmon_cg_arc_record))

struct gmon {
	const char *image;
	uint64_t samples;
	GArray *symbols;	/* struct kprof_stub_symbol */
	GHashTable *addresses;	/* by function */
	GString *bins;
	GString *arcs;
};

struct job {
	const struct kprof_model *model;
	const struct kprof_histogram *histogram;
	const struct kprof_callgraph *graph;
};

static void put(GString *bytes, uint64_t value, size_t size)
{
	value = GUINT64_TO_LE(value);
	g_string_append_len(bytes, (const char *)&value, (gssize)size);
}

static uint64_t next_address(const struct gmon *gmon)
{
	return FIRST_ADDRESS + gmon->bins->len / sizeof(uint16_t) * BYTES_PER_BIN;
}

/* Takes @name. */
static uint64_t add_symbol(struct gmon *gmon, char *name, uint64_t samples)
{
	struct kprof_stub_symbol symbol = { .address = next_address(gmon) };

	gmon->samples += samples;
	do {
		uint64_t part = MIN(samples, UINT16_MAX);

		put(gmon->bins, part, sizeof(uint16_t));
		samples -= part;
	} while (samples);
	symbol.name = name;
	symbol.size = next_address(gmon) - symbol.address;
	g_array_append_val(gmon->symbols, symbol);
	return symbol.address;
}

/* A caller in another image gets a symbol too, or its calls would be lost. */
static uint64_t address_of(const struct job *job, struct gmon *gmon, uint32_t id)
{
	const struct kprof_function *function = kprof_function(job->model->functions, id);
	uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(gmon->addresses,
								GUINT_TO_POINTER(id)));

	if (address)
		return address;
	if (strcmp(function->image, gmon->image) != 0)
		address = add_symbol(gmon, g_strconcat(function->image, ":", function->name, NULL), 0);
	else
		address = add_symbol(gmon, g_strdup(function->name),
				     kprof_model_samples(job->model, job->histogram,
							 &job->histogram->bins[id]));
	g_hash_table_insert(gmon->addresses, GUINT_TO_POINTER(id), GSIZE_TO_POINTER(address));
	return address;
}

static void add_function(const struct job *job, struct gmon *gmon, uint32_t id)
{
	const GPtrArray *callers = job->graph->vertices[id].callers;
	uint64_t address = address_of(job, gmon, id);

	for (unsigned int i = 0; i < callers->len; i++) {
		const struct kprof_arc *arc = callers->pdata[i];

		for (uint64_t left = arc->bin.count; left; left -= MIN(left, UINT32_MAX)) {
			put(gmon->arcs, GMON_TAG_CG_ARC, 1);
			put(gmon->arcs, address_of(job, gmon, arc->caller), sizeof(uint64_t));
			put(gmon->arcs, address, sizeof(uint64_t));
			put(gmon->arcs, MIN(left, UINT32_MAX), sizeof(uint32_t));
		}
	}
}

static void clear_symbol(void *symbol)
{
	g_free(((struct kprof_stub_symbol *)symbol)->name);
}

static struct gmon *gmon_of(GTree *files, const char *image)
{
	struct gmon *gmon = g_tree_lookup(files, image);

	if (gmon)
		return gmon;
	gmon = g_new(struct gmon, 1);
	*gmon = (struct gmon){
		image, 0, g_array_new(FALSE, FALSE, sizeof(struct kprof_stub_symbol)),
		g_hash_table_new(NULL, NULL), g_string_new(NULL), g_string_new(NULL),
	};
	g_array_set_clear_func(gmon->symbols, clear_symbol);
	g_tree_insert(files, (char *)image, gmon);
	return gmon;
}

static void free_gmon(void *data)
{
	struct gmon *gmon = data;

	g_array_unref(gmon->symbols);
	g_hash_table_unref(gmon->addresses);
	g_string_free(gmon->bins, TRUE);
	g_string_free(gmon->arcs, TRUE);
	g_free(gmon);
}

static bool write_pair(struct gmon *gmon, const char *stem, GError **error)
{
	static const struct {
		char name[15], abbreviation;
	} dimension = { "samples", 's' };
	g_autoptr(GString) bytes = g_string_new(GMON_MAGIC);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	/* gprof gives the highest symbol no samples. */
	add_symbol(gmon, g_strdup("[end]"), 0);
	put(bytes, GMON_VERSION, sizeof(uint32_t));
	while (bytes->len < sizeof(struct gmon_hdr))
		put(bytes, 0, 1);
	put(bytes, GMON_TAG_TIME_HIST, 1);
	put(bytes, FIRST_ADDRESS, sizeof(uint64_t));
	put(bytes, next_address(gmon), sizeof(uint64_t));
	put(bytes, gmon->bins->len / sizeof(uint16_t), sizeof(uint32_t));
	/* At a rate of 1, gprof prints the counts themselves. */
	put(bytes, 1, sizeof(uint32_t));
	g_string_append_len(bytes, (const char *)&dimension, sizeof(dimension));
	g_string_append_len(bytes, gmon->bins->str, (gssize)gmon->bins->len);
	g_string_append_len(bytes, gmon->arcs->str, (gssize)gmon->arcs->len);

	return kprof_output_write(PHRASE(g_strconcat(stem, ".gmon", NULL)), bytes, error) &&
	       kprof_stub_write(PHRASE(g_strconcat(stem, ".elf", NULL)), gmon->symbols, error);
}

/* One component of a path, which neither climbs nor hides, and differs for each name. */
static char *file_name_of(const char *name)
{
	g_autofree char *escaped = g_uri_escape_string(name, ":=,", FALSE);

	if (!*escaped)
		return g_strdup("%");
	return *escaped == '.' ? g_strconcat("%2E", escaped + 1, NULL) : g_steal_pointer(&escaped);
}

static bool make_directory(const char *path, GError **error)
{
	return !g_mkdir_with_parents(path, 0777) ||
	       kprof_fail(error, "cannot make the directory '%s': %s", path, g_strerror(errno));
}

static int compare_text(const void *a, const void *b, void *)
{
	return strcmp(a, b);
}

static bool check_size(const struct job *job, GError **error)
{
	double bytes = 0;

	for (uint32_t id = 0; id < job->graph->size; id++)
		bytes += (double)kprof_model_samples(job->model, job->histogram, &job->histogram->bins[id]) /
			 UINT16_MAX * sizeof(uint16_t);
	for (uint32_t i = 0; i < job->graph->arc_count; i++)
		bytes += (double)job->graph->arcs[i].bin.count / UINT32_MAX * ARC_BYTES;
	return bytes <= MAX_SPILL_BYTES ||
	       kprof_fail(error, "%s has too many samples or calls for gmon's narrow fields; export a part, with --cpu or --task",
			  job->histogram->metric.name);
}

static bool write_metric(const struct kprof_model *model, unsigned int metric, const char *top,
			 GString *map, GError **error)
{
	struct kprof_callgraph *graph kprof_auto(kprof_callgraph) = kprof_callgraph_new(model, metric);
	g_autoptr(GTree) files = g_tree_new_full(compare_text, NULL, NULL, free_gmon);
	struct job job = { model, &model->histograms[metric], graph };
	g_autofree char *event = file_name_of(job.histogram->metric.name);
	g_autofree char *directory = g_build_filename(top, event, NULL);

	if (!check_size(&job, error))
		return false;
	for (uint32_t id = 0; id < graph->size; id++)
		if (graph->vertices[id].callers)
			add_function(&job, gmon_of(files, kprof_function(model->functions, id)->image), id);
	if (!make_directory(directory, error))
		return false;
	for (GTreeNode *node = g_tree_node_first(files); node; node = g_tree_node_next(node)) {
		struct gmon *gmon = g_tree_node_value(node);
		g_autofree char *name = file_name_of(gmon->image);
		g_autofree char *stem = g_build_filename(directory, name, NULL);

		if (!write_pair(gmon, stem, error))
			return false;
		g_string_append_printf(map, "%s/%s.gmon %" PRIu64 "\n", event, name, gmon->samples);
	}
	return true;
}

static bool write_gmon(const struct kprof_model *model, const char *directory, GError **error)
{
	g_autofree char *map_path = g_build_filename(directory, "map", NULL);
	g_autoptr(GString) map = g_string_new(NULL);

	if (!strcmp(directory, "-"))
		return kprof_fail_usage(error, "gmon is a set of files, so -o must name a directory");
	for (unsigned int i = 0; i < model->metric_count; i++)
		if (!write_metric(model, i, directory, map, error))
			return false;
	return kprof_output_write(map_path, map, error);
}

const struct kprof_exporter kprof_gmon_exporter = { .name = "gmon", .write = write_gmon };
