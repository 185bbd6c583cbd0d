// SPDX-License-Identifier: GPL-2.0
#include "histogram.h"

/* What the passes over one CPU's paths learn about each. */
struct visit {
	double subtree;
	uint32_t function;
	uint32_t first_child;
	uint32_t next_sibling;
	uint8_t inherited;	/* the domain that it passes on to its callees */
	bool truncated;
};

struct builder {
	struct kprof_histogram *histogram;
	const struct kprof_profile *profile;
	const struct kprof_functions *functions;
	uint8_t *domain_of_function;
	uint32_t *open_calls;	/* by function, on the way to the path being visited */
	bool with_idle;
};

static enum kprof_domain domain_of_function(const struct builder *builder, uint32_t id)
{
	const struct kprof_function *function = kprof_function(builder->functions, id);

	if (id == KPROF_PATH_GUEST)
		return KPROF_DOMAIN_GUEST;
	if (id == KPROF_PATH_IDLE && !builder->with_idle)
		return KPROF_DOMAIN_IDLE;
	if (!strcmp(function->image, "kprof"))
		return KPROF_DOMAIN_PROFILER;
	return KPROF_DOMAIN_KERNEL;
}

/* These enter the guest through code that ftrace cannot see, so it is their self time. */
static bool runs_guest(const struct kprof_function *function)
{
	return g_str_has_prefix(function->image, "kvm_") &&
	       (!strcmp(function->name, "vmx_vcpu_run") || !strcmp(function->name, "svm_vcpu_run"));
}

static enum kprof_domain domain_of_self(const struct builder *builder,
					const struct kprof_path_row *path,
					const struct visit *visit)
{
	if (visit->inherited != KPROF_DOMAIN_KERNEL)
		return visit->inherited;
	if (path->kind == KPROF_PATH_SAMPLE)
		return !path->code.symbol && path->code.offset == KPROF_OFFSET_OUTSIDE ?
			       KPROF_DOMAIN_USER : KPROF_DOMAIN_KERNEL;
	if (kprof_path_has_code(path))
		return runs_guest(kprof_function(builder->functions, visit->function)) ?
			       KPROF_DOMAIN_GUEST : KPROF_DOMAIN_KERNEL;
	if (builder->profile->capture.narrowed)
		return KPROF_DOMAIN_UNSELECTED;
	return path->kind == KPROF_PATH_TASK ? KPROF_DOMAIN_USER : KPROF_DOMAIN_KERNEL;
}

static void add_self(struct builder *builder, const struct kprof_cpu_profile *cpu, uint32_t id,
		     struct visit *visit)
{
	const struct kprof_weight_row *row = kprof_cpu_weight(cpu, id);
	struct kprof_histogram *histogram = builder->histogram;
	enum kprof_domain domain = domain_of_self(builder, kprof_cpu_path(cpu, id), visit);

	histogram->domains[domain].self += (double)row->weight;
	histogram->domains[domain].count += row->count;
	if (domain != KPROF_DOMAIN_KERNEL)
		return;
	visit->subtree = (double)row->weight;
	histogram->bins[visit->function].self += (double)row->weight;
	histogram->bins[visit->function].count += row->count;
	if (visit->truncated)
		histogram->truncated += row->count;
}

/* Depth first without recursion, since a file may hold a path of any length. */
static void add_totals(struct builder *builder, const struct kprof_cpu_profile *cpu,
		       const struct visit *visits)
{
	uint32_t id = visits[0].first_child;

	while (id) {
		const struct visit *visit = &visits[id];

		if (!builder->open_calls[visit->function]++)
			builder->histogram->bins[visit->function].total += visit->subtree;
		if (visit->first_child) {
			id = visit->first_child;
			continue;
		}
		for (; id; id = kprof_cpu_path(cpu, id)->parent) {
			builder->open_calls[visits[id].function]--;
			if (visits[id].next_sibling)
				break;
		}
		id = visits[id].next_sibling;
	}
}

static void add_cpu(struct builder *builder, const struct kprof_cpu_profile *cpu)
{
	g_autofree struct visit *visits = g_new0(struct visit, cpu->paths->len + 1);

	for (uint32_t id = 1; id < cpu->paths->len; id++) {
		const struct kprof_path_row *path = kprof_cpu_path(cpu, id);
		struct visit *visit = &visits[id], *parent = &visits[path->parent];

		visit->function = kprof_function_of(builder->functions, path);
		visit->inherited = parent->inherited != KPROF_DOMAIN_KERNEL ?
			parent->inherited : builder->domain_of_function[visit->function];
		visit->truncated = parent->truncated || path->kind == KPROF_PATH_TRUNCATED;
		visit->next_sibling = parent->first_child;
		parent->first_child = id;
		if (kprof_metric_weighs(&builder->histogram->metric, path))
			add_self(builder, cpu, id, visit);
	}
	for (uint32_t id = cpu->paths->len; id-- > 1;)
		visits[kprof_cpu_path(cpu, id)->parent].subtree += visits[id].subtree;
	add_totals(builder, cpu, visits);
}

/* Noise in the subtracted overhead cancels out in sums; only what is left below zero is cut. */
static void settle(struct kprof_histogram *histogram, unsigned int function_count)
{
	double kernel = 0;

	for (unsigned int i = 0; i < function_count; i++) {
		histogram->bins[i].self = MAX(histogram->bins[i].self, 0);
		kernel += histogram->bins[i].self;
	}
	for (unsigned int i = 0; i < function_count; i++) {
		struct kprof_bin *bin = &histogram->bins[i];

		bin->total = CLAMP(bin->total, bin->self, kernel);
	}
	histogram->domains[KPROF_DOMAIN_KERNEL].self = kernel;
	for (unsigned int i = 0; i < KPROF_DOMAIN_COUNT; i++) {
		histogram->domains[i].self = MAX(histogram->domains[i].self, 0);
		histogram->all.self += histogram->domains[i].self;
		histogram->all.count += histogram->domains[i].count;
	}
}

void kprof_histogram_init(struct kprof_histogram *histogram, const struct kprof_profile *profile,
			  const struct kprof_functions *functions, unsigned int metric,
			  bool with_idle)
{
	unsigned int function_count = functions->list->len;
	g_autofree uint8_t *domains = g_new(uint8_t, function_count);
	g_autofree uint32_t *open_calls = g_new0(uint32_t, function_count);
	struct builder builder = { histogram, profile, functions, domains, open_calls, with_idle };

	*histogram = (struct kprof_histogram){
		.metric = kprof_metric(profile, metric),
		.bins = g_new0(struct kprof_bin, function_count),
	};
	for (uint32_t id = 0; id < function_count; id++)
		domains[id] = domain_of_function(&builder, id);
	kprof_for_each_cpu(cpu, profile)
		add_cpu(&builder, cpu);
	settle(histogram, function_count);
}

void kprof_histogram_clear(struct kprof_histogram *histogram)
{
	g_free(histogram->bins);
}
