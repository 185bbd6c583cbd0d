// SPDX-License-Identifier: GPL-2.0
#include <printbuf.h>

#include "json_build.h"
#include "json_stream.h"

static int print_elements(struct json_object *array, struct printbuf *so_far,
			  [[maybe_unused]] int level, [[maybe_unused]] int flags)
{
	const struct kprof_json_stream *stream = json_object_get_userdata(array);
	g_autoptr(GString) text = g_string_new(NULL);

	fprintf(stream->out, "%s[", so_far->buf);
	printbuf_reset(so_far);
	for (size_t i = 0; i < stream->length; i++) {
		stream->append(g_string_assign(text, i ? ", " : " "), i, stream->data);
		fwrite(text->str, 1, text->len, stream->out);
	}
	return printbuf_strappend(so_far, " ]");
}

static void free_stream([[maybe_unused]] struct json_object *array, void *data)
{
	struct kprof_json_stream *stream = data;

	stream->destroy(stream->data);
	g_free(stream);
}

void kprof_json_add_stream(struct json_object *parent, const char *key,
			   const struct kprof_json_stream *stream)
{
	json_object_set_serializer(kprof_json_array(parent, key), print_elements,
				   g_memdup2(stream, sizeof(*stream)), free_stream);
}
