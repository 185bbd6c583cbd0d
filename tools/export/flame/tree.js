// SPDX-License-Identifier: GPL-2.0
// The stacks of one profile, or of an old and a new, and the boxes that they merge into.
//
// A profile has "frames", each a kind and a label, and "stacks": a depth and a frame
// for each, depth first from the top. "columns" are each metric and then its count,
// with a "self" figure for every stack.

const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);

// A side is one profile. Its stacks are numbered after those of the side before.
class Tree {
	constructor(profiles) {
		const size = sum(profiles, profile => profile.stacks.length / 2);

		this.profiles = profiles;
		this.frames = [];
		this.tops = [];
		this.frame = new Int32Array(size);
		this.parent = new Int32Array(size);
		this.end = new Int32Array(size);	// of its subtree
		this.side = new Uint8Array(size);
		this.recursive = new Uint8Array(size);

		const known = new Map();
		let top = 0;

		for (const profile of profiles) {
			this.addSide(top, profile.stacks, profile.frames.map(([kind, label]) => {
				const key = `${kind} ${label}`;

				if (!known.has(key))
					known.set(key, this.frames.push({ kind, label }) - 1);
				return known.get(key);
			}));
			top += profile.stacks.length / 2;
		}
	}

	addSide(top, stacks, frameIds) {
		const open = new Int32Array(this.frames.length), chain = [];
		const end = top + stacks.length / 2;
		const unwind = (depth, next) => {
			while (chain.length > depth) {
				const left = chain.pop();

				this.end[left] = next;
				open[this.frame[left]]--;
			}
		};

		for (let id = top, i = 0; id < end; id++, i += 2) {
			unwind(stacks[i], id);
			this.frame[id] = frameIds[stacks[i + 1]];
			this.parent[id] = id === top ? -1 : chain[chain.length - 1];
			this.recursive[id] = open[this.frame[id]]++ > 0;
			chain.push(id);
		}
		unwind(0, end);
		this.side.fill(this.tops.push(top) - 1, top, end);
	}

	column(index, inclusive) {
		const figures = new Float64Array(this.frame.length);

		this.profiles.forEach((profile, side) =>
			figures.set(profile.columns[index].self, this.tops[side]));
		for (let id = figures.length - 1; inclusive && id > 0; id--)
			if (this.parent[id] >= 0)
				figures[this.parent[id]] += figures[id];
		return figures;
	}

	// Takes its figures from this column, and the count that goes with it, from now on.
	weigh(index) {
		const count = index | 1;

		this.hasCalls = this.profiles.every(profile => profile.columns[count].name === "calls");
		this.self = this.column(index, false);
		this.total = this.column(index, true);
		this.selfCount = this.column(count, false);
		// A call belongs to one function, but a sample to all of its callers too.
		this.totalCount = this.hasCalls ? this.selfCount : this.column(count, true);
	}

	isTask(id) {
		return this.frames[this.frame[id]].kind === "task";
	}

	noFigures() {
		return this.profiles.map(() => ({ total: 0, self: 0, count: 0 }));
	}

	// As in the flat report, a recursive function's total counts once.
	functions() {
		const rows = new Map();

		this.frame.forEach((frame, id) => {
			if (this.parent[id] < 0 || this.isTask(id))
				return;
			if (!rows.has(frame))
				rows.set(frame, { frame, label: this.frames[frame].label, sides: this.noFigures() });

			const figures = rows.get(frame).sides[this.side[id]];

			figures.self += this.self[id];
			figures.total += this.recursive[id] ? 0 : this.total[id];
			figures.count += this.selfCount[id];
		});
		return [...rows.values()];
	}

	// The weight of the chains that have any of these frames.
	weightThrough(matches, side) {
		const top = this.tops[side];
		let weight = 0;

		for (let id = top + 1; id < this.end[top];) {
			const hit = matches[this.frame[id]];

			weight += hit ? this.total[id] : 0;
			id = hit ? this.end[id] : id + 1;
		}
		return weight;
	}
}

// Boxes are divided only once they are drawn, as the inverted tree is far larger than the
// profile. Until then a box has strands: pairs of the stack that a strand has reached and
// the one whose figures it carries.
class Boxes {
	// view: inverted, tasks, focus (a frame, or null) and side, which gives the widths.
	constructor(tree, view) {
		const own = view.inverted && view.focus === null;

		this.tree = tree;
		this.view = view;
		this.weights = own ? tree.self : tree.total;
		this.counts = own ? tree.selfCount : tree.totalCount;
		this.root = this.newBox(view.focus, null);
		if (view.focus === null)
			tree.tops.forEach(top => this.add(this.root, top, top, tree.total, tree.totalCount));
		else
			tree.frame.forEach((frame, id) => {
				if (frame === view.focus && !tree.recursive[id])
					this.add(this.root, id, id);
			});
	}

	newBox(frame, parent) {
		return {
			first: parent?.first ?? frame,	// the frame that its route began at
			frame, parent, depth: parent ? parent.depth + 1 : 0,
			sides: this.tree.noFigures(), strands: [], children: null,
		};
	}

	add(box, id, origin, weights = this.weights, counts = this.counts) {
		const figures = box.sides[this.tree.side[origin]];

		figures.total += weights[origin];
		figures.self += this.tree.self[origin];
		figures.count += counts[origin];
		box.strands.push(id, origin);
	}

	width(box) {
		return box.sides[this.view.side].total;
	}

	eachCallee(id, visit) {
		const tree = this.tree;

		for (let child = id + 1; child < tree.end[id]; child = tree.end[child])
			if (!this.view.tasks && tree.isTask(child))
				this.eachCallee(child, visit);
			else
				visit(child, child);
	}

	eachCaller(id, origin, visit) {
		const tree = this.tree, caller = tree.parent[id];

		if (caller < 0) {
			for (let leaf = id + 1; leaf < tree.end[id]; leaf++)
				if (this.weights[leaf] || this.counts[leaf])
					visit(leaf, leaf);
		} else if (tree.parent[caller] >= 0 && (this.view.tasks || !tree.isTask(caller))) {
			visit(caller, origin);
		}
	}

	// Widest first.
	children(box) {
		if (box.children)
			return box.children;

		const { frame, frames } = this.tree, found = new Map(), strands = box.strands;
		const visit = (id, origin) => {
			let child = found.get(frame[id]);

			if (!child)
				found.set(frame[id], child = this.newBox(frame[id], box));
			this.add(child, id, origin);
		};

		for (let i = 0; i < strands.length; i += 2)
			if (this.view.inverted)
				this.eachCaller(strands[i], strands[i + 1], visit);
			else
				this.eachCallee(strands[i], visit);
		box.strands = null;
		box.children = [...found.values()].sort((a, b) => this.width(b) - this.width(a) ||
			(frames[a.frame].label < frames[b.frame].label ? -1 : 1));
		return box.children;
	}
}
