// SPDX-License-Identifier: GPL-2.0
/* The engines under torture, and work that each must be seen to have profiled. */
#include <sys/socket.h>
#include <unistd.h>

#include "torture.h"

void do_known_work(unsigned int rounds)
{
	while (rounds--) {
		int ends[2];

		if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
			fail("cannot make a socket pair");
		close(ends[0]);
		close(ends[1]);
		fixture(FIXTURE_SPLIT, 10);
	}
}

static bool saw_samples(struct json_object *report, [[maybe_unused]] unsigned int rounds)
{
	return number(function(report, "fixture_split"), "/total_ns") > 0;
}

static bool saw_calls(struct json_object *report, unsigned int rounds)
{
	return is_near("calls", number(function(report, "unix_socketpair"), "/calls"), rounds, 0) &&
	       is_near("calls", number(function(report, "fixture_share_60"), "/calls"), 10 * rounds, 0);
}

static bool saw_sockets([[maybe_unused]] struct json_object *report, unsigned int rounds)
{
	struct json_object *sites = run_json("kprofctl report --view alloc --function sk_prot_alloc --json");
	double blocks = 0, live_bytes = 0;

	for (struct json_object **site = elements(sites, "/sites"); *site; site++) {
		if (g_regex_match_simple("^sk_prot_alloc.*<__sys_socketpair<.*<do_syscall_64<", stack_of(*site), 0, 0)) {
			blocks += number(*site, "/tot_blocks_allocd");
			live_bytes += number(*site, "/end_bytes_live");
		}
	}
	return is_near("sockets", blocks, 2 * rounds, 0) && is_near("live bytes", live_bytes, 0, 0);
}

const struct engine sample_engine = { "-e timer,page-faults --hz 2k", false, saw_samples };
const struct engine exact_engine = { "--hz 10M -e timer -c 2M --latency unix_socketpair", true, saw_calls };
const struct engine timeline_engine = { "--timeline --buffer 4M", true, saw_calls };
const struct engine alloc_engine = { "--alloc", false, saw_sockets };

const char *narrowed(const struct engine *engine)
{
	if (!engine->hooks_calls)
		return engine->options;
	return keep(g_strconcat(engine->options, " --only '" KNOWN_FUNCTIONS "'", NULL));
}
