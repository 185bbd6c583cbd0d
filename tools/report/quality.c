// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "quality.h"
#include "util/phrases.h"

#define FEW_SAMPLES 100

double kprof_quality_overhead_ns(const struct kprof_profile *profile)
{
	double cycles = 0;

	kprof_for_each_cpu(cpu, profile) {
		const struct kprof_call_counts *calls = &cpu->counts.calls;

		cycles += (double)calls->entries * (double)calls->cost_cycles +
			  (double)calls->slow_cycles;
	}
	return kprof_profile_cycles_ns(profile, cycles);
}

/* 0 until there is kernel time to compare with. */
double kprof_quality_slowdown(const struct kprof_profile *profile)
{
	double cycles = (double)kprof_profile_counts(profile).calls.kernel_cycles;

	return cycles > 0 ?
		1 + kprof_quality_overhead_ns(profile) / kprof_profile_cycles_ns(profile, cycles) : 0;
}

double kprof_quality_achieved_hz(const struct kprof_cpu_row *counts, unsigned int event)
{
	return counts->active_ns ?
		(double)counts->events[event].produced * 1e9 / (double)counts->active_ns : 0;
}

char *kprof_quality_engine(const struct kprof_profile *profile)
{
	const struct kprof_description *capture = &profile->capture;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	bool exact = kprof_profile_is_exact(profile);
	GString *text = g_string_new(NULL);

	if (kprof_profile_is_alloc(profile))
		g_string_assign(text, "allocation engine");
	if (exact)
		g_string_printf(text, "exact engine at %s%s", RATE(capture->hz),
				capture->timeline ? " with a timeline" : "");
	for (unsigned int i = 0; i < capture->event_count; i++)
		g_string_append_printf(text, "%s%s",
				       i ? "," : exact ? ", sampling " : "sampler on ",
				       profile->event_names[i]);
	if (capture->period)
		g_string_append_printf(text, " every %s", COUNT(capture->period));
	else if (capture->event_count)
		g_string_append_printf(text, " at %s", RATE(exact ? KPROF_DEFAULT_HZ : capture->hz));
	return g_string_free(text, FALSE);
}

static void describe_calls(GString *line, const struct kprof_profile *profile,
			   const struct kprof_call_counts *calls)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	double slowdown = kprof_quality_slowdown(profile);

	g_string_append_printf(line, "; %s calls, %s missed; overhead of %s a call (spread %s) subtracted",
			       COUNT(calls->entries), COUNT(calls->missed),
			       TIME(kprof_profile_cycles_ns(profile, (double)calls->cost_cycles)),
			       TIME(kprof_profile_cycles_ns(profile, (double)calls->spread_cycles)));
	if (slowdown > 0)
		g_string_append_printf(line, "; %s ran %.1fx slower",
				       profile->capture.narrowed ? "the timed code" : "kernel code",
				       slowdown);
}

static void describe_allocations(GString *line, const struct kprof_alloc_counts *allocs)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	uint64_t gone = MIN(allocs->frees + allocs->untracked, allocs->allocations);

	g_string_append_printf(line, "; %s allocations = %s freed + %s live + %s untracked",
			       COUNT(allocs->allocations), COUNT(allocs->frees),
			       COUNT(allocs->allocations - gone), COUNT(allocs->untracked));
}

char *kprof_quality_line(const struct kprof_profile *profile)
{
	struct kprof_cpu_row counts = kprof_profile_counts(profile);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	GString *line = g_string_new(PHRASE(kprof_quality_engine(profile)));

	g_string_append_printf(line, ", %s on %u CPU%s", TIME((double)profile->capture.duration_ns),
			       profile->cpus->len, profile->cpus->len == 1 ? "" : "s");
	if (kprof_profile_is_exact(profile))
		describe_calls(line, profile, &counts.calls);
	if (kprof_profile_is_alloc(profile))
		describe_allocations(line, &counts.allocs);

	for (unsigned int i = 0; i < profile->capture.event_count; i++) {
		const struct kprof_event_counts *event = &counts.events[i];

		g_string_append_printf(line, "; %s %s samples (%s achieved) = %s kept + %s lost",
				       COUNT(event->produced), profile->event_names[i],
				       RATE(kprof_quality_achieved_hz(&counts, i)),
				       COUNT(event->produced - event->lost - event->in_hook),
				       COUNT(event->lost));
		if (kprof_profile_is_exact(profile))
			g_string_append_printf(line, " + %s in the hook", COUNT(event->in_hook));
	}
	return g_string_free(line, FALSE);
}

#define add_note(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

/* With @event -1, the CPUs that could not be armed at all. */
static void note_unarmed(GPtrArray *notes, const struct kprof_profile *profile, int event)
{
	g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(unsigned int));
	g_autofree char *list = NULL;
	uint64_t cause = 0;

	kprof_for_each_cpu(cpu, profile) {
		uint64_t err = event < 0 ? cpu->counts.error : cpu->counts.events[event].error;

		if (err) {
			g_array_append_val(ids, cpu->counts.cpu);
			cause = err;
		}
	}
	if (!cause)
		return;
	list = kprof_text_cpu_list(ids);
	add_note(notes, "%s could not be armed on CPU %s: %s",
		 event < 0 ? "the capture" : profile->event_names[event], list,
		 cause == ENOENT ? "no such counter there" : g_strerror((int)cause));
}

