// SPDX-License-Identifier: GPL-2.0
#include <perfmon/pfmlib_perf_event.h>

#include "counter.h"
#include "events.h"
#include "util/nearest.h"
#include "util/quantity.h"

#define HARDWARE(config)	"hardware", PERF_TYPE_HARDWARE, PERF_COUNT_HW_##config
#define SOFTWARE(config)	"software", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##config

static const struct generic_event {
	const char *names[3];
	const char *group;
	uint32_t type;
	uint64_t config;
	const char *summary;
} generic_events[] = {
	{ { "timer", "cpu-clock", "task-clock" }, "timer", KPROF_EVENT_TIMER, 0,
	  "Nanoseconds, from a jittered timer" },
	{ { "cycles", "cpu-cycles" }, HARDWARE(CPU_CYCLES), "CPU cycles" },
	{ { "instructions" }, HARDWARE(INSTRUCTIONS), "Retired instructions" },
	{ { "cache-references" }, HARDWARE(CACHE_REFERENCES), "Cache accesses" },
	{ { "cache-misses" }, HARDWARE(CACHE_MISSES), "Cache misses" },
	{ { "branches", "branch-instructions" }, HARDWARE(BRANCH_INSTRUCTIONS), "Retired branches" },
	{ { "branch-misses" }, HARDWARE(BRANCH_MISSES), "Mispredicted branches" },
	{ { "bus-cycles" }, HARDWARE(BUS_CYCLES), "Bus cycles" },
	{ { "stalled-cycles-frontend", "idle-cycles-frontend" }, HARDWARE(STALLED_CYCLES_FRONTEND),
	  "Cycles with nothing to issue" },
	{ { "stalled-cycles-backend", "idle-cycles-backend" }, HARDWARE(STALLED_CYCLES_BACKEND),
	  "Cycles with nothing to retire" },
	{ { "ref-cycles" }, HARDWARE(REF_CPU_CYCLES), "Cycles at the nominal frequency" },
	{ { "page-faults", "faults" }, SOFTWARE(PAGE_FAULTS), "Page faults" },
	{ { "minor-faults" }, SOFTWARE(PAGE_FAULTS_MIN), "Page faults without I/O" },
	{ { "major-faults" }, SOFTWARE(PAGE_FAULTS_MAJ), "Page faults with I/O" },
	{ { "context-switches", "cs" }, SOFTWARE(CONTEXT_SWITCHES), "Context switches" },
	{ { "cpu-migrations", "migrations" }, SOFTWARE(CPU_MIGRATIONS), "Moves to another CPU" },
	{ { "cgroup-switches" }, SOFTWARE(CGROUP_SWITCHES), "Switches to another cgroup's task" },
	{ { "alignment-faults" }, SOFTWARE(ALIGNMENT_FAULTS), "Unaligned accesses fixed up" },
	{ { "emulation-faults" }, SOFTWARE(EMULATION_FAULTS), "Instructions emulated" },
};

/* In the order of the kernel's enums. */
static const char *const caches[] = {
	"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node",
};

static const char *const cache_outcomes[][2] = {
	{ "loads", "load-misses" }, { "stores", "store-misses" }, { "prefetches", "prefetch-misses" },
};

static void add_known(GArray *known, const char *name, const struct generic_event *generic)
{
	struct kprof_known_event entry = {
		.event = { .type = generic->type, .config = generic->config },
		.group = generic->group,
		.summary = generic->summary,
	};

	g_strlcpy(entry.event.name, name, sizeof(entry.event.name));
	g_array_append_val(known, entry);
}

static GArray *list_generic(bool with_aliases)
{
	GArray *known = g_array_new(FALSE, FALSE, sizeof(struct kprof_known_event));

	for (size_t i = 0; i < G_N_ELEMENTS(generic_events); i++)
		for (size_t n = 0; n < (with_aliases ? 3 : 1) && generic_events[i].names[n]; n++)
			add_known(known, generic_events[i].names[n], &generic_events[i]);

	for (size_t cache = 0; cache < G_N_ELEMENTS(caches); cache++) {
		for (size_t i = 0; i < 2 * G_N_ELEMENTS(cache_outcomes); i++) {
			g_autofree char *name = g_strdup_printf("%s-%s", caches[cache],
								cache_outcomes[i / 2][i % 2]);
			struct generic_event generic = {
				.group = "cache",
				.type = PERF_TYPE_HW_CACHE,
				.config = cache | (i / 2) << 8 | (i % 2) << 16,
				.summary = "",
			};

			add_known(known, name, &generic);
		}
	}
	return known;
}

