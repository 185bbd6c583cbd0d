// SPDX-License-Identifier: GPL-2.0
#include <sys/utsname.h>

#include "control.h"
#include "debug/build_id.h"
#include "drain.h"

struct table_read {
	enum kprof_table table;
	uint32_t cpu;
	uint64_t position;	/* moves on with the rows */
	bool release;
	GArray *rows;		/* appended to */
};

static void take_rows(struct nlattr **attrs, [[maybe_unused]] struct nlmsghdr *reply, void *data)
{
	struct table_read *read = data;
	unsigned int count = nla_len(attrs[KPROF_A_ROWS]) / g_array_get_element_size(read->rows);

	g_array_append_vals(read->rows, nla_data(attrs[KPROF_A_ROWS]), count);
	read->position = nla_get_u64(attrs[KPROF_A_FROM]) + count;
}

static bool read_table(struct kprof_link *link, const struct kprof_profile *profile,
		       struct table_read *read, GError **error)
{
	struct nl_msg *request = kprof_link_begin(link, KPROF_CMD_READ);

	nla_put_u32(request, KPROF_A_ID, profile->capture.id);
	nla_put_u32(request, KPROF_A_TABLE, read->table);
	nla_put_u32(request, KPROF_A_CPU, read->cpu);
	nla_put_u64(request, KPROF_A_FROM, read->position);
	if (read->release)
		nla_put_flag(request, KPROF_A_RELEASE);
	return kprof_link_send(link, take_rows, read, error);
}

bool kprof_drain_counts(struct kprof_link *link, struct kprof_profile *profile, GError **error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct kprof_cpu_row));
	struct table_read read = { .table = KPROF_TABLE_CPUS, .rows = rows };
	struct utsname machine;

	if (!kprof_control_describe(link, profile, error))
		return false;
	if (profile->capture.state == KPROF_STATE_NONE)
		return true;
	if (!read_table(link, profile, &read, error))
		return false;

	for (unsigned int i = 0; i < rows->len; i++) {
		const struct kprof_cpu_row *row = &g_array_index(rows, struct kprof_cpu_row, i);

		kprof_profile_cpu(profile, row->cpu)->counts = *row;
	}
	uname(&machine);
	profile->kernel_release = kprof_profile_text(profile, machine.release, SIZE_MAX);
	profile->host = kprof_profile_text(profile, machine.nodename, SIZE_MAX);
	return true;
}

static bool drain_cpu(struct kprof_link *link, struct kprof_profile *profile,
		      struct kprof_cpu_profile *cpu, enum kprof_sample_handling handling,
		      GError **error)
{
	bool with_rings = handling != KPROF_SAMPLES_LEAVE, take = handling == KPROF_SAMPLES_TAKE;
	uint32_t id = cpu->counts.cpu;
	struct table_read timeline = { KPROF_TABLE_TIMELINE, id, cpu->timeline_read, take, cpu->timeline };
	struct table_read samples = { KPROF_TABLE_SAMPLES, id, cpu->samples_read, take, cpu->samples };
	struct table_read paths = { KPROF_TABLE_PATHS, id, cpu->paths->len, false, cpu->paths };
	struct table_read weights = { KPROF_TABLE_WEIGHTS, id, 0, false, cpu->weights };

	g_array_set_size(cpu->timeline, 0);
	g_array_set_size(cpu->samples, 0);
	g_array_set_size(cpu->weights, 0);
	if ((with_rings && profile->capture.timeline && !read_table(link, profile, &timeline, error)) ||
	    (with_rings && profile->capture.event_count && !read_table(link, profile, &samples, error)) ||
	    !read_table(link, profile, &paths, error) || !read_table(link, profile, &weights, error))
		return false;
	cpu->timeline_read = timeline.position;
	cpu->samples_read = samples.position;
	g_array_set_size(cpu->weights, cpu->paths->len);
	return true;
}

static void add_symbol(struct kprof_profile *profile, const struct kprof_symbol_row *row)
{
	struct kprof_symbol symbol = {
		.name = kprof_profile_text(profile, row->name, sizeof(row->name)),
		.image = kprof_profile_text(profile, row->image, sizeof(row->image)),
		.address = row->address,
		.size = row->size,
	};

	g_array_append_val(profile->symbols, symbol);
	/* A module that has gone may since have been replaced by another build. */
	if (!(row->flags & KPROF_SYMBOL_GONE) &&
	    !g_hash_table_contains(profile->build_ids, symbol.image)) {
		g_autofree char *build_id = kprof_build_id_of_loaded(symbol.image);

		g_hash_table_insert(profile->build_ids, (char *)symbol.image,
				    (char *)kprof_profile_text(profile, build_id, SIZE_MAX));
	}
}

bool kprof_drain(struct kprof_link *link, struct kprof_profile *profile,
		 enum kprof_sample_handling handling, GError **error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct kprof_symbol_row));
	struct table_read symbols = {
		.table = KPROF_TABLE_SYMBOLS,
		.position = profile->symbols->len - 1,
		.rows = rows,
	};

	if (!kprof_drain_counts(link, profile, error))
		return false;
	if (profile->capture.state == KPROF_STATE_NONE)
		return kprof_fail(error, "there is no capture; begin one with 'kprofctl start'");
	kprof_for_each_cpu(cpu, profile)
		if (!drain_cpu(link, profile, cpu, handling, error))
			return false;
	if (!read_table(link, profile, &symbols, error))
		return false;
	for (unsigned int i = 0; i < rows->len; i++)
		add_symbol(profile, &g_array_index(rows, struct kprof_symbol_row, i));
	return true;
}
