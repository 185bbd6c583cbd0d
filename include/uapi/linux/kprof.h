/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The generic netlink protocol between kprof.ko and kprofctl.
 *
 * The module holds at most one capture:
 *
 *	NONE --START--> RUNNING --STOP--> STOPPED --START, once saved--> RUNNING
 *	  ^----------------+-----RESET-------'
 *
 * Every command needs CAP_PERFMON or CAP_SYS_ADMIN in the initial user
 * namespace. On an exact capture, all but STATUS and reading KPROF_TABLE_CPUS
 * need CAP_SYS_ADMIN. A refusal carries an extended ack that gives the cause
 * and, where one attribute is to blame, points at it.
 *
 * A profile is a set of tables. To get a consistent copy of a running capture,
 * read each CPU's TIMELINE, SAMPLES, PATHS and WEIGHTS in that order, then
 * SYMBOLS: each refers only to rows that the later reads will deliver. The
 * allocation engine's WEIGHTS are as they were when CPUS was last read.
 */
#ifndef _UAPI_LINUX_KPROF_H
#define _UAPI_LINUX_KPROF_H

#include <linux/types.h>

#define KPROF_GENL_NAME		"kprof"
#define KPROF_GENL_VERSION	1

#define KPROF_DEFAULT_HZ	4000	/* also the rate of events beside the exact engine */
#define KPROF_MAX_SAMPLE_HZ	100000	/* faster rates select the exact engine */
#define KPROF_MAX_HZ		1000000000
#define KPROF_MAX_GLOBS		64	/* in each of ONLY, SKIP and LATENCY */
#define KPROF_MAX_GLOB_LEN	255
#define KPROF_MAX_ADDRESSES	16000
#define KPROF_MAX_EVENTS	8
#define KPROF_MAX_CPUS		8192
#define KPROF_MIN_RING_BYTES	(4 << 10)
#define KPROF_MAX_RING_BYTES	(1 << 30)
#define KPROF_MIN_PATHS		256
#define KPROF_MAX_PATHS		(1 << 26)
#define KPROF_MAX_TIMELINE_PATHS 16000000
#define KPROF_MAX_LIVE		1000000000
#define KPROF_TASK_NAME_LEN	16

enum kprof_cmd {
	KPROF_CMD_UNSPEC,
	/* Takes HZ, MAX_PATHS and the options; replies as STATUS. */
	KPROF_CMD_START,
	/* These three refuse to act if given the ID of another capture. */
	KPROF_CMD_STOP,
	KPROF_CMD_RESET,	/* stops the capture and discards it */
	KPROF_CMD_MARK_SAVED,	/* lets the next START discard it */
	/* Replies with STATE and, unless that is NONE, the capture's description. */
	KPROF_CMD_STATUS,
	/* A dump. Takes ID, TABLE, CPU, FROM, RELEASE; each message has ROWS. */
	KPROF_CMD_READ,
};

enum kprof_attr {
	KPROF_A_UNSPEC,
	KPROF_A_PAD,

	/* Settings */
	KPROF_A_HZ,		/* u32 */
	KPROF_A_RING_BYTES,	/* u32: per CPU, down to a power of two; none: no rings */
	KPROF_A_MAX_PATHS,	/* u32: per CPU */
	KPROF_A_ONLY,		/* string, repeated: hook these functions alone */
	KPROF_A_SKIP,		/* string, repeated: do not hook these */
	KPROF_A_LATENCY,	/* string, repeated: also keep the durations of these */
	/* These two stand for a glob: arrays of the lower 32 bits of functions' addresses. */
	KPROF_A_ONLY_AT,
	KPROF_A_LATENCY_AT,
	KPROF_A_EVENT,		/* struct kprof_event, repeated; none: the best clock */
	KPROF_A_PERIOD,		/* u32: events per sample, instead of a rate */
	KPROF_A_CPU_MASK,	/* array of u32, 32 CPUs to a word */
	KPROF_A_PID,		/* u32: a process, its threads and later children */
	KPROF_A_CGROUP_FD,	/* u32: an open cgroup v2 directory */
	KPROF_A_RATE_LIMIT,	/* u32: perf_event_max_sample_rate at the start; only kept */
	KPROF_A_BINDING,	/* u32: enum kprof_binding */
	KPROF_A_TIMELINE,	/* flag: the exact engine also records each call */
	KPROF_A_ALLOC,		/* flag: the allocation engine, which has no use for HZ */
	KPROF_A_MAX_LIVE,	/* u32: blocks that it has room for; default by memory size */
	KPROF_A_OWN_NAME,	/* string: it leaves out what tasks of this name allocate */