static int encode_with_libpfm(const char *name, struct kprof_event *event)
{
	struct perf_event_attr attr = {};
	pfm_perf_encode_arg_t encoding = { .attr = &attr, .size = sizeof(encoding) };
	int err = pfm_initialize();

	if (!err)
		err = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
						&encoding);
	*event = (struct kprof_event){
		.type = attr.type,
		.config = attr.config,
		.config1 = attr.config1,
		.config2 = attr.config2,
	};
	return err;
}

static void add_model_event(GArray *known, const char *name, const char *group, const char *summary)
{
	struct kprof_known_event entry = { .group = group, .summary = summary };

	if (encode_with_libpfm(name, &entry.event))
		return;
	g_strlcpy(entry.event.name, name, sizeof(entry.event.name));
	g_array_append_val(known, entry);
}

static void list_model(GArray *known, const pfm_pmu_info_t *pmu)
{
	for (int index = pmu->first_event; index != -1; index = pfm_get_event_next(index)) {
		pfm_event_info_t info = { .size = sizeof(info) };

		if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &info))
			continue;
		add_model_event(known, info.name, pmu->name, info.desc);
		for (int i = 0; i < info.nattrs; i++) {
			pfm_event_attr_info_t mask = { .size = sizeof(mask) };
			g_autofree char *name = NULL;

			if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) ||
			    mask.type != PFM_ATTR_UMASK)
				continue;
			name = g_strdup_printf("%s:%s", info.name, mask.name);
			add_model_event(known, name, pmu->name, mask.desc);
		}
	}
}

GArray *kprof_events_known(void)
{
	GArray *known = list_generic(false);

	for (pfm_pmu_t id = PFM_PMU_NONE; !pfm_initialize() && id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (!pfm_get_pmu_info(id, &pmu) && pmu.is_present && pmu.type == PFM_PMU_TYPE_CORE)
			list_model(known, &pmu);
	}
	return known;
}

void kprof_events_suggest(const char *name, bool usable, GError *error)
{
	g_autoptr(GArray) known = kprof_events_known();
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *nearest = NULL, *cause = error->message;

	for (unsigned int i = 0; i < known->len; i++) {
		struct kprof_event *event = &g_array_index(known, struct kprof_known_event, i).event;

		if (strcmp(event->name, name) != 0 && (!usable || !kprof_counter_probe(event)))
			g_ptr_array_add(names, event->name);
	}
	nearest = kprof_nearest(name, names, 3);
	error->message = g_strdup_printf("%s; the nearest %s %s (see 'kprofctl list')", cause,
					 usable ? "that it has are" : "names are", nearest);
}

static bool resolve(const char *name, const GArray *generic, struct kprof_event *event,
		    GError **error)
{
	guint64 code;
	int err;

	for (unsigned int i = 0; i < generic->len; i++) {
		*event = g_array_index(generic, struct kprof_known_event, i).event;
		if (!g_ascii_strcasecmp(event->name, name))
			return true;
	}
	if (name[0] == 'r' &&
	    g_ascii_string_to_unsigned(name + (g_str_has_prefix(name, "r0x") ? 3 : 1), 16, 0,
				       G_MAXUINT64, &code, NULL)) {
		*event = (struct kprof_event){ .type = PERF_TYPE_RAW, .config = code };
		return true;
	}

	err = encode_with_libpfm(name, event);
	if (!err)
		return true;
	(void)kprof_fail_usage(error, "-e '%s': %s", name,
			       err == PFM_ERR_NOTFOUND ? "unknown event" : pfm_strerror(err));
	kprof_events_suggest(name, false, *error);
	return false;
}

bool kprof_events_resolve(struct kprof_events *events, char ***names, GError **error)
{
	g_autoptr(GArray) generic = NULL;

	if (!*names)
		return true;
	if (!kprof_parse_list("-e", names, KPROF_MAX_EVENTS, error))
		return false;
	generic = list_generic(true);
	for (char **name = *names; *name; name++) {
		struct kprof_event *event = &events->list[events->count];

		/* perf's modifier for kernel mode, which is what every report shows. */
		if (g_str_has_suffix(*name, ":k"))
			(*name)[strlen(*name) - strlen(":k")] = '\0';
		if (g_str_has_suffix(*name, ":u"))
			return kprof_fail_usage(error, "-e '%s': kprof profiles the kernel; drop ':u'",
						*name);
		if (!resolve(*name, generic, event, error))
			return false;
		if (g_strlcpy(event->name, *name, sizeof(event->name)) >= sizeof(event->name))
			return kprof_fail_usage(error, "-e '%s' is longer than %zu bytes", *name,
						sizeof(event->name) - 1);
		for (unsigned int i = 0; i < events->count; i++)
			if (!strcmp(events->list[i].name, *name))
				return kprof_fail_usage(error, "-e '%s' is given twice", *name);
		events->count++;
	}
	return true;
}
