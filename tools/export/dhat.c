// SPDX-License-Identifier: GPL-2.0
/* The JSON that Valgrind's dh_view.html opens, without access counts. */
#include "export.h"
#include "model/sites.h"
#include "sink.h"
#include "util/json_build.h"

/* dh_view calls a block short-lived up to this age. */
#define SHORT_LIFE_NS 10000

static void add_amount(struct json_object *point, const char *bytes_key, const char *blocks_key,
		       struct kprof_amount amount)
{
	kprof_json_count(point, bytes_key, amount.bytes);
	kprof_json_count(point, blocks_key, amount.blocks);
}

static struct json_object *point_of(const struct kprof_site *site)
{
	struct json_object *point = json_object_new_object(), *frames;

	add_amount(point, "tb", "tbk", site->total);
	add_amount(point, "mb", "mbk", site->most);
	add_amount(point, "gb", "gbk", site->at_peak);
	add_amount(point, "eb", "ebk", site->at_end);
	kprof_json_real(point, "tl", site->lifetimes_ns + site->ages_ns);
	frames = kprof_json_array(point, "fs");
	for (unsigned int i = 0; i < site->depth; i++)
		kprof_json_count(frames, NULL, site->stack[i] + 1);
	return point;
}

static struct json_object *describe(const struct kprof_model *model, const struct kprof_sites *sites)
{
	const struct kprof_profile *profile = model->profile;
	g_autofree char *command = g_strdup_printf("Linux %s on %s", profile->kernel_release, profile->host);
	struct json_object *root = json_object_new_object(), *list;

	kprof_json_count(root, "dhatFileVersion", 2);
	kprof_json_text(root, "mode", "kernel-heap");
	kprof_json_text(root, "verb", "Allocated");
	kprof_json_add(root, "bklt", json_object_new_boolean(true));
	kprof_json_add(root, "bkacc", json_object_new_boolean(false));
	kprof_json_text(root, "tu", "ns");
	kprof_json_text(root, "Mtu", "ms");
	kprof_json_count(root, "tuth", SHORT_LIFE_NS);
	kprof_json_text(root, "cmd", command);
	kprof_json_count(root, "pid", 0);
	kprof_json_count(root, "te", profile->capture.duration_ns);
	kprof_json_count(root, "tg", model->counts.allocs.peak_ns);

	list = kprof_json_array(root, "ftbl");
	kprof_json_text(list, NULL, "[root]");
	for (unsigned int i = 0; i < sites->frames->len; i++)
		kprof_json_text(list, NULL, kprof_site_frame(sites, i)->text);
	return root;
}

/* Takes @object. */
static GString *put(struct kprof_sink *sink, const char *before, struct json_object *object)
{
	GString *text = g_string_append(kprof_sink_next(sink), before);

	g_string_append(text, json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN));
	json_object_put(object);
	return text;
}

static bool write_dhat(const struct kprof_model *model, const char *path, GError **error)
{
	struct kprof_sites *sites kprof_auto(kprof_sites) = NULL;
	struct kprof_sink *sink kprof_auto(kprof_sink) = NULL;
	GString *text;

	sink = kprof_sites_check(model->profile, error) ? kprof_sink_open(path, false, error) : NULL;
	if (!sink)
		return false;
	sites = kprof_sites_new(model, UINT64_MAX);
	/* The points go in one at a time, in place of the closing brace. */
	text = put(sink, "", describe(model, sites));
	g_string_append(g_string_truncate(text, text->len - 1), ",\"pps\":[");
	for (unsigned int i = 0; i < sites->list->len; i++)
		put(sink, i ? ",\n" : "\n", point_of(sites->list->pdata[i]));
	g_string_append(kprof_sink_next(sink), "]}\n");
	return kprof_sink_finish(sink, error);
}

const struct kprof_exporter kprof_dhat_exporter = {
	.name = "dhat",
	.write = write_dhat,
};