	/* Description, with HZ, EVENT, PERIOD, RATE_LIMIT, TIMELINE and MAX_LIVE */
	KPROF_A_ID,		/* u32: differs from one capture to the next */
	KPROF_A_STATE,		/* u32: enum kprof_state */
	KPROF_A_ENGINE,		/* u32: enum kprof_engine_id */
	KPROF_A_START_NS,	/* u64: CLOCK_MONOTONIC */
	KPROF_A_DURATION_NS,	/* u64 */
	KPROF_A_CLOCK_KHZ,	/* u32: the rate of the exact engine's cycles */
	KPROF_A_PMU_ERROR,	/* u32: errno that made the default fall back to the timer */
	KPROF_A_NARROWED,	/* flag: ONLY was given */
	KPROF_A_SCOPED,		/* flag: PID or CGROUP_FD was given */
	KPROF_A_SAVED,		/* flag */

	/* Reading */
	KPROF_A_TABLE,		/* u32: enum kprof_table */
	KPROF_A_CPU,		/* u32 */
	KPROF_A_FROM,		/* u64: the first row wanted; in a reply, the first sent */
	KPROF_A_RELEASE,	/* flag: a ring's rows before FROM may be overwritten */
	KPROF_A_ROWS,		/* array of the table's struct */

	__KPROF_A_COUNT,
	KPROF_A_MAX = __KPROF_A_COUNT - 1
};

enum kprof_state {
	KPROF_STATE_NONE,
	KPROF_STATE_RUNNING,
	KPROF_STATE_STOPPED,
};

/* What becomes of a running capture when the socket that started it closes. */
enum kprof_binding {
	KPROF_BINDING_NONE,
	KPROF_BINDING_STOP,
	KPROF_BINDING_DISCARD,
};

enum kprof_engine_id {
	KPROF_ENGINE_SAMPLE,
	KPROF_ENGINE_EXACT,
	KPROF_ENGINE_ALLOC,
};

enum kprof_table {
	KPROF_TABLE_CPUS,	/* struct kprof_cpu_row, one per CPU that took part */
	KPROF_TABLE_SYMBOLS,	/* struct kprof_symbol_row; row N is symbol N + 1 */
	KPROF_TABLE_PATHS,	/* per CPU: struct kprof_path_row; rows never change */
	KPROF_TABLE_WEIGHTS,	/* per CPU: struct kprof_weight_row, one per path */
	KPROF_TABLE_SAMPLES,	/* per CPU, a ring: struct kprof_sample_row */
	KPROF_TABLE_TIMELINE,	/* per CPU, a ring: struct kprof_timeline_row */
	__KPROF_TABLE_COUNT
};

/* kprof's own timer, which counts nanoseconds. */
#define KPROF_EVENT_TIMER	0xffffffffU

/* The fields of struct perf_event_attr, for its four core types. */
struct kprof_event {
	__u32 type;
	__u32 reserved;
	__u64 config;
	__u64 config1;
	__u64 config2;
	char name[104];		/* only kept, for whoever reads the profile */
};