static void note_event(GPtrArray *notes, const struct kprof_profile *profile, unsigned int index,
		       const struct kprof_event_counts *counts)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	const char *name = profile->event_names[index];

	note_unarmed(notes, profile, (int)index);
	if (counts->throttled && profile->capture.events[index].type == KPROF_EVENT_TIMER)
		add_note(notes, "the timer backed off %s times to stay under half a CPU; samples weigh their real period",
			 COUNT(counts->throttled));
	else if (counts->throttled)
		add_note(notes, "perf throttled %s %s times, and nothing was counted while it did; kernel.perf_event_max_sample_rate is %u",
			 name, COUNT(counts->throttled), profile->capture.rate_limit);
	if ((double)counts->running_ns < 0.99 * (double)counts->enabled_ns)
		add_note(notes, "%s shared its counter: it ran for %s of the %s that it was enabled, and is not scaled up",
			 name, TIME((double)counts->running_ns), TIME((double)counts->enabled_ns));
}

static void note_allocations(GPtrArray *notes, const struct kprof_description *capture,
			     const struct kprof_alloc_counts *allocs)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	if (allocs->untracked)
		add_note(notes, "%s blocks found the live table full: they are in the totals, but never live; raise --max-live from %s",
			 COUNT(allocs->untracked), COUNT(capture->max_live));
	if (allocs->missed)
		add_note(notes, "%s allocator calls were missed, in NMIs or by a busy kretprobe",
			 COUNT(allocs->missed));
	if (allocs->unseen_frees)
		add_note(notes, "%s frees showed only when their address was used again; blocks freed that way may pass for live",
			 COUNT(allocs->unseen_frees));
}

GPtrArray *kprof_quality_capture_notes(const struct kprof_profile *profile)
{
	const struct kprof_description *capture = &profile->capture;
	struct kprof_cpu_row counts = kprof_profile_counts(profile);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);

	if (profile->unfinished)
		add_note(notes, "the file is cut: it ends at a checkpoint, %s into the recording",
			 TIME((double)capture->duration_ns));
	if (capture->pmu_error)
		add_note(notes, "sampled on the timer, because %s",
			 capture->pmu_error == ENODATA ? "the cycle counter stays at zero here" :
			 capture->pmu_error == EBUSY ? "another user holds the PMU" :
			 "there is no cycle counter that can interrupt");
	note_unarmed(notes, profile, -1);
	for (unsigned int i = 0; i < capture->event_count; i++)
		note_event(notes, profile, i, &counts.events[i]);
	if (capture->rate_limit < capture->rate_limit_at_start)
		add_note(notes, "kernel.perf_event_max_sample_rate fell from %u to %u; the kernel lowers it, for every user, when samples are slow",
			 capture->rate_limit_at_start, capture->rate_limit);
	note_allocations(notes, capture, &counts.allocs);
	if (counts.calls.missed)
		add_note(notes, "%s calls were counted but not timed, for lack of shadow stack; their time is their callers'",
			 COUNT(counts.calls.missed));
	if (counts.unwinds.checked)
		add_note(notes, "%s call chains were checked against the kernel's unwinder, and %s differed",
			 COUNT(counts.unwinds.checked), COUNT(counts.unwinds.mismatched));
	if (counts.cut)
		add_note(notes, "%s %s found the tree full: their self figures are whole, their callers' totals are not; raise --max-paths",
			 COUNT(counts.cut),
			 kprof_profile_is_alloc(profile) ? "allocations" : "calls or samples");
	if (counts.calls.off_timeline)
		add_note(notes, "%s calls are in the totals but on no timeline, as %s",
			 COUNT(counts.calls.off_timeline),
			 capture->timeline ? "the ring was full; use 'record' or raise --buffer" :
					     "timelines are not merged");
	if (counts.ring_dropped)
		add_note(notes, "%s samples are in the totals but have no timestamp, as the ring was full; use 'record' or raise --buffer",
			 COUNT(counts.ring_dropped));
	return notes;
}

static double without_symbol(const struct kprof_functions *functions,
			     const struct kprof_histogram *histogram)
{
	double weight = 0;

	for (uint32_t id = 0; id < functions->list->len; id++)
		if (!strcmp(kprof_function(functions, id)->name, KPROF_UNKNOWN_NAME))
			weight += histogram->bins[id].self;
	return weight;
}

GPtrArray *kprof_quality_notes(const struct kprof_model *model)
{
	GPtrArray *notes = kprof_quality_capture_notes(model->profile);
	bool alloc = kprof_profile_is_alloc(model->profile);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	for (unsigned int i = 0; i < (alloc ? 1 : model->metric_count); i++) {
		const struct kprof_histogram *histogram = &model->histograms[i];
		const struct kprof_bin *kernel = &histogram->domains[KPROF_DOMAIN_KERNEL];
		double unknown = without_symbol(model->functions, histogram);
		const char *name = histogram->metric.name;

		if (unknown > 0)
			add_note(notes, "%s of %s is in code that has no symbol",
				 PERCENT(unknown, kernel->self), name);
		if (histogram->metric.event == KPROF_EXACT_TIME)
			continue;
		if (!alloc && kernel->count < FEW_SAMPLES)
			add_note(notes, "only %s %s samples are in the kernel, too few to rank by; run longer or sample faster",
				 COUNT(kernel->count), name);
		if (histogram->truncated)
			add_note(notes, "%s %s %s have incomplete call chains, kept under [truncated]",
				 COUNT(histogram->truncated), alloc ? "allocated" : name,
				 histogram->metric.count_name);
		if (histogram->metric.ns_per_unit > 0)
			add_note(notes, "the timer bills time with interrupts off to where they come back on; the exact engine (--hz 10M) does not");
	}
	return notes;
}
