// SPDX-License-Identifier: GPL-2.0
/* Saves the made-up profiles that the consumers are given. */
#include <math.h>

#include "lib/awkward.h"

/* Under "main", "read" takes half of the time and "write" a quarter. */
static void save_known(const char *path, int64_t copy_ns, uint64_t writes)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t server = add_root(profile, 0, KPROF_PATH_TASK, "server");
	uint32_t backup = add_root(profile, 1, KPROF_PATH_TASK, "backup");

	add_chain(profile, 0, server, "main", 50000, 1);
	add_chain(profile, 0, server, "main read", 100000, 40);
	add_chain(profile, 0, server, "main read ext4:copy", copy_ns, 80);
	add_chain(profile, 0, server, "main write", 25000 * (int64_t)writes, writes);
	add_chain(profile, 1, backup, "main ext4:copy", 200000, 20);
	save(profile, path);
}

/* A few functions end most chains, as in a kernel, so the inverted graph is deep too. */
static void save_large(const char *path, unsigned int paths)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	GRand *random = g_rand_new_with_seed(1);

	grow_at_random(profile, random, paths);
	kprof_for_each_cpu(cpu, profile)
		for (uint32_t id = 1; id < cpu->paths->len; id++)
			if (kprof_path_has_code(kprof_cpu_path(cpu, id)))
				g_array_index(cpu->paths, struct kprof_path_row, id).code.symbol =
					(uint32_t)pow(profile->symbols->len, g_rand_double(random));
	save(profile, path);
}

int main(void)
{
	save_large("large.data", 250000);
	save_known("known.data", 400000, 10);
	save_known("slower.data", 800000, 30);
	save(awkward_profile(KPROF_ENGINE_EXACT), "awkward-exact.data");
	save(awkward_profile(KPROF_ENGINE_SAMPLE), "awkward-sampled.data");
	save(as_allocations(awkward_profile(KPROF_ENGINE_SAMPLE)), "awkward-alloc.data");
	save(noisy_profile(1, 1000), "noisy-exact.data");
	save(noisy_profile(2, 1000), "noisy-sampled.data");
	return 0;
}