/* produced = samples in the tree + lost + in_hook */
struct kprof_event_counts {
	__u64 produced;
	__u64 lost;		/* arrived while another sample was being stored */
	__u64 in_hook;		/* landed in the exact engine's hook */
	__u64 throttled;	/* times that perf stopped the counter or the timer backed off */
	__u64 counted;		/* events, whether sampled or not */
	__u64 enabled_ns;
	__u64 running_ns;	/* less than enabled_ns if the counter was shared */
	__u64 error;		/* errno, if the event could not be armed on this CPU */
};

/* Over all CPUs of a stopped capture, entries = returns + open + missed. */
struct kprof_call_counts {
	__u64 entries;
	__u64 returns;
	__s64 open;		/* calls move between CPUs, so only the sum has meaning */
	__u64 missed;		/* counted but not timed: no room for the return address */
	__s64 kernel_cycles;	/* in functions, idle and overhead left out */
	__u64 slow_cycles;	/* overhead that was measured instead of calibrated */
	__u64 cost_cycles;	/* calibrated overhead of one call */
	__s64 callee_cycles;	/* the part of that which falls between entry and return */
	__s64 after_slow_cycles; /* and what follows a measured stretch */
	__u64 spread_cycles;	/* interquartile range of that calibration */
	__u64 off_timeline;	/* returns that found the timeline's ring full */
};

struct kprof_unwind_counts {
	__u64 slow;		/* chains that the kernel's unwinder had to supply */
	__u64 checked;		/* compared with the kernel's: see the parameter check_unwinder */
	__u64 mismatched;
};

/* For the whole capture, in one CPU's row: allocations = frees + live + untracked. */
struct kprof_alloc_counts {
	__u64 allocations;
	__u64 frees;
	__u64 untracked;	/* found the live table full: in the totals, but never live */
	__u64 missed;		/* calls that were not seen: in an NMI, or by a busy kretprobe */
	__u64 unseen_frees;	/* frees that showed only when the address was used again */
	__u64 slow_unwinds;
	__u64 peak_ns;		/* from the start to the latest peak of the live bytes */
};

struct kprof_cpu_row {
	__u32 cpu;
	__u32 error;		/* errno, if the CPU came online and could not be armed */
	__u64 active_ns;
	__u64 memory_bytes;
	__u64 paths;
	__u64 cut;		/* calls and samples that found the tree full */
	__u64 ring_dropped;	/* samples that are in the tree but have no row */
	struct kprof_call_counts calls;
	struct kprof_unwind_counts unwinds;
	struct kprof_alloc_counts allocs;
	struct kprof_event_counts events[KPROF_MAX_EVENTS];
};

#define KPROF_SYMBOL_GONE	1	/* its text has been unloaded */
/* The name of a stretch of a module that none of its symbols covers. */
#define KPROF_UNKNOWN_NAME	"[unknown]"

struct kprof_symbol_row {
	__u64 address;		/* only the offset in its page, if the reader may not know */
	__u32 size;
	__u32 flags;
	char image[64];		/* "kernel", "bpf" or a module */
	char name[512];
};

enum kprof_path_kind {
	KPROF_PATH_TOP,		/* path 0, the parent of every root */

	/* Roots */
	KPROF_PATH_TASK,	/* has task_name; its own weight is user mode */
	KPROF_PATH_KTHREAD,	/* has task_name */
	KPROF_PATH_IDLE,
	KPROF_PATH_SOFTIRQ,
	KPROF_PATH_HARDIRQ,
	KPROF_PATH_GUEST,	/* a virtual machine was running */

	/* Markers, children of a root */
	KPROF_PATH_CUT,		/* the tree was full: functions without their callers */
	KPROF_PATH_TRUNCATED,	/* the outer frames could not be unwound */

	KPROF_PATH_LATENCY,	/* a leaf under a CALL: code.offset is a bucket of durations */

	KPROF_PATH_CALL,	/* a hooked function, with its call site */
	KPROF_PATH_FRAME,	/* a caller that unwinding found; code is inside its call */
	KPROF_PATH_SAMPLE,	/* a leaf: the PC */
	__KPROF_PATH_COUNT
};

