// SPDX-License-Identifier: GPL-2.0
#include "filters.h"
#include "util/quantity.h"

struct kprof_filters *kprof_filters_new(GOptionContext *context)
{
	struct kprof_filters *filters = g_new0(struct kprof_filters, 1);
	const GOptionEntry options[] = {
		{ "image", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters->patterns[KPROF_FACET_IMAGE],
		  "Keep what ran in these modules, or in 'kernel'", "GLOB,..." },
		{ "task", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters->patterns[KPROF_FACET_TASK],
		  "Keep what tasks of these names ran", "GLOB,..." },
		{ "cpu", 'C', 0, G_OPTION_ARG_FILENAME_ARRAY, &filters->patterns[KPROF_FACET_CPU],
		  "Keep what ran on these CPUs", "0,2-3" },
		{ "context", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters->patterns[KPROF_FACET_CONTEXT],
		  "Keep task, kthread, idle, softirq, hardirq or guest context", "NAME,..." },
		{ "idle", 0, 0, G_OPTION_ARG_NONE, &filters->idle,
		  "Count the idle task as kernel time", NULL },
		G_OPTION_ENTRY_NULL
	};

	g_option_context_add_main_entries(context, options, NULL);
	return filters;
}

static bool spell_out_cpus(char ***patterns, GError **error)
{
	g_autoptr(GStrvBuilder) numbers = g_strv_builder_new();
	uint32_t mask[KPROF_MAX_CPUS / 32] = {};

	for (char **range = *patterns; *range; range++)
		if (!kprof_parse_cpus("--cpu", *range, mask, error))
			return false;
	for (unsigned int cpu = 0; cpu < KPROF_MAX_CPUS; cpu++) {
		if (kprof_mask_has_cpu(mask, cpu)) {
			g_autofree char *number = g_strdup_printf("%u", cpu);

			g_strv_builder_add(numbers, number);
		}
	}
	g_strfreev(*patterns);
	*patterns = g_strv_builder_end(numbers);
	return true;
}

/* The kernel keeps only the start of a program's name. */
static void shorten_task_names(char **names)
{
	for (; names && *names; names++)
		if (strlen(*names) >= KPROF_TASK_NAME_LEN && !strpbrk(*names, "*?[\\"))
			(*names)[KPROF_TASK_NAME_LEN - 1] = '\0';
}

bool kprof_filters_resolve(struct kprof_filters *filters, GError **error)
{
	for (unsigned int facet = 0; facet < KPROF_FACET_COUNT; facet++) {
		g_autofree char *option = g_strconcat("--", kprof_facet_names[facet], NULL);

		if (!kprof_parse_list(option, &filters->patterns[facet], UINT_MAX, error))
			return false;
	}
	for (char **name = filters->patterns[KPROF_FACET_CONTEXT]; name && *name; name++) {
		unsigned int index;

		if (!kprof_parse_choice("--context", *name, kprof_context_names, &index, error))
			return false;
		g_free(*name);
		*name = g_strdup(kprof_context_names[index]);
		filters->idle |= KPROF_PATH_TASK + index == KPROF_PATH_IDLE;
	}
	shorten_task_names(filters->patterns[KPROF_FACET_TASK]);
	return !filters->patterns[KPROF_FACET_CPU] ||
	       spell_out_cpus(&filters->patterns[KPROF_FACET_CPU], error);
}

void kprof_filters_free(struct kprof_filters *filters)
{
	for (unsigned int facet = 0; facet < KPROF_FACET_COUNT; facet++)
		g_strfreev(filters->patterns[facet]);
	g_free(filters);
}
