// SPDX-License-Identifier: GPL-2.0
/*
 * The capture runs on from one interval to the next, and each file holds the
 * difference between two drains, so nothing falls between two files.
 */
#include "capture/drain.h"
#include "export/export.h"
#include "file/spool.h"
#include "file/writer.h"
#include "model/interval.h"
#include "model/merge.h"
#include "recording.h"
#include "series.h"
#include "util/phrases.h"
#include "util/quantity.h"

#define DEFAULT_DIRECTORY	"kprof.d"
#define DEFAULT_KEEP_BYTES	(1 << 30)
#define MIN_EVERY_NS		100000000

enum { FORMAT_DATA, FORMAT_PPROF };

static const char *const formats[] = { "data", "pprof", NULL };
static const char *const extensions[] = { "data", "pb.gz" };

struct recorder {
	const struct kprof_series *series;
	const struct kprof_settings *settings;
	struct kprof_link *link;
	struct kprof_spool *spool;
	struct kprof_profile *profile;
	struct kprof_profile *mark;	/* how much of @profile is in files */
	struct kprof_profile *leftover;	/* the unsaved end of the previous capture, or NULL */
	uint64_t written;
};

struct kprof_series *kprof_series_new(GOptionContext *context)
{
	struct kprof_series *series = g_new0(struct kprof_series, 1);
	const GOptionEntry options[] = {
		{ "every", 0, 0, G_OPTION_ARG_FILENAME, &series->every_text,
		  "Write a profile for each interval, into the directory -o (" DEFAULT_DIRECTORY ")",
		  "SECS" },
		{ "to", 0, 0, G_OPTION_ARG_FILENAME, &series->format_text,
		  "With --every: data (the default) or pprof", "FORMAT" },
		{ "keep", 0, 0, G_OPTION_ARG_FILENAME, &series->keep_text,
		  "With --every: remove the oldest profiles beyond this size (1G)", "SIZE" },
		G_OPTION_ENTRY_NULL
	};

	g_option_context_add_main_entries(context, options, NULL);
	return series;
}

bool kprof_series_resolve(struct kprof_series *series, struct kprof_settings *settings,
			  GError **error)
{
	if (!series->every_text && series->format_text)
		return kprof_fail_usage(error, "--to needs --every; convert a single profile with 'kprofctl export'");
	if (!series->every_text)
		return !series->keep_text || kprof_fail_usage(error, "--keep needs --every");
	if (settings->timeline || settings->buffer_text)
		return kprof_fail_usage(error, "--every keeps totals and no timestamps, so it does not take %s",
					settings->timeline ? "--timeline" : "--buffer");

	settings->ring_bytes = 0;
	series->keep_bytes = DEFAULT_KEEP_BYTES;
	return kprof_parse_quantity("--every", series->every_text, KPROF_QUANTITY_NS, MIN_EVERY_NS,
				    KPROF_MAX_DURATION_NS, &series->every_ns, error) &&
	       kprof_parse_quantity("--keep", series->keep_text, KPROF_QUANTITY_BYTES, 1 << 10,
				    1ULL << 50, &series->keep_bytes, error) &&
	       kprof_parse_choice("--to", series->format_text, formats, &series->format, error);
}

void kprof_series_free(struct kprof_series *series)
{
	g_free(series->every_text);
	g_free(series->format_text);
	g_free(series->keep_text);
	g_free(series);
}

static bool write_file(const struct kprof_profile *interval, unsigned int format, const char *path,
		       GError **error)
{
	struct kprof_writer *writer kprof_auto(kprof_writer) = NULL;

	if (format == FORMAT_PPROF) {
		struct kprof_model *model kprof_auto(kprof_model) = kprof_model_new(interval, false);

		return kprof_pprof_exporter.write(model, path, error);
	}
	writer = kprof_writer_open(path, error);
	return writer && kprof_writer_checkpoint(writer, interval, true, error);
}

static bool write_with_leftover(const struct recorder *recorder, const struct kprof_profile *interval,
				const char *path, GError **error)
{
	struct kprof_merger *merger kprof_auto(kprof_merger) = kprof_merger_new();

	return kprof_merger_add(merger, recorder->leftover, error) &&
	       kprof_merger_add(merger, interval, error) &&
	       write_file(merger->sum, recorder->series->format, path, error);
}

/* If it fails, the mark stays where it is and the next file covers this interval too. */
static bool save_interval(struct recorder *recorder, GError **error)
{
	struct kprof_profile *interval kprof_auto(kprof_profile) =
		kprof_interval_new(recorder->profile, recorder->mark);
	unsigned int format = recorder->series->format;
	g_autofree char *path = kprof_spool_path(recorder->spool, extensions[format]);
	uint64_t removed = recorder->spool->removed;

	if (!(recorder->leftover ? write_with_leftover(recorder, interval, path, error) :
				   write_file(interval, format, path, error)))
		return false;
	g_clear_pointer(&recorder->leftover, kprof_profile_free);
	kprof_interval_mark(recorder->mark, recorder->profile);
	recorder->written++;
	kprof_spool_add(recorder->spool, path);
	if (!removed && recorder->spool->removed)
		kprof_tell("%s has reached --keep; its oldest profiles are removed from now on",
			   recorder->spool->directory);
	return true;
}

