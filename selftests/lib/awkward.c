// SPDX-License-Identifier: GPL-2.0
#include "awkward.h"
#include "support.h"

const char *const awkward_names[] = {
	"</script><img src=x onerror='window.injected=1'>", "<!--<script>", "\"];injected=1//",
	"semi;colon", "ends in 12", " padded ", "(1) paren", "(2)", "new\nline\r", "fn=main", "# note",
	"back\\slash", "\xff\xfe\x80", "\xe2\x80\xa8\xc3\xa9", "a::b<c>(d)", "%s%n&amp;", "__proto__", "",
	NULL
};

struct kprof_profile *awkward_profile(enum kprof_engine_id engine)
{
	struct kprof_profile *profile = new_profile(engine);
	struct kprof_cpu_profile *cpu = kprof_profile_cpu(profile, 0);
	uint32_t entry = add_symbol(profile, "kernel", "entry");
	bool exact = engine == KPROF_ENGINE_EXACT;

	profile->host = kprof_profile_text(profile, awkward_names[0], SIZE_MAX);
	profile->kernel_release = kprof_profile_text(profile, awkward_names[1], SIZE_MAX);
	for (uint32_t n = 1; awkward_names[n - 1]; n++) {
		const char *name = awkward_names[n - 1];
		uint32_t path = add_root(profile, 0, KPROF_PATH_TASK, name);

		path = add_path(cpu, path, exact ? KPROF_PATH_CALL : KPROF_PATH_FRAME, entry, 0, 0);
		path = add_path(cpu, path, exact ? KPROF_PATH_CALL : KPROF_PATH_SAMPLE,
				add_symbol(profile, n % 2 ? "kernel" : name, name), 1000 * n, n);
		for (uint32_t i = 0; i < n && !exact; i++)
			g_array_append_vals(cpu->samples, &(struct kprof_sample_row){
				1000000 * n + 1000 * i, path, n
			}, 1);
	}
	return profile;
}

struct kprof_profile *noisy_profile(uint32_t seed, unsigned int paths)
{
	struct kprof_profile *profile = new_profile(seed % 2 ? KPROF_ENGINE_EXACT : KPROF_ENGINE_SAMPLE);
	GRand *random = keep(g_rand_new_with_seed(seed));

	for (uint32_t cpu = 0; cpu < 2; cpu++) {
		add_root(profile, cpu, KPROF_PATH_TASK, "shell");
		add_root(profile, cpu, KPROF_PATH_KTHREAD, "kworker/0:1");
		add_root(profile, cpu, KPROF_PATH_SOFTIRQ, NULL);
		add_root(profile, cpu, KPROF_PATH_IDLE, NULL);
	}
	grow_at_random(profile, random, paths);
	if (!kprof_profile_is_exact(profile))
		return profile;
	profile->capture.clock_khz = 2994375;
	kprof_for_each_cpu(cpu, profile)
		for (uint32_t id = 1; id < cpu->paths->len; id++)
			if (!g_rand_int_range(random, 0, 10))
				kprof_cpu_weight(cpu, id)->weight /= -100;
	return profile;
}

struct kprof_profile *as_allocations(struct kprof_profile *profile)
{
	profile->capture.engine = KPROF_ENGINE_ALLOC;
	profile->capture.event_count = 0;
	kprof_for_each_cpu(cpu, profile) {
		g_array_set_size(cpu->samples, 0);
		for (uint32_t id = 1, count = cpu->paths->len; id < count; id++) {
			struct kprof_path_row path = *kprof_cpu_path(cpu, id);

			while (path.kind == KPROF_PATH_SAMPLE && ++path.event < __KPROF_FIGURE_COUNT) {
				uint32_t figure = kprof_cpu_add_path(cpu, &path);

				*kprof_cpu_weight(cpu, figure) = *kprof_cpu_weight(cpu, id);
			}
		}
	}
	return profile;
}
