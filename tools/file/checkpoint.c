// SPDX-License-Identifier: GPL-2.0
#include <json.h>

#include "checkpoint.h"
#include "model/fields.h"
#include "util/json_build.h"

/* One list for each struct serves both directions. */
#define FIELD(type, key, member) KPROF_FIELD(type, key, member, KPROF_FIELD_OWN)

static const struct kprof_field capture_fields[] = {
	FIELD(kprof_description, "engine", engine),
	FIELD(kprof_description, "hz", hz),
	FIELD(kprof_description, "period", period),
	FIELD(kprof_description, "clock_khz", clock_khz),
	FIELD(kprof_description, "max_live", max_live),
	FIELD(kprof_description, "pmu_error", pmu_error),
	FIELD(kprof_description, "rate_limit_at_start", rate_limit_at_start),
	FIELD(kprof_description, "rate_limit", rate_limit),
	FIELD(kprof_description, "clock_zero_ns", clock_zero_ns),
	FIELD(kprof_description, "start_ns", start_ns),
	FIELD(kprof_description, "duration_ns", duration_ns),
	FIELD(kprof_description, "narrowed", narrowed),
	FIELD(kprof_description, "scoped", scoped),
	FIELD(kprof_description, "timeline", timeline),
	FIELD(kprof_description, "merged", merged),
	{}
};

static const struct kprof_field event_fields[] = {
	FIELD(kprof_event, "type", type),
	FIELD(kprof_event, "config", config),
	FIELD(kprof_event, "config1", config1),
	FIELD(kprof_event, "config2", config2),
	{}
};

static struct json_object *encode_fields(const struct kprof_field *field, const void *record)
{
	struct json_object *object = json_object_new_object();

	for (; field->key; field++) {
		int64_t value = (int64_t)kprof_field_get(field, record);

		if (value)
			json_object_object_add(object, field->key, json_object_new_int64(value));
	}
	return object;
}

static void decode_fields(const struct kprof_field *field, struct json_object *object, void *record)
{
	for (; field->key; field++)
		kprof_field_set(field, record,
				json_object_get_int64(json_object_object_get(object, field->key)));
}

static void add_build_id(void *image, void *digits, void *object)
{
	kprof_json_text(object, image, digits);
}

char *kprof_checkpoint_encode(const struct kprof_profile *profile, bool last)
{
	const struct kprof_description *capture = &profile->capture;
	struct json_object *root = encode_fields(capture_fields, capture);
	struct json_object *events = kprof_json_array(root, "events");
	struct json_object *cpus = kprof_json_array(root, "cpus");
	char *text;

	kprof_json_add(root, "last", json_object_new_boolean(last));
	kprof_json_text(root, "kernel_release", profile->kernel_release);
	kprof_json_text(root, "host", profile->host);
	g_hash_table_foreach(profile->build_ids, add_build_id, kprof_json_object(root, "build_ids"));

	for (unsigned int i = 0; i < capture->event_count; i++) {
		struct json_object *event = encode_fields(event_fields, &capture->events[i]);

		kprof_json_text(kprof_json_add(events, NULL, event), "name", profile->event_names[i]);
	}
	kprof_for_each_cpu(cpu, profile) {
		struct json_object *row = encode_fields(kprof_cpu_fields, &cpu->counts);
		struct json_object *counts = kprof_json_array(row, "events");

		for (unsigned int i = 0; i < capture->event_count; i++)
			kprof_json_add(counts, NULL,
				       encode_fields(kprof_event_count_fields, &cpu->counts.events[i]));
		kprof_json_add(cpus, NULL, row);
	}

	text = g_strdup(json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN));
	json_object_put(root);
	return text;
}

static const char *get_text(struct kprof_profile *profile, struct json_object *object,
			    const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(object, key));

	return kprof_profile_text(profile, text ? text : "", SIZE_MAX);
}

/* NULL past the end, and if there is no such array. */
static struct json_object *get_element(struct json_object *object, const char *key, size_t index)
{
	struct json_object *array = json_object_object_get(object, key);

	return json_object_is_type(array, json_type_array) ?
		       json_object_array_get_idx(array, index) : NULL;
}

static bool decode_cpus(struct kprof_profile *profile, struct json_object *root)
{
	struct json_object *object;

	for (size_t index = 0; (object = get_element(root, "cpus", index)); index++) {
		struct kprof_cpu_row row = {};

		decode_fields(kprof_cpu_fields, object, &row);
		if (row.cpu >= KPROF_MAX_CPUS || index >= KPROF_MAX_CPUS)
			return false;
		for (unsigned int i = 0; i < profile->capture.event_count; i++)
			decode_fields(kprof_event_count_fields, get_element(object, "events", i),
				      &row.events[i]);
		kprof_profile_cpu(profile, row.cpu)->counts = row;
	}
	return true;
}

static bool suits_its_engine(const struct kprof_description *capture)
{
	switch (capture->engine) {
	case KPROF_ENGINE_SAMPLE:
		return capture->event_count;
	case KPROF_ENGINE_EXACT:
		return capture->clock_khz;
	case KPROF_ENGINE_ALLOC:
		return !capture->event_count;
	default:
		return false;
	}
}

static bool decode(struct kprof_profile *profile, struct json_object *root)
{
	struct json_object *build_ids = json_object_object_get(root, "build_ids"), *object;
	struct kprof_description *capture = &profile->capture;
	struct json_object_iter entry;

	decode_fields(capture_fields, root, capture);
	capture->state = KPROF_STATE_STOPPED;
	profile->unfinished = !json_object_get_boolean(json_object_object_get(root, "last"));
	profile->kernel_release = get_text(profile, root, "kernel_release");
	profile->host = get_text(profile, root, "host");

	if (!json_object_is_type(build_ids, json_type_object))
		return false;
	json_object_object_foreachC(build_ids, entry)
		kprof_profile_set_build_id(profile, kprof_profile_text(profile, entry.key, SIZE_MAX),
					   get_text(profile, build_ids, entry.key));

	for (size_t i = 0; (object = get_element(root, "events", i)); i++) {
		if (i == KPROF_MAX_EVENTS)
			return false;
		decode_fields(event_fields, object, &capture->events[i]);
		profile->event_names[i] = get_text(profile, object, "name");
		capture->event_count = i + 1;
	}
	if (!suits_its_engine(capture))
		return false;
	capture->timeline &= kprof_profile_is_exact(profile);
	return decode_cpus(profile, root);
}

/* json-c gives even an empty object or array a table. Text is copied, then escaped. */
uint64_t kprof_checkpoint_cost(const char *text)
{
	uint64_t bytes = 0;

	for (; *text; text++)
		bytes += *text == '{' || *text == '[' ? 1024 : *text == ',' ? 256 : 8;
	return bytes;
}

bool kprof_checkpoint_decode(struct kprof_profile *profile, const char *text)
{
	struct json_object *root = json_tokener_parse(text);
	bool valid = decode(profile, root);

	json_object_put(root);
	return valid;
}