static bool drain(const struct recorder *recorder, GError **error)
{
	return kprof_drain(recorder->link, recorder->profile, KPROF_SAMPLES_LEAVE, error);
}

static bool stop_and_drain(const struct recorder *recorder, GError **error)
{
	return kprof_control_send(recorder->link, KPROF_CMD_STOP, recorder->profile, error) &&
	       drain(recorder, error);
}

/* So that a recorder that is killed and started again is not refused over one interval. */
static bool allow_discarding(const struct recorder *recorder, GError **error)
{
	return kprof_control_send(recorder->link, KPROF_CMD_MARK_SAVED, recorder->profile, error);
}

/* A tree never forgets a path, so over days it fills with ones that are no longer taken. */
static bool needs_renewal(const struct recorder *recorder)
{
	const struct kprof_profile *profile = recorder->profile;

	/* A new capture would not know the children of -p so far, or what is live. */
	if (recorder->settings->scope.pid_text)
		return false;
	for (unsigned int i = 0; i < kprof_metric_count(profile); i++)
		if (kprof_metric(profile, i).is_level)
			return false;
	kprof_for_each_cpu(cpu, profile)
		if (cpu->paths->len >= recorder->settings->max_paths / 8 * 7)
			return true;
	return false;
}

static bool renew_capture(struct recorder *recorder, GError **error)
{
	struct kprof_profile *fresh kprof_auto(kprof_profile) = kprof_profile_new();
	const struct kprof_description *old = &recorder->profile->capture;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	if (!stop_and_drain(recorder, error) ||
	    !kprof_control_start(recorder->link, recorder->settings, KPROF_BINDING_STOP, fresh, error))
		return false;
	kprof_tell("a call tree was nearly full, so the capture began anew, which left %s unrecorded; a higher --max-paths makes that rarer",
		   TIME((double)(fresh->capture.start_ns - old->start_ns - old->duration_ns)));

	recorder->leftover = kprof_interval_new(recorder->profile, recorder->mark);
	kprof_profile_free(recorder->profile);
	kprof_profile_free(recorder->mark);
	recorder->profile = g_steal_pointer(&fresh);
	recorder->mark = kprof_profile_new();
	return allow_discarding(recorder, error);
}

static bool record(struct recorder *recorder, struct kprof_workload *workload, GError **error)
{
	uint64_t every_ns = recorder->series->every_ns;

	if (!allow_discarding(recorder, error))
		return false;
	while (kprof_workload_wait(workload,
				   (kprof_workload_elapsed_ns(workload) / every_ns + 1) * every_ns)) {
		g_autoptr(GError) unsaved = NULL;

		if (!drain(recorder, error))
			return false;
		/* Another kprofctl has stopped the capture, which ends the recording too. */
		if (recorder->profile->capture.state != KPROF_STATE_RUNNING)
			break;
		if (!save_interval(recorder, &unsaved))
			kprof_tell("%s; the next profile will cover this interval too",
				   unsaved->message);
		else if (needs_renewal(recorder) && !renew_capture(recorder, error))
			return false;
	}
	return stop_and_drain(recorder, error) && save_interval(recorder, error);
}

static void clear_recorder(struct recorder *recorder)
{
	g_clear_pointer(&recorder->link, kprof_link_free);
	g_clear_pointer(&recorder->spool, kprof_spool_free);
	g_clear_pointer(&recorder->leftover, kprof_profile_free);
	kprof_profile_free(recorder->profile);
	kprof_profile_free(recorder->mark);
}

bool kprof_series_record(const struct kprof_series *series, const struct kprof_settings *settings,
			 struct kprof_workload *workload, const char *directory, GError **error)
{
	struct recorder recorder __attribute__((cleanup(clear_recorder))) = {
		.series = series,
		.settings = settings,
		.link = kprof_link_open(error),
		.profile = kprof_profile_new(),
		.mark = kprof_profile_new(),
	};
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	bool saved;

	if (recorder.link)
		recorder.spool = kprof_spool_open(directory ? directory : DEFAULT_DIRECTORY,
						  series->keep_bytes, error);
	if (!recorder.spool ||
	    !kprof_recording_begin(recorder.link, settings, workload, recorder.profile, error))
		return false;
	saved = record(&recorder, workload, error);
	kprof_tell("wrote %s profile%s into %s, and removed %s to stay within --keep",
		   COUNT(recorder.written), recorder.written == 1 ? "" : "s",
		   recorder.spool->directory, COUNT(recorder.spool->removed));
	return kprof_recording_end(recorder.link, recorder.profile, saved, error);
}
