// SPDX-License-Identifier: GPL-2.0
/* The alloc view: one entry for each call stack that allocates. */
#include <json_tokener.h>

#include "alloc.h"
#include "members.h"
#include "model/sites.h"
#include "rows.h"
#include "util/json_build.h"
#include "util/json_stream.h"
#include "util/phrases.h"
#include "util/tokens.h"

#define DEFAULT_ENTRIES 10

const char *const kprof_site_orders[] = {
	"max-bytes-live", "tot-bytes-allocd", "max-blocks-live", "tot-blocks-allocd",
	"end-bytes-live", NULL
};

static uint64_t key_of(const struct kprof_report *report, const struct kprof_site *site)
{
	const uint64_t keys[] = {
		site->most.bytes, site->total.bytes, site->most.blocks, site->total.blocks,
		site->at_end.bytes,
	};

	return keys[report->site_order];
}

static int largest_first(const void *left, const void *right, void *report)
{
	uint64_t a = key_of(report, *(struct kprof_site *const *)left);
	uint64_t b = key_of(report, *(struct kprof_site *const *)right);

	return (a < b) - (a > b);
}

static bool is_wanted(const struct kprof_report *report, const struct kprof_sites *sites,
		      const struct kprof_site *site)
{
	bool wanted = !report->functions;

	for (unsigned int i = 0; !wanted && i < site->depth; i++)
		wanted = kprof_rows_admit(report, kprof_site_frame(sites, site->stack[i])->function);
	return wanted && key_of(report, site);
}

static GPtrArray *rank(const struct kprof_report *report, const struct kprof_sites *sites)
{
	GPtrArray *ranked = g_ptr_array_new();

	for (unsigned int i = 0; i < sites->list->len; i++)
		if (is_wanted(report, sites, sites->list->pdata[i]))
			g_ptr_array_add(ranked, sites->list->pdata[i]);
	g_ptr_array_sort_with_data(ranked, largest_first, (void *)report);
	return ranked;
}

static char *allocators_of(const struct kprof_site *site)
{
	const char *names[4] = { NULL }, **next = names;

	if (site->total.blocks > site->page_blocks + site->vmalloc_blocks)
		*next++ = "slab";
	if (site->page_blocks)
		*next++ = "pages";
	if (site->vmalloc_blocks)
		*next = "vmalloc";
	return g_strjoinv(", ", (char **)names);
}

static double mean(double sum, uint64_t count)
{
	return count ? sum / (double)count : 0;
}

static char *amount_text(struct kprof_amount amount)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	return g_strdup_printf("%s bytes in %s block%s", COUNT(amount.bytes), COUNT(amount.blocks),
			       amount.blocks == 1 ? "" : "s");
}

static void print_figures(const struct kprof_report *report, const struct kprof_site *site)
{
	double lifetime_ns = mean(site->lifetimes_ns, site->deaths);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	FILE *out = report->out;

	fprintf(out, "tot-alloc: %s (avg size %.2f); %s bytes granted from %s\n",
		PHRASE(amount_text(site->total)), mean((double)site->total.bytes, site->total.blocks),
		COUNT(site->granted_bytes), PHRASE(allocators_of(site)));
	fprintf(out, "at-peak:   %s\n", PHRASE(amount_text(site->at_peak)));
	fprintf(out, "end-live:  %s", PHRASE(amount_text(site->at_end)));
	if (site->at_end.blocks)
		fprintf(out, " (avg age %s)", TIME(mean(site->ages_ns, site->at_end.blocks)));
	if (site->deaths)
		fprintf(out, "\ndeaths:    %s, at avg age %s (%s of the run)\n", COUNT(site->deaths),
			TIME(lifetime_ns),
			PERCENT(lifetime_ns, (double)report->model->profile->capture.duration_ns));
	else
		fputs("\ndeaths:    none\n", out);
}

static void print_alloc(const struct kprof_report *report)
{
	struct kprof_sites *sites kprof_auto(kprof_sites) =
		kprof_sites_new(report->model, report->branches.max_depth);
	uint64_t top = report->top == UINT64_MAX ? DEFAULT_ENTRIES : report->top;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	g_autoptr(GPtrArray) ranked = rank(report, sites);
	FILE *out = report->out;

	fprintf(out, "\n-- all sites; their peak was %s into the run\n",
		TIME((double)report->model->counts.allocs.peak_ns));
	print_figures(report, sites->all);
	for (unsigned int i = 0; i < MIN(ranked->len, top); i++) {
		const struct kprof_site *site = ranked->pdata[i];

		fprintf(out, "\n-- %u of %s by %s\nmax-live:  %s%s\n", i + 1, COUNT(ranked->len),
			kprof_site_orders[report->site_order], site->most_is_sum ? "at most " : "",
			PHRASE(amount_text(site->most)));
		print_figures(report, site);
		for (unsigned int depth = 0; depth < site->depth; depth++)
			fprintf(out, "   %s %s\n", depth ? "by" : "at",
				kprof_site_frame(sites, site->stack[depth])->text);
	}
	if (!ranked->len)
		fprintf(out, "\n# no site has any %s\n", kprof_site_orders[report->site_order]);
}

