// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "file/output.h"
#include "sink.h"
#include "util/progress.h"

#define BATCH_BYTES	(1 << 16)

struct kprof_sink {
	char *name;
	struct kprof_output *output;	/* NULL for standard output */
	gzFile stream;
	GString *text;
	int cause;			/* the first errno */
};

static bool fail_with(const struct kprof_sink *sink, int cause, GError **error)
{
	return kprof_fail(error, "cannot write %s: %s", sink->name, g_strerror(cause));
}

static bool open_stream(struct kprof_sink *sink, bool gzip, GError **error)
{
	int fd = sink->output ? kprof_output_descriptor(sink->output) : STDOUT_FILENO;

	if (gzip && isatty(fd))
		return kprof_fail_usage(error, "compressed data is not for a terminal; redirect it, or name a file");
	if (isatty(fd))
		kprof_progress_stop();
	/* The higher levels take several times as long. T writes the bytes as they are. */
	sink->stream = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), gzip ? "w1" : "wT");
	return sink->stream || fail_with(sink, errno, error);
}

struct kprof_sink *kprof_sink_open(const char *path, bool gzip, GError **error)
{
	struct kprof_sink *sink kprof_auto(kprof_sink) = g_new0(struct kprof_sink, 1);
	bool to_file = strcmp(path, "-") != 0;

	sink->name = g_strdup(to_file ? path : "to standard output");
	sink->text = g_string_sized_new(2 * BATCH_BYTES);
	if (to_file) {
		sink->output = kprof_output_open(path, error);
		if (!sink->output)
			return NULL;
	}
	gzip |= g_str_has_suffix(path, ".gz");
	return open_stream(sink, gzip, error) ? g_steal_pointer(&sink) : NULL;
}

static void drain(struct kprof_sink *sink)
{
	if (!sink->cause && gzfwrite(sink->text->str, 1, sink->text->len, sink->stream) != sink->text->len)
		sink->cause = errno ? errno : EIO;
	g_string_truncate(sink->text, 0);
}

GString *kprof_sink_next(struct kprof_sink *sink)
{
	if (sink->text->len >= BATCH_BYTES)
		drain(sink);
	return sink->text;
}

bool kprof_sink_finish(struct kprof_sink *sink, GError **error)
{
	drain(sink);
	if (sink->cause)
		return fail_with(sink, sink->cause, error);
	if (gzclose(g_steal_pointer(&sink->stream)) != Z_OK)
		return fail_with(sink, errno, error);
	return !sink->output || kprof_output_publish(sink->output, false, error);
}

void kprof_sink_free(struct kprof_sink *sink)
{
	g_clear_pointer(&sink->stream, gzclose);
	g_clear_pointer(&sink->output, kprof_output_free);
	g_string_free(sink->text, TRUE);
	g_free(sink->name);
	g_free(sink);
}
