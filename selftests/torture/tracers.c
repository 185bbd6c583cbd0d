// SPDX-License-Identifier: GPL-2.0
/* Each engine beside the kernel's own tracers. */
#include "support/each_engine.h"
#include "support/neighbour.h"

#define COUNT_LINES	" | sort | uniq -c"
#define ROUNDS_OF(line)	G_STRINGIFY(WATCHED_ROUNDS) " " line

static pid_t perf;

static void attach_graph(void)
{
	write_file(TRACING "set_ftrace_filter", "*socketpair* fixture_s*");
	write_file(TRACING "current_tracer", "function_graph");
}

static const char *detach_graph(void)
{
	const char *seen = run("grep -oE '[a-z_0-9]+( .kprof_fixture.)?[(][)]' " TRACING "trace" COUNT_LINES);

	write_file(TRACING "current_tracer", "nop");
	write_file(TRACING "set_ftrace_filter", "\n");
	return seen;
}

TEST_F(engine, function_graph)
{
	EXPECT_TRUE(lives_with(variant->engine, &(struct neighbour){
		attach_graph, detach_graph, ROUNDS_OF("unix_socketpair") }));
}

static void attach_kretprobes(void)
{
	write_file(TRACING "trace", "");
	write_file(TRACING "kprobe_events", "r:pair unix_socketpair\nr:split fixture_split\n");
	write_file(TRACING "events/kprobes/pair/trigger", "stacktrace");
	write_file(TRACING "events/kprobes/enable", "1");
}

/* Not the caller in the event itself, which like _RET_IP_ may be the trampoline. */
static const char *detach_kretprobes(void)
{
	const char *seen = run("grep -oE '(pair|split):|^ => .*' " TRACING "trace" COUNT_LINES);

	write_file(TRACING "events/kprobes/enable", "0");
	write_file(TRACING "events/kprobes/pair/trigger", "!stacktrace");
	write_file(TRACING "kprobe_events", "");
	return seen;
}

TEST_F(engine, kretprobes)
{
	EXPECT_TRUE(lives_with(variant->engine, &(struct neighbour){
		attach_kretprobes, detach_kretprobes, ROUNDS_OF(" => do_syscall_64") }));
}

/* perf answers its control pipe once it is recording. */
static void attach_perf_as(const char *command)
{
	run("rm -f ask answer perf.data && mkfifo ask answer");
	perf = run_in_background("perf %s -q -N -B --synth no --no-bpf-event -m 512 --control fifo:ask,answer -o perf.data",
				 command);
	run("echo ping >ask && head -n 1 answer");
}

static void attach_perf(void)
{
	write_file(TRACING "kprobe_events", "p:pair unix_socketpair\n");
	attach_perf_as("record -a -g --kernel-callchains -e kprobes:pair");
}

static const char *detach_perf(void)
{
	finish(perf, SIGINT);
	write_file(TRACING "kprobe_events", "");
	return run("perf script -F event,ip | grep ." COUNT_LINES);
}

TEST_F(engine, perf_call_chains)
{
	EXPECT_TRUE(lives_with(variant->engine, &(struct neighbour){
		attach_perf, detach_perf, ROUNDS_OF("kprobes:pair") }));
}

static void attach_perf_sched(void)
{
	attach_perf_as("sched record");
}

/* A task's birth and last switch are the events that do not depend on the load. */
static const char *detach_perf_sched(void)
{
	pid_t sleeper = fixture_in_child("sleeper", FIXTURE_SLEEP, 20);

	finish(sleeper, 0);
	finish(perf, SIGINT);
	return run("perf script -F event,trace | grep -oE 'prev_pid=%d .*prev_state=[XZ]|child_pid=%d$' | cut -d= -f1" COUNT_LINES,
		   sleeper, sleeper);
}

TEST_F(engine, perf_sched_record)
{
	EXPECT_TRUE(lives_with(variant->engine, &(struct neighbour){
		attach_perf_sched, detach_perf_sched, "1 prev_pid" }));
}

TEST_HARNESS_MAIN
