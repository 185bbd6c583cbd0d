// SPDX-License-Identifier: GPL-2.0
/* start, status, stop and reset. */
#include <stdio.h>

#include "capture/control.h"
#include "capture/drain.h"
#include "command.h"
#include "report/quality.h"
#include "util/phrases.h"

static bool run_start(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_settings *settings kprof_auto(kprof_settings) =
		kprof_settings_new(invocation->options);
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_link *link kprof_auto(kprof_link) = NULL;

	if (!kprof_parse(invocation, NULL, error) || !kprof_settings_resolve(settings, error))
		return false;
	link = kprof_link_open(error);
	if (!link || !kprof_control_start(link, settings, KPROF_BINDING_NONE, profile, error) ||
	    !kprof_drain_counts(link, profile, error))
		return false;
	kprof_announce_start(profile);
	return true;
}

const struct kprof_command kprof_start_command = {
	.name = "start",
	.summary = "Start a capture and return at once",
	.examples = "  kprofctl start --hz 10M                     time every kernel call\n"
		    "  kprofctl start --hz 10M --only 'tcp_*'      only these, at far less cost\n"
		    "  kprofctl start                              sample 4000 times a second\n"
		    "  kprofctl start --alloc                      who allocates, holds and leaks\n"
		    "  kprofctl start -e cache-misses -c 10k -C 2  one event on one CPU",
	.run = run_start,
};

static bool run_status(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_link *link kprof_auto(kprof_link) = NULL;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	g_autoptr(GPtrArray) notes = NULL;
	struct kprof_cpu_row counts;

	if (!kprof_parse(invocation, NULL, error))
		return false;
	link = kprof_link_open(error);
	if (!link || !kprof_drain_counts(link, profile, error))
		return false;
	if (profile->capture.state == KPROF_STATE_NONE) {
		puts("no capture");
		return true;
	}

	counts = kprof_profile_counts(profile);
	printf("%s: %s\n", profile->capture.state == KPROF_STATE_RUNNING ? "running" : "stopped",
	       PHRASE(kprof_quality_line(profile)));
	printf("%s paths in %s of buffers; %s\n", COUNT(counts.paths),
	       PHRASE(kprof_text_bytes(counts.memory_bytes)),
	       profile->capture.saved ? "dumped" : "not yet dumped");
	notes = kprof_quality_capture_notes(profile);
	for (unsigned int i = 0; i < notes->len; i++)
		printf("note: %s\n", (char *)notes->pdata[i]);
	return true;
}

const struct kprof_command kprof_status_command = {
	.name = "status",
	.summary = "Show the capture, what it has lost and what it costs",
	.examples = "  kprofctl status",
	.run = run_status,
};

static bool send_plain(struct kprof_invocation *invocation, enum kprof_cmd command, GError **error)
{
	struct kprof_link *link kprof_auto(kprof_link) = NULL;

	if (!kprof_parse(invocation, NULL, error))
		return false;
	link = kprof_link_open(error);
	return link && kprof_control_send(link, command, NULL, error);
}

static bool run_stop(struct kprof_invocation *invocation, GError **error)
{
	return send_plain(invocation, KPROF_CMD_STOP, error);
}

const struct kprof_command kprof_stop_command = {
	.name = "stop",
	.summary = "Stop the capture and keep its profile in the kernel",
	.examples = "  kprofctl stop && kprofctl dump",
	.run = run_stop,
};

static bool run_reset(struct kprof_invocation *invocation, GError **error)
{
	return send_plain(invocation, KPROF_CMD_RESET, error);
}

const struct kprof_command kprof_reset_command = {
	.name = "reset",
	.summary = "Stop the capture and discard its profile",
	.examples = "  kprofctl reset && kprofctl start --hz 10M",
	.run = run_reset,
};