/* The durations in one bucket agree in their leading one and this many bits after it. */
#define KPROF_LATENCY_BITS	5

/* With symbol 0: the PC was in user mode or in a guest. */
#define KPROF_OFFSET_OUTSIDE	0xffffffffU

struct kprof_location {
	__u32 symbol;		/* 0 if unknown */
	__u32 offset;
};

struct kprof_path_row {
	__u32 parent;		/* always an earlier row */
	__u16 kind;
	__u16 event;		/* of a SAMPLE; in the allocation engine, an enum kprof_figure */
	union {
		struct {
			struct kprof_location code;
			struct kprof_location site;
		};
		char task_name[KPROF_TASK_NAME_LEN];	/* padded with zeros */
	};
};

/*
 * A SAMPLE has the sum of its periods and the number of samples. A LATENCY
 * has the longest duration in its bucket, in ns, and the number of calls. Any
 * other path has the exact engine's self cycles and calls; the cycles are net
 * of calibrated overhead, so noise can leave them below zero.
 */
struct kprof_weight_row {
	__s64 weight;
	__u64 count;
};

/*
 * The allocation engine gives each call that allocates one SAMPLE for each of
 * these, all in one CPU's tree. In the first five, the weight is bytes and the
 * count is blocks.
 */
enum kprof_figure {
	KPROF_FIGURE_TOTAL,	/* as requested, like the next three */
	KPROF_FIGURE_AT_END,	/* still live */
	KPROF_FIGURE_AT_PEAK,	/* live when all sites together last had the most bytes */
	KPROF_FIGURE_MAX,	/* live when this site first had the most bytes */
	KPROF_FIGURE_GRANTED,	/* the total, as the allocator rounded it up */
	KPROF_FIGURE_LIFETIME,	/* of all freed blocks: weight + (count << LIFETIME_SHIFT) ns */
	KPROF_FIGURE_FATES,	/* weight: the live blocks' ages, in AGE_UNIT_NS; count: frees */
	KPROF_FIGURE_SOURCES,	/* of the total blocks; weight: from vmalloc; count: pages */
	__KPROF_FIGURE_COUNT
};

#define KPROF_LIFETIME_SHIFT	30
#define KPROF_AGE_UNIT_NS	1024

struct kprof_sample_row {
	__u64 time_ns;		/* CLOCK_MONOTONIC */
	__u32 path;
	__u32 tid;
};

/*
 * A timeline record is little-endian and unaligned. It begins with 16 bits: its
 * type in the lowest two, and above them the cycles since the record before.
 */
enum kprof_record_type {
	KPROF_RECORD_RETURN,	/* of the latest open call in this context */
	KPROF_RECORD_ENTRY,	/* the call's path follows, in 24 bits */
	KPROF_RECORD_PAUSE,	/* the cycles were the hook's own */
	KPROF_RECORD_EXTENDED,	/* has an enum kprof_extended_record instead of cycles */
};

#define KPROF_RECORD_TYPE_BITS	2
#define KPROF_RECORD_MAX_CYCLES	0x3fff
#define KPROF_RECORD_PATH_BYTES	3

enum kprof_extended_record {
	KPROF_EXTENDED_CONTEXT,	/* a struct kprof_timeline_context follows */
	KPROF_EXTENDED_WAIT,	/* 64 bits of cycles follow */
	KPROF_EXTENDED_PAUSE,	/* likewise, the hook's own */
};

/* What runs from here on. In each row, one comes before any entry or return. */
struct kprof_timeline_context {
	__u64 time_ns;		/* CLOCK_MONOTONIC */
	__u32 cycles_ago;	/* from this point of the timeline to time_ns */
	__u32 root;		/* a path; 0 for a task that is not profiled */
	__u32 tid;
	__u32 switches;		/* rises by one from each run of the task to the next */
};

struct kprof_timeline_row {
	__u32 sequence;		/* skips where something was not recorded */
	__u32 size;
	__u8 records[2040];
};

#endif
