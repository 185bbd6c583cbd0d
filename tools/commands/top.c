// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <unistd.h>

#include "capture/control.h"
#include "capture/drain.h"
#include "command.h"
#include "model/interval.h"
#include "report/quality.h"
#include "report/screen.h"
#include "report/view.h"
#include "util/phrases.h"
#include "util/quantity.h"

#define MAX_ROWS	500
#define CTRL_C		3

struct top {
	struct kprof_link *link;
	struct kprof_screen *screen;
	struct kprof_profile *profile;
	struct kprof_profile *mark;	/* at the last refresh */
	struct kprof_profile *latest;	/* what that refresh added; NULL if @cumulative */
	uint64_t interval_ns;
	bool cumulative;
	bool with_idle;
	bool paused;
};

static void show(struct top *top)
{
	const struct kprof_profile *shown = top->latest ? top->latest : top->profile;
	struct kprof_model *model kprof_auto(kprof_model) = kprof_model_new(shown, top->with_idle);
	g_autoptr(GPtrArray) notes = kprof_quality_capture_notes(top->profile);
	const struct kprof_histogram *first = &model->histograms[0];
	struct kprof_report report = { .model = model, .top = MAX_ROWS };
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	g_autofree char *text = NULL, *status = NULL;
	size_t size;

	report.out = open_memstream(&text, &size);
	fprintf(report.out, "%s\n", PHRASE(kprof_quality_line(top->profile)));
	for (unsigned int i = 0; i < notes->len; i++)
		fprintf(report.out, "note: %s\n", (char *)notes->pdata[i]);
	fprintf(report.out, "%s %s: kernel %s, user %s, idle %s\n",
		top->cumulative ? "all" : "the last", TIME((double)shown->capture.duration_ns),
		PERCENT(first->domains[KPROF_DOMAIN_KERNEL].self, first->all.self),
		PERCENT(first->domains[KPROF_DOMAIN_USER].self, first->all.self),
		PERCENT(first->domains[KPROF_DOMAIN_IDLE].self, first->all.self));
	kprof_flat_view.print(&report);
	fclose(report.out);

	status = g_strdup_printf("%s  q quit  space pause  a %s  i %s idle  arrows scroll",
				 top->paused ? "PAUSED" :
				 shown->capture.state == KPROF_STATE_RUNNING ? "live" : "STOPPED",
				 top->cumulative ? "latest" : "accumulate",
				 top->with_idle ? "hide" : "show");
	kprof_screen_show(top->screen, text, notes->len + 3, status);
}

static bool refresh_view(struct top *top, GError **error)
{
	if (!kprof_drain(top->link, top->profile, KPROF_SAMPLES_LEAVE, error))
		return false;
	top->cumulative |= top->profile->capture.state != KPROF_STATE_RUNNING;
	g_clear_pointer(&top->latest, kprof_profile_free);
	if (!top->cumulative)
		top->latest = kprof_interval_new(top->profile, top->mark);
	kprof_interval_mark(top->mark, top->profile);
	show(top);
	return true;
}

static bool watch(struct top *top, GError **error)
{
	bool stale = true;

	for (;;) {
		int key;

		if (stale && !refresh_view(top, error))
			return false;
		key = kprof_screen_wait(top->screen,
					g_get_monotonic_time() + (int64_t)top->interval_ns / 1000);
		if (key == 'q' || key == CTRL_C || key == KPROF_SCREEN_HANGUP)
			return true;
		top->cumulative ^= key == 'a';
		top->with_idle ^= key == 'i';
		top->paused ^= key == ' ';
		stale = !top->paused || key == 'a';
		if (!stale && key != KPROF_SCREEN_TIMEOUT)
			show(top);
	}
}

static bool run_top(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_settings *settings kprof_auto(kprof_settings) =
		kprof_settings_new(invocation->options);
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_profile *mark kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_screen *screen kprof_auto(kprof_screen) = NULL;
	struct kprof_link *link kprof_auto(kprof_link) = NULL;
	struct top top = { .profile = profile, .mark = mark, .interval_ns = 1000000000 };
	g_autofree char *interval = NULL;
	const GOptionEntry options[] = {
		{ "interval", 'I', 0, G_OPTION_ARG_FILENAME, &interval, "Time between updates (1)",
		  "SECS" },
		G_OPTION_ENTRY_NULL
	};
	bool done;

	if (!kprof_parse(invocation, options, error) || !kprof_settings_resolve(settings, error) ||
	    !kprof_parse_quantity("-I", interval, KPROF_QUANTITY_NS, 100000000, 3600000000000,
				  &top.interval_ns, error))
		return false;
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return kprof_fail(error, "top needs a terminal; try 'kprofctl record -d 1'");
	link = kprof_link_open(error);
	if (!link || !kprof_control_describe(link, profile, error))
		return false;

	settings->ring_bytes = 0;
	/* A capture of top's own is discarded when top ends, however it does. */
	if ((profile->capture.state != KPROF_STATE_RUNNING || kprof_settings_given(settings)) &&
	    !kprof_control_start(link, settings, KPROF_BINDING_DISCARD, profile, error))
		return false;
	screen = kprof_screen_open(error);
	top.link = link;
	top.screen = screen;
	done = screen && watch(&top, error);
	g_clear_pointer(&top.latest, kprof_profile_free);
	return done;
}

const struct kprof_command kprof_top_command = {
	.name = "top",
	.summary = "Show the hottest functions live, in the running capture or one of its own",
	.examples = "  kprofctl top\n"
		    "  kprofctl top --hz 10M --only 'ext4_*'",
	.run = run_top,
};
