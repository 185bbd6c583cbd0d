// SPDX-License-Identifier: GPL-2.0
#include "fields.h"
#include "profile.h"
#include "util/text.h"

static void free_cpu(void *data)
{
	struct kprof_cpu_profile *cpu = data;

	g_array_unref(cpu->paths);
	g_array_unref(cpu->weights);
	g_array_unref(cpu->samples);
	g_array_unref(cpu->timeline);
	g_free(cpu);
}

struct kprof_profile *kprof_profile_new(void)
{
	struct kprof_symbol unknown = { .name = KPROF_UNKNOWN_NAME, .image = "unknown" };
	struct kprof_profile *profile = g_new0(struct kprof_profile, 1);

	profile->kernel_release = "";
	profile->host = "";
	profile->spare_bytes = UINT64_MAX;
	profile->symbols = g_array_new(FALSE, FALSE, sizeof(struct kprof_symbol));
	profile->cpus = g_ptr_array_new_null_terminated(0, free_cpu, TRUE);
	profile->build_ids = g_hash_table_new(g_str_hash, g_str_equal);
	profile->strings = g_string_chunk_new(4096);
	g_array_append_val(profile->symbols, unknown);
	return profile;
}

struct kprof_profile *kprof_profile_new_like(const struct kprof_profile *whole)
{
	struct kprof_profile *profile = g_memdup2(whole, sizeof(*whole));

	profile->is_part = true;
	g_array_ref(profile->symbols);
	g_hash_table_ref(profile->build_ids);
	profile->cpus = g_ptr_array_new_null_terminated(0, free_cpu, TRUE);
	profile->strings = g_string_chunk_new(64);
	return profile;
}

void kprof_profile_free(struct kprof_profile *profile)
{
	g_array_unref(profile->symbols);
	g_ptr_array_unref(profile->cpus);
	g_hash_table_unref(profile->build_ids);
	g_string_chunk_free(profile->strings);
	g_free(profile);
}

struct kprof_cpu_profile *kprof_profile_cpu(struct kprof_profile *profile, uint32_t id)
{
	struct kprof_cpu_profile *added;
	int position = 0, end = (int)profile->cpus->len;

	while (position < end) {
		int middle = (position + end) / 2;
		struct kprof_cpu_profile *cpu = profile->cpus->pdata[middle];

		if (cpu->counts.cpu == id)
			return cpu;
		if (cpu->counts.cpu < id)
			position = middle + 1;
		else
			end = middle;
	}
	added = g_new0(struct kprof_cpu_profile, 1);
	added->counts.cpu = id;
	added->paths = g_array_new(FALSE, FALSE, sizeof(struct kprof_path_row));
	added->weights = g_array_new(FALSE, TRUE, sizeof(struct kprof_weight_row));
	added->samples = g_array_new(FALSE, FALSE, sizeof(struct kprof_sample_row));
	added->timeline = g_array_new(FALSE, FALSE, sizeof(struct kprof_timeline_row));
	g_ptr_array_insert(profile->cpus, position, added);
	return added;
}

uint32_t kprof_cpu_add_path(struct kprof_cpu_profile *cpu, const struct kprof_path_row *path)
{
	g_array_append_vals(cpu->paths, path, 1);
	g_array_set_size(cpu->weights, cpu->paths->len);
	return cpu->paths->len - 1;
}

/* Every name enters a profile here, so every output can take it for printable UTF-8. */
const char *kprof_profile_text(struct kprof_profile *profile, const char *bytes, size_t max_length)
{
	g_autofree char *text = kprof_text_escape(bytes, max_length);

	return kprof_profile_keep(profile, text);
}

const char *kprof_profile_keep(struct kprof_profile *profile, const char *text)
{
	return g_string_chunk_insert_const(profile->strings, text);
}

uint32_t kprof_profile_copy_symbol(struct kprof_profile *profile, struct kprof_symbol symbol)
{
	symbol.name = kprof_profile_keep(profile, symbol.name);
	symbol.image = kprof_profile_keep(profile, symbol.image);
	return g_array_append_val(profile->symbols, symbol)->len - 1;
}

void kprof_profile_copy_capture(struct kprof_profile *profile, const struct kprof_profile *from)
{
	profile->capture = from->capture;
	for (unsigned int i = 0; i < from->capture.event_count; i++)
		profile->event_names[i] = kprof_profile_keep(profile, from->event_names[i]);
}

void kprof_profile_set_build_id(struct kprof_profile *profile, const char *image, const char *digits)
{
	g_hash_table_insert(profile->build_ids, (char *)kprof_profile_keep(profile, image),
			    (char *)kprof_profile_keep(profile, digits));
}

struct kprof_cpu_row kprof_profile_counts(const struct kprof_profile *profile)
{
	struct kprof_cpu_row sum = {};
	unsigned int calibrated = 0;

	kprof_for_each_cpu(cpu, profile) {
		kprof_counts_add(&sum, &cpu->counts);
		calibrated += cpu->counts.calls.cost_cycles != 0;
	}
	if (calibrated)
		sum.calls.cost_cycles /= calibrated;
	return sum;
}