static void append_figures(GString *text, const struct kprof_site *site)
{
	kprof_append_number(text, "\"tot_bytes_allocd\": ", site->total.bytes);
	kprof_append_number(text, ", \"tot_blocks_allocd\": ", site->total.blocks);
	kprof_append_number(text, ", \"tot_bytes_granted\": ", site->granted_bytes);
	kprof_append_number(text, ", \"page_blocks\": ", site->page_blocks);
	kprof_append_number(text, ", \"vmalloc_blocks\": ", site->vmalloc_blocks);
	kprof_append_number(text, ", \"peak_bytes_live\": ", site->at_peak.bytes);
	kprof_append_number(text, ", \"peak_blocks_live\": ", site->at_peak.blocks);
	kprof_append_number(text, ", \"end_bytes_live\": ", site->at_end.bytes);
	kprof_append_number(text, ", \"end_blocks_live\": ", site->at_end.blocks);
	kprof_append_number(text, ", \"deaths\": ", site->deaths);
	kprof_append_fixed(g_string_append(text, ", \"avg_size\": "), 0,
			   kprof_round(100 * mean((double)site->total.bytes, site->total.blocks)), 2);
	if (site->deaths)
		kprof_append_number(text, ", \"avg_lifetime_ns\": ",
				    kprof_round(mean(site->lifetimes_ns, site->deaths)));
	if (site->at_end.blocks)
		kprof_append_number(text, ", \"avg_age_ns\": ",
				    kprof_round(mean(site->ages_ns, site->at_end.blocks)));
	g_string_append(text, " }");
}

struct listing {
	struct kprof_members members;
	struct kprof_sites *sites;
	GPtrArray *ranked;
};

static void append_stack(GString *text, const struct listing *listing, const struct kprof_site *site,
			 bool with_offsets)
{
	const struct kprof_members *members = &listing->members;

	for (unsigned int depth = 0; depth < site->depth; depth++) {
		const struct kprof_site_frame *frame = kprof_site_frame(listing->sites, site->stack[depth]);

		kprof_members_text(members, text, depth ? ", " : " ", with_offsets ? frame->text :
				   kprof_function(members->functions, frame->function)->name);
	}
}

static void append_site(GString *text, size_t index, void *data)
{
	const struct listing *listing = data;
	const struct kprof_site *site = listing->ranked->pdata[index];

	append_stack(g_string_append(text, "{ \"stack\": ["), listing, site, false);
	append_stack(g_string_append(text, " ], \"frames\": ["), listing, site, true);
	kprof_append_number(text, " ], \"max_bytes_live\": ", site->most.bytes);
	kprof_append_number(text, ", \"max_blocks_live\": ", site->most.blocks);
	g_string_append(text, site->most_is_sum ? ", \"max_is_exact\": false, " :
						  ", \"max_is_exact\": true, ");
	append_figures(text, site);
}

static void free_listing(void *data)
{
	struct listing *listing = data;

	kprof_members_clear(&listing->members);
	g_ptr_array_unref(listing->ranked);
	kprof_sites_free(listing->sites);
	g_free(listing);
}

static void add_alloc_json(const struct kprof_report *report, struct json_object *root)
{
	struct kprof_sites *sites = kprof_sites_new(report->model, report->branches.max_depth);
	struct listing *listing = g_new(struct listing, 1);
	g_autoptr(GString) all = g_string_new("{ ");

	append_figures(all, sites->all);
	kprof_json_add(root, "all_sites", json_tokener_parse(all->str));
	*listing = (struct listing){ kprof_members_of(report), sites, rank(report, sites) };
	kprof_json_add_stream(root, "sites", &(struct kprof_json_stream){
		report->out, MIN(listing->ranked->len, report->top), append_site, listing, free_listing
	});
}

const struct kprof_view kprof_alloc_view = {
	.name = "alloc",
	.options = "function depth sort-by",
	.check = kprof_sites_check,
	.print = print_alloc,
	.add_json = add_alloc_json,
};
