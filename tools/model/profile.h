/* SPDX-License-Identifier: GPL-2.0 */
/* A profile's tables, the same whether they came from the module or from a file. */
#ifndef KPROF_PROFILE_H
#define KPROF_PROFILE_H

#include <glib.h>
#include <linux/kprof.h>
#include <stdint.h>

#include "util/cleanup.h"

struct kprof_description {
	uint32_t id;
	uint32_t state;
	uint32_t engine;
	uint32_t hz;
	uint32_t period;
	uint32_t clock_khz;
	uint32_t max_live;
	uint32_t pmu_error;
	uint32_t rate_limit_at_start;	/* perf_event_max_sample_rate */
	uint32_t rate_limit;
	uint64_t clock_zero_ns;	/* the Unix time at which CLOCK_MONOTONIC was 0 */
	uint64_t start_ns;
	uint64_t duration_ns;
	bool narrowed;
	bool scoped;
	bool timeline;
	bool merged;		/* the sum of several runs */
	bool saved;
	unsigned int event_count;
	struct kprof_event events[KPROF_MAX_EVENTS];
};

/* The bits of an address that neither KASLR nor kptr_restrict changes. */
#define KPROF_PAGE_OFFSET 0xfff

struct kprof_symbol {
	const char *name;
	const char *image;
	uint64_t address;
	uint32_t size;
};

struct kprof_cpu_profile {
	struct kprof_cpu_row counts;
	GArray *paths;		/* struct kprof_path_row */
	GArray *weights;	/* struct kprof_weight_row, one for each path */
	GArray *samples;	/* struct kprof_sample_row; while recording, only the latest */
	GArray *timeline;	/* struct kprof_timeline_row; likewise */
	uint64_t samples_read;	/* the positions reached in the module's rings */
	uint64_t timeline_read;
};

struct kprof_profile {
	struct kprof_description capture;
	const char *event_names[KPROF_MAX_EVENTS];
	const char *kernel_release;
	const char *host;
	bool unfinished;	/* its recorder never wrote the last checkpoint */
	bool is_part;		/* of another profile, and so without its timeline */
	uint64_t spare_bytes;	/* what the reader's limits leave for copies of the tables */
	GArray *symbols;	/* struct kprof_symbol; the first stands for all unknown code */
	GPtrArray *cpus;	/* struct kprof_cpu_profile, by rising number */
	GHashTable *build_ids;	/* image -> hex digits */
	GStringChunk *strings;
};

struct kprof_profile *kprof_profile_new(void);
/* Has no CPUs. It shares the symbols and text of @whole, which must outlive it. */
struct kprof_profile *kprof_profile_new_like(const struct kprof_profile *whole);
void kprof_profile_free(struct kprof_profile *profile);
KPROF_DEFINE_AUTO(kprof_profile);

/* These return something that the profile owns, and add it if it is new. */
struct kprof_cpu_profile *kprof_profile_cpu(struct kprof_profile *profile, uint32_t id);
const char *kprof_profile_text(struct kprof_profile *profile, const char *bytes, size_t max_length);
/* For text that is printable already, as that of another profile is. */
const char *kprof_profile_keep(struct kprof_profile *profile, const char *text);

/* Appends a symbol of another profile, and returns its number in this one. */
uint32_t kprof_profile_copy_symbol(struct kprof_profile *profile, struct kprof_symbol symbol);
/* Copies the capture's description, with the names of its events. */
void kprof_profile_copy_capture(struct kprof_profile *profile, const struct kprof_profile *from);
/* Both must be printable. */
void kprof_profile_set_build_id(struct kprof_profile *profile, const char *image, const char *digits);

/* Appends a path that has no weight yet, and returns it. */
uint32_t kprof_cpu_add_path(struct kprof_cpu_profile *cpu, const struct kprof_path_row *path);

/* The sum over all CPUs, except that the calibration is the mean and its spread the widest. */
struct kprof_cpu_row kprof_profile_counts(const struct kprof_profile *profile);

/* NOLINTBEGIN(bugprone-macro-parentheses): cpu is a declarator */
#define kprof_for_each_cpu(cpu, profile)						\
	for (struct kprof_cpu_profile **each = (void *)(profile)->cpus->pdata, *cpu;	\
	     (cpu = each ? *each : NULL); each++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool kprof_profile_is_exact(const struct kprof_profile *profile)
{
	return profile->capture.engine == KPROF_ENGINE_EXACT;
}

static inline bool kprof_profile_is_alloc(const struct kprof_profile *profile)
{
	return profile->capture.engine == KPROF_ENGINE_ALLOC;
}

static inline double kprof_profile_cycles_ns(const struct kprof_profile *profile, double cycles)
{
	return cycles * 1e6 / profile->capture.clock_khz;
}

static inline const struct kprof_path_row *kprof_cpu_path(const struct kprof_cpu_profile *cpu,
							  uint32_t id)
{
	return &g_array_index(cpu->paths, struct kprof_path_row, id);
}

static inline struct kprof_weight_row *kprof_cpu_weight(const struct kprof_cpu_profile *cpu,
							uint32_t id)
{
	return &g_array_index(cpu->weights, struct kprof_weight_row, id);
}

static inline const struct kprof_symbol *kprof_profile_symbol(const struct kprof_profile *profile,
							      uint32_t id)
{
	return &g_array_index(profile->symbols, struct kprof_symbol, id);
}

static inline bool kprof_path_has_task_name(const struct kprof_path_row *path)
{
	return path->kind == KPROF_PATH_TASK || path->kind == KPROF_PATH_KTHREAD;
}

static inline bool kprof_path_has_code(const struct kprof_path_row *path)
{
	return path->kind >= KPROF_PATH_CALL;
}

/* A sample that was taken in user mode or a guest. */
static inline bool kprof_sample_is_outside(const struct kprof_path_row *sample)
{
	return !sample->code.symbol && sample->code.offset == KPROF_OFFSET_OUTSIDE;
}

#endif
