/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A capture: its settings, its data on each CPU, and the engines that fill it.
 *
 * Lock order: kprof_lock, capture->cpus_lock, the CPU hotplug lock.
 * capture->names_lock nests inside kprof_lock alone.
 */
#ifndef KPROF_CAPTURE_H
#define KPROF_CAPTURE_H

#include <linux/mutex.h>
#include <linux/netlink.h>
#include <linux/notifier.h>
#include <linux/workqueue.h>

#include "ring.h"
#include "scope.h"
#include "symbols.h"
#include "tree.h"

struct kprof_capture;
struct kprof_sampler;
struct kprof_unwinder;

/* A START request. The attributes are valid only until it is answered. */
struct kprof_request {
	struct netlink_ext_ack *extack;
	const struct nlattr *only[KPROF_MAX_GLOBS];
	const struct nlattr *skip[KPROF_MAX_GLOBS];
	const struct nlattr *latency[KPROF_MAX_GLOBS];
	const struct nlattr *events[KPROF_MAX_EVENTS];
	unsigned int only_count;
	unsigned int skip_count;
	unsigned int latency_count;
	unsigned int event_count;
	const struct nlattr *cpu_mask;
	const struct nlattr *pid;
	const struct nlattr *cgroup_fd;
	const struct nlattr *own_name;
	u32 hz;
	u32 period;
	u32 ring_bytes;
	u32 max_paths;
	u32 rate_limit;
	u32 max_live;
	bool alloc;
	bool timeline;
	enum kprof_binding binding;
	u32 owner_portid;	/* 0 unless the capture is bound to a socket */
};

/* The exact engine's overhead, in cycles, by the function that would be billed for it. */
struct kprof_costs {
	s64 caller;
	s64 callee;
	s64 after_slow_path;	/* added to the callee's when the guess was wrong */
	/* Added where a function has two callbacks, which ftrace calls from a list. */
	s64 shared_caller;
	s64 shared_callee;
};

struct kprof_cpu {
	struct kprof_tree tree;
	struct kprof_ring samples;
	struct kprof_ring timeline;
	u64 samples_dropped;
	u32 timeline_sequence;
	struct kprof_capture *capture;
	struct kprof_sampler *sampler;
	struct kprof_unwinder *unwinder;	/* NULL in an exact capture */
	struct kprof_call_counts calls;
	struct kprof_costs costs;
	struct kprof_alloc_counts allocs;
	size_t engine_bytes;
	unsigned int id;
	int error;
	bool armed;		/* cleared when the CPU goes offline */
	bool calibrating;	/* a scratch copy: it covers any task and plants no seeds */
	bool running;		/* written on this CPU with interrupts off */
	u64 started_ns;
	u64 active_ns;
};

/* Those that start and stop a CPU run on it with interrupts off; the others may sleep. */
struct kprof_engine {
	int (*attach)(struct kprof_capture *capture, const struct kprof_request *request);
	/* Called again each time the CPU comes back online. */
	int (*cpu_arm)(struct kprof_cpu *cpu);
	void (*cpu_start)(struct kprof_cpu *cpu);
	/* Optional: whether the code that cpu_stop() would interrupt can bear it. */
	bool (*cpu_may_stop)(void);
	void (*cpu_stop)(struct kprof_cpu *cpu);
	void (*cpu_report)(struct kprof_cpu *cpu, struct kprof_cpu_row *row);
	/* Optional: brings the trees and counts of a running capture up to date for a reader. */
	void (*settle)(struct kprof_capture *capture);
	/* Optional: refills what the engine's hot paths draw on. */
	void (*replenish)(void);
	void (*detach)(struct kprof_capture *capture);
};

struct kprof_capture {
	u32 id;
	enum kprof_state state;
	enum kprof_engine_id engine_id;
	enum kprof_binding binding;
	bool saved;
	u64 start_ns;
	u64 stop_ns;

	u32 hz;
	u32 period;
	u32 ring_bytes;
	u32 max_paths;
	u32 rate_limit;
	u32 clock_khz;
	u32 max_live;
	bool narrowed;		/* by --only */
	bool filtered;		/* by that or --skip */
	bool timeline;
	struct kprof_event events[KPROF_MAX_EVENTS];
	unsigned int event_count;
	int pmu_error;
	struct kprof_scope scope;

	/* The one that engine_id names, and beside the exact engine perhaps the sampler. */
	const struct kprof_engine *engines[2];
	unsigned int engine_count;

	struct xarray cpus;
	struct mutex cpus_lock;		/* arming, starting and stopping CPUs; paused */
	bool paused;
	struct hlist_node hotplug_link;
	struct work_struct arm_work;
	struct notifier_block pm_notifier;

	struct mutex names_lock;	/* symbols; each tree's rows and named */
	struct kprof_symbols symbols;
	struct notifier_block module_notifier;
	struct delayed_work name_work;
	struct irq_work grow_request;
	struct delayed_work grow_work;
};

extern struct mutex kprof_lock;
/* NULL in KPROF_STATE_NONE. This and the functions below need kprof_lock. */
extern struct kprof_capture *kprof_capture;
/* The socket that the running capture is bound to, or 0. May be read without the lock. */
extern u32 kprof_owner_portid;
extern struct workqueue_struct *kprof_workqueue;

int kprof_capture_start(const struct kprof_request *request);
void kprof_capture_stop(void);
void kprof_capture_discard(void);

static inline bool kprof_rate_is_exact(u32 hz)
{
	return hz > KPROF_MAX_SAMPLE_HZ;
}

static inline u32 kprof_sample_hz(const struct kprof_capture *capture)
{
	return capture->engine_id == KPROF_ENGINE_EXACT ? KPROF_DEFAULT_HZ : capture->hz;
}

/* Sets the message of an extended ack and evaluates to @err. */
#define kprof_refuse(extack, attr, err, message)	\
({							\
	NL_SET_ERR_MSG_ATTR(extack, attr, message);	\
	err;						\
})

#endif
