// SPDX-License-Identifier: GPL-2.0
#include "file/writer.h"
#include "support.h"
#include "synthetic.h"

struct kprof_profile *new_profile(enum kprof_engine_id engine)
{
	struct kprof_profile *profile = keep(kprof_profile_new());
	bool exact = engine == KPROF_ENGINE_EXACT;

	profile->capture = (struct kprof_description){
		.engine = engine,
		.hz = exact ? 10000000 : KPROF_DEFAULT_HZ,
		.clock_khz = exact ? 1000000 : 0,
		.duration_ns = 1000000000,
		.event_count = !exact,
		.events[0].type = KPROF_EVENT_TIMER,
	};
	profile->event_names[0] = "timer";
	return profile;
}

uint32_t add_symbol(struct kprof_profile *profile, const char *image, const char *name)
{
	struct kprof_symbol symbol = {
		.name = kprof_profile_text(profile, name, SIZE_MAX),
		.image = kprof_profile_text(profile, image, SIZE_MAX),
		.address = 0xffffffff81000000 + 0x100ULL * profile->symbols->len,
		.size = 0x100,
	};

	g_array_append_val(profile->symbols, symbol);
	return profile->symbols->len - 1;
}

uint32_t add_path(struct kprof_cpu_profile *cpu, uint32_t parent, enum kprof_path_kind kind,
		  uint32_t symbol, int64_t weight, uint64_t count)
{
	struct kprof_path_row path = { .parent = parent, .kind = kind };
	struct kprof_weight_row row = { weight, count };

	if (!cpu->paths->len) {
		g_array_append_vals(cpu->paths, &(struct kprof_path_row){}, 1);
		g_array_set_size(cpu->weights, 1);
	}
	if (kprof_path_has_code(&path))
		path.code.symbol = symbol;
	if (kprof_path_has_task_name(&path))
		g_strlcpy(path.task_name, "task", sizeof(path.task_name));
	g_array_append_val(cpu->paths, path);
	g_array_append_val(cpu->weights, row);
	return cpu->paths->len - 1;
}

uint32_t add_root(struct kprof_profile *profile, uint32_t cpu, enum kprof_path_kind kind,
		  const char *task)
{
	struct kprof_cpu_profile *rows = kprof_profile_cpu(profile, cpu);
	uint32_t id = add_path(rows, 0, kind, 0, 0, 0);
	struct kprof_path_row *root = &g_array_index(rows->paths, struct kprof_path_row, id);

	if (kprof_path_has_task_name(root))
		g_strlcpy(root->task_name, task, sizeof(root->task_name));
	return id;
}

static struct kprof_location location_named(struct kprof_profile *profile, char *frame)
{
	char *name = strsep(&frame, "+"), *image = strchr(name, ':') ? strsep(&name, ":") : "kernel";
	uint32_t offset = frame ? g_ascii_strtoull(frame, NULL, 0) : 0;

	for (uint32_t id = 1; id < profile->symbols->len; id++) {
		const struct kprof_symbol *symbol = kprof_profile_symbol(profile, id);

		if (!strcmp(symbol->name, name) && !strcmp(symbol->image, image))
			return (struct kprof_location){ id, offset };
	}
	return (struct kprof_location){ add_symbol(profile, image, name), offset };
}

uint32_t add_chain(struct kprof_profile *profile, uint32_t cpu, uint32_t root, const char *chain,
		   int64_t weight, uint64_t count)
{
	struct kprof_cpu_profile *rows = kprof_profile_cpu(profile, cpu);
	g_auto(GStrv) frames = g_strsplit(chain, " ", -1);
	struct kprof_location site = {};

	for (char **frame = frames; *frame; frame++) {
		struct kprof_location code = location_named(profile, *frame);
		struct kprof_path_row path = { .parent = root, .code = code };

		path.kind = frame[1] ? KPROF_PATH_FRAME : KPROF_PATH_SAMPLE;
		if (kprof_profile_is_exact(profile)) {
			path.kind = KPROF_PATH_CALL;
			path.site = site;
		}
		root = kprof_cpu_add_path(rows, &path);
		site = code;
	}
	*kprof_cpu_weight(rows, root) = (struct kprof_weight_row){ weight, count };
	return root;
}

static uint32_t below(GRand *random, uint32_t limit)
{
	return g_rand_int_range(random, 0, (int)limit);
}

static void add_random_path(struct kprof_profile *profile, struct kprof_cpu_profile *cpu,
			    GRand *random)
{
	enum kprof_path_kind kind = KPROF_PATH_CALL;
	uint32_t parent = 1 + below(random, cpu->paths->len - 1), id;

	if (kprof_cpu_path(cpu, parent)->kind == KPROF_PATH_SAMPLE)
		parent = kprof_cpu_path(cpu, parent)->parent;
	if (!kprof_profile_is_exact(profile))
		kind = g_rand_boolean(random) ? KPROF_PATH_FRAME : KPROF_PATH_SAMPLE;
	id = add_path(cpu, parent, kind, 1 + below(random, profile->symbols->len - 1), 0, 0);
	g_array_index(cpu->paths, struct kprof_path_row, id).code.offset = below(random, 0x100);
}

static void add_random_weight(struct kprof_cpu_profile *cpu, GRand *random)
{
	uint32_t id = below(random, cpu->paths->len);
	enum kprof_path_kind kind = kprof_cpu_path(cpu, id)->kind;
	struct kprof_sample_row sample = { g_rand_int(random), id, below(random, 1 << 22) };

	if (kind != KPROF_PATH_CALL && kind != KPROF_PATH_SAMPLE)
		return;
	kprof_cpu_weight(cpu, id)->weight += 1 + below(random, 1000000);
	kprof_cpu_weight(cpu, id)->count++;
	if (kind == KPROF_PATH_SAMPLE)
		g_array_append_val(cpu->samples, sample);
}

void grow_at_random(struct kprof_profile *profile, GRand *random, unsigned int paths)
{
	for (unsigned int i = 0; i < 2 + paths / 50; i++) {
		g_autofree char *name = g_strdup_printf("function_%u", profile->symbols->len);

		add_symbol(profile, i % 3 ? "kernel" : "driver", name);
	}
	kprof_profile_cpu(profile, below(random, 4) * 100);

	kprof_for_each_cpu(cpu, profile) {
		if (!cpu->paths->len) {
			add_path(cpu, 0, KPROF_PATH_TASK, 0, 0, 0);
			add_path(cpu, 0, KPROF_PATH_HARDIRQ, 0, 0, 0);
		}
		g_array_set_size(cpu->samples, 0);
		for (unsigned int i = 0; i < paths; i++)
			add_random_path(profile, cpu, random);
		for (unsigned int i = 0; i < 2 * paths; i++)
			add_random_weight(cpu, random);
	}
}

void save(const struct kprof_profile *profile, const char *path)
{
	GError *error = NULL;
	struct kprof_writer *writer kprof_auto(kprof_writer) = kprof_writer_open(path, &error);

	if (!writer || !kprof_writer_checkpoint(writer, profile, true, &error))
		fail("%s", error->message);
}
