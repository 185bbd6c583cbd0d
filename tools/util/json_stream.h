/* SPDX-License-Identifier: GPL-2.0 */
/* An array that is made only as it is printed: json-c takes a kilobyte for each object. */
#ifndef KPROF_JSON_STREAM_H
#define KPROF_JSON_STREAM_H

#include <glib.h>
#include <json_object.h>
#include <stdio.h>

struct kprof_json_stream {
	FILE *out;		/* where kprof_json_finish() will print the rest */
	size_t length;
	void (*append)(GString *text, size_t index, void *data);
	void *data;		/* must need nothing that goes before then */
	GDestroyNotify destroy;
};

void kprof_json_add_stream(struct json_object *parent, const char *key,
			   const struct kprof_json_stream *stream);

#endif
