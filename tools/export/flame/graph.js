// SPDX-License-Identifier: GPL-2.0
// Draws boxes on a canvas. Only those that are a pixel wide and in view cost anything.

const ROW = 18, FONT = "12px monospace", TOO_THIN = "#8884";

class Graph {
	constructor(scroller) {
		this.scroller = scroller;
		this.canvas = scroller.querySelector("canvas");
		this.rows = [];
		scroller.onscroll = () => this.paint();
	}

	// look(box) gives a label and a colour.
	show(boxes, zoomed, look) {
		const width = this.scroller.clientWidth, pending = [];
		const scale = width / boxes.width(zoomed);
		const place = (depth, spot) => (this.rows[depth] ??= []).push(spot);

		this.look = look;
		this.rows = [];
		for (let box = zoomed.parent; box; box = box.parent)
			place(box.depth, { box, x: 0, width, above: true });
		pending.push({ box: zoomed, x: 0, width });
		while (pending.length) {
			const spot = pending.pop(), rest = { box: null, x: spot.x, width: 0, count: 0 };

			place(spot.box.depth, spot);
			for (const box of boxes.children(spot.box)) {
				const wide = boxes.width(box) * scale;

				if (wide >= 1) {
					pending.push({ box, x: rest.x, width: wide });
					rest.x += wide;
				} else if (wide > 0) {
					rest.width += wide;
					rest.count++;
				}
			}
			if (rest.width >= 1)
				place(spot.box.depth + 1, rest);
		}
		this.canvas.parentNode.style.height = `${this.rows.length * ROW}px`;
		this.paint();
	}

	paint() {
		const { clientWidth: width, clientHeight, scrollTop } = this.scroller;
		const height = Math.min(clientHeight, this.rows.length * ROW);
		const pen = this.canvas.getContext("2d");

		this.canvas.width = width * devicePixelRatio;
		this.canvas.height = height * devicePixelRatio;
		this.canvas.style.cssText = `width: ${width}px; height: ${height}px`;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = FONT;
		pen.textBaseline = "middle";

		const letter = pen.measureText("m").width;

		for (let row = Math.floor(scrollTop / ROW); row * ROW < scrollTop + height; row++)
			for (const spot of this.rows[row] ?? [])
				this.paintSpot(pen, spot, row * ROW - scrollTop, letter);
	}

	paintSpot(pen, { box, x, width, above }, y, letter) {
		const { label, colour } = box ? this.look(box) : { label: "", colour: TOO_THIN };
		const room = Math.floor((width - 6) / letter);

		pen.globalAlpha = above ? 0.55 : 1;
		pen.fillStyle = colour;
		pen.fillRect(x, y, width > 3 ? width - 1 : width, ROW - 1);
		if (room < 3)
			return;
		pen.fillStyle = "#000";
		pen.fillText(label.length > room ? `${label.slice(0, room - 1)}\u2026` : label,
			     x + 3, y + ROW / 2, width - 6);
	}

	// A spot with no box stands for the siblings that are too thin to draw.
	spotAt({ offsetX: x, offsetY: y }) {
		return this.rows[Math.floor((y + this.scroller.scrollTop) / ROW)]
			?.find(spot => spot.x <= x && x < spot.x + spot.width);
	}
}
