// SPDX-License-Identifier: GPL-2.0
#include "members.h"
#include "util/text.h"
#include "util/tokens.h"

struct kprof_members kprof_members_of(const struct kprof_report *report)
{
	return (struct kprof_members){
		kprof_ranked(report)->metric, report->model->functions,
		g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
}

void kprof_members_clear(struct kprof_members *members)
{
	g_hash_table_unref(members->quoted);
}

void kprof_members_text(const struct kprof_members *members, GString *text, const char *before,
			const char *name)
{
	char *quoted = g_hash_table_lookup(members->quoted, name);

	if (!quoted) {
		quoted = kprof_quote(name);
		g_hash_table_insert(members->quoted, (char *)name, quoted);
	}
	g_string_append(g_string_append(text, before), quoted);
}

void kprof_members_percent(GString *text, const char *before, double part, double whole)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), "%.6g", kprof_percent(part, whole));
	g_string_append(g_string_append(text, before), digits);
}

void kprof_members_weight(const struct kprof_members *members, GString *text, const char *key,
			  double weight)
{
	g_string_append(g_string_append(text, ", \""), key);
	kprof_append_number(text, members->metric.ns_per_unit > 0 ? "_ns\": " : "\": ",
			    kprof_round(kprof_metric_scale(&members->metric, weight)));
}
