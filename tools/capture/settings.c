// SPDX-License-Identifier: GPL-2.0
#include <sys/sysinfo.h>
#include <unistd.h>

#include "settings.h"
#include "util/quantity.h"

#define DEFAULT_RING_BYTES	(4 << 20)
#define TIMELINE_RING_BYTES	(64 << 20)
#define DEFAULT_EXACT_HZ	10000000
#define DEFAULT_MAX_PATHS	2000000
#define MAX_INTERVAL_NS		1000000000
/* A call every 50 ns. */
#define TIMELINE_BYTES_PER_NS	0.15

struct kprof_settings *kprof_settings_new(GOptionContext *context)
{
	struct kprof_settings *settings = g_new0(struct kprof_settings, 1);
	const GOptionEntry options[] = {
		{ "hz", 0, 0, G_OPTION_ARG_FILENAME, &settings->hz_text,
		  "Samples a second (4000); above 100k, time every call exactly", "N" },
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->event_names,
		  "Sample on these events (cycles, or else the timer)", "EVENT,..." },
		{ "period", 'c', 0, G_OPTION_ARG_FILENAME, &settings->period_text,
		  "Sample once in this many events, instead of at a rate", "N" },
		{ "alloc", 0, 0, G_OPTION_ARG_NONE, &settings->alloc,
		  "Follow each allocation of kernel memory to its free", NULL },
		{ "only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->only,
		  "Exact engine: time only these functions", "GLOB,..." },
		{ "skip", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->skip,
		  "Exact engine: leave these functions in their callers' time", "GLOB,..." },
		{ "latency", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->latency,
		  "Keep how long these functions' calls take; implies --hz 10M", "GLOB,..." },
		{ "timeline", 0, 0, G_OPTION_ARG_NONE, &settings->timeline,
		  "Keep each call, for 'export --to trace'; implies --hz 10M", NULL },
		{ "buffer", 0, 0, G_OPTION_ARG_FILENAME, &settings->buffer_text,
		  "Each CPU's ring of samples (4M) or of calls (up to 64M)", "SIZE" },
		{ "max-paths", 0, 0, G_OPTION_ARG_FILENAME, &settings->max_paths_text,
		  "The most call paths that each CPU keeps (2M)", "N" },
		{ "max-live", 0, 0, G_OPTION_ARG_FILENAME, &settings->max_live_text,
		  "--alloc: live blocks to have room for (one for each KiB of memory, up to 8M)", "N" },
		G_OPTION_ENTRY_NULL
	};

	g_option_context_add_main_entries(context, options, NULL);
	kprof_scope_add_options(&settings->scope, context);
	return settings;
}

static bool resolve_globs(const char *option, char ***globs, GError **error)
{
	if (!kprof_parse_list(option, globs, KPROF_MAX_GLOBS, error))
		return false;
	for (char **glob = *globs; glob && *glob; glob++)
		if (strlen(*glob) > KPROF_MAX_GLOB_LEN)
			return kprof_fail_usage(error, "%s '%.20s...' is longer than %d bytes",
						option, *glob, KPROF_MAX_GLOB_LEN);
	return true;
}

/* A timeline's rings take at most a sixteenth of the memory. */
static uint64_t default_ring_bytes(const struct kprof_settings *settings)
{
	uint64_t share = (uint64_t)get_phys_pages() * getpagesize() / 16 / get_nprocs();

	return settings->timeline ? CLAMP(share, DEFAULT_RING_BYTES, TIMELINE_RING_BYTES) :
				    DEFAULT_RING_BYTES;
}

bool kprof_settings_resolve(struct kprof_settings *settings, GError **error)
{
	settings->hz = settings->latency || settings->timeline ? DEFAULT_EXACT_HZ : KPROF_DEFAULT_HZ;
	settings->ring_bytes = default_ring_bytes(settings);
	settings->max_paths = DEFAULT_MAX_PATHS;
	if (!kprof_parse_quantity("--hz", settings->hz_text, KPROF_QUANTITY_HZ, 1, KPROF_MAX_HZ,
				  &settings->hz, error) ||
	    !kprof_parse_quantity("-c", settings->period_text, KPROF_QUANTITY_COUNT, 1, INT32_MAX,
				  &settings->period, error) ||
	    !kprof_parse_quantity("--buffer", settings->buffer_text, KPROF_QUANTITY_BYTES,
				  KPROF_MIN_RING_BYTES, KPROF_MAX_RING_BYTES, &settings->ring_bytes,
				  error) ||
	    !kprof_parse_quantity("--max-paths", settings->max_paths_text, KPROF_QUANTITY_COUNT,
				  KPROF_MIN_PATHS, KPROF_MAX_PATHS, &settings->max_paths, error) ||
	    !kprof_parse_quantity("--max-live", settings->max_live_text, KPROF_QUANTITY_COUNT, 1,
				  KPROF_MAX_LIVE, &settings->max_live, error))
		return false;
	if (settings->alloc && (settings->hz_text || settings->period || settings->event_names ||
				settings->only || settings->skip || settings->latency ||
				settings->timeline || settings->buffer_text))
		return kprof_fail_usage(error,
					"--alloc sees every allocation, and takes only -C, -p, --cgroup, --max-live and --max-paths");
	if (settings->period && settings->hz_text && settings->hz <= KPROF_MAX_SAMPLE_HZ)
		return kprof_fail_usage(error, "--hz and -c both set how often to sample; give one");

	return resolve_globs("--only", &settings->only, error) &&
	       resolve_globs("--skip", &settings->skip, error) &&
	       resolve_globs("--latency", &settings->latency, error) &&
	       kprof_events_resolve(&settings->events, &settings->event_names, error) &&
	       kprof_scope_resolve(&settings->scope, error);
}

bool kprof_settings_given(const struct kprof_settings *settings)
{
	return settings->hz_text || settings->period_text || settings->buffer_text ||
	       settings->max_paths_text || settings->event_names || settings->only ||
	       settings->skip || settings->scope.cpus_text || settings->scope.pid_text ||
	       settings->scope.cgroup_text || settings->latency || settings->timeline ||
	       settings->alloc || settings->max_live_text;
}

/* Rows are released one drain late, so a ring holds two intervals; two more are slack. */
uint64_t kprof_settings_drain_interval_ns(const struct kprof_settings *settings)
{
	double hz = settings->period ? KPROF_MAX_SAMPLE_HZ :
		    settings->hz > KPROF_MAX_SAMPLE_HZ ? KPROF_DEFAULT_HZ : (double)settings->hz;
	/* The module rounds the size down to a power of two. */
	double bytes = (double)(1ULL << g_bit_nth_msf(settings->ring_bytes, -1));
	double fill_ns = bytes / sizeof(struct kprof_sample_row) * 1e9 / hz /
			 MAX(settings->events.count, 1);

	if (settings->timeline)
		fill_ns = MIN(fill_ns, bytes / TIMELINE_BYTES_PER_NS);
	return (uint64_t)MIN(fill_ns / 4, MAX_INTERVAL_NS);
}

void kprof_settings_free(struct kprof_settings *settings)
{
	g_free(settings->hz_text);
	g_free(settings->period_text);
	g_free(settings->buffer_text);
	g_free(settings->max_paths_text);
	g_free(settings->max_live_text);
	g_strfreev(settings->event_names);
	g_strfreev(settings->only);
	g_strfreev(settings->skip);
	g_strfreev(settings->latency);
	kprof_scope_clear(&settings->scope);
	g_free(settings);
}
