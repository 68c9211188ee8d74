// Sorting, searching and quicker tips. The page is whole without them.
"use strict";

const TIP_OWNERS = "[title], [data-tip], .marks > *, .edge, .name";
const TIP_DISTANCE = 14;

// A number, a string, or null for a value that is unknown.
function sortKey(cell) {
	if (!cell.classList.contains("number")) {
		return cell.textContent.toLowerCase();
	}
	const bar = cell.style.getPropertyValue("--bar");
	const value = parseFloat(bar || cell.textContent.replace(/,/g, ""));
	return Number.isNaN(value) ? null : value;
}

function sortRows(body, column, sign) {
	const entries = Array.from(body.rows, row => ({ row, key: sortKey(row.cells[column]) }));

	entries.sort((a, b) => {
		if (a.key === null || b.key === null) {
			return (a.key === null) - (b.key === null);
		}
		return sign * ((a.key > b.key) - (a.key < b.key));
	});
	// Taking rows out one by one is quadratic.
	body.textContent = "";
	for (const entry of entries) {
		body.append(entry.row);
	}
}

function makeSortable(table) {
	const headers = Array.from(table.tHead.rows[0].cells);

	for (const header of headers) {
		const button = document.createElement("button");

		button.append(...header.childNodes);
		header.append(button);
		header.addEventListener("click", () => {
			const order = header.getAttribute("aria-sort");
			const down = order ? order === "ascending" : header.matches(".number");

			headers.forEach(other => other.removeAttribute("aria-sort"));
			header.setAttribute("aria-sort", down ? "descending" : "ascending");
			sortRows(table.tBodies[0], header.cellIndex, down ? -1 : 1);
			table.parentElement.scrollTop = 0;
		});
	}
}

function searchableText(row) {
	const cells = Array.from(row.querySelectorAll("td:not(.number)"));

	return cells.map(cell => `${cell.textContent} ${cell.dataset.symbol || ""}`).join(" ");
}

function makeSearchable(box) {
	const input = box.querySelector("input");
	const entries = Array.from(box.parentElement.querySelector("tbody").rows,
		row => ({ row, text: searchableText(row).toLowerCase() }));
	const update = () => {
		const words = input.value.toLowerCase().split(/\s+/);
		let shown = 0;

		for (const { row, text } of entries) {
			row.hidden = !words.every(word => text.includes(word));
			shown += !row.hidden;
		}
		box.querySelector("output").textContent =
			[shown, entries.length].map(n => n.toLocaleString("en")).join(" of ");
	};

	input.addEventListener("input", update);
	box.hidden = false;
	update();
}

// Takes the element's title over, so that the browser's slower tip does not show as well.
function tipText(element) {
	const title = element.querySelector(":scope > title");

	if (title) {
		element.dataset.tip = title.textContent;
		title.remove();
	} else if (element.hasAttribute("title")) {
		element.dataset.tip = element.getAttribute("title");
		element.removeAttribute("title");
	}
	const isCut = element.matches(".name") && element.scrollWidth > element.clientWidth;
	return element.dataset.tip || (isCut ? element.textContent : "");
}

function highlightFunction(number) {
	for (const mark of document.querySelectorAll(".pointed")) {
		mark.classList.remove("pointed");
	}
	if (number) {
		for (const mark of document.querySelectorAll(`[data-function="${number}"]`)) {
			mark.classList.add("pointed");
		}
	}
}

// Clicking a frame widens it and what it calls. The frames below it lead back.
function makeZoomable(flame) {
	const frames = Array.from(flame.children, element => ({
		element,
		start: Number(element.style.getPropertyValue("--start")),
		width: Number(element.style.getPropertyValue("--width")),
	}));
	const zoom = chosen => {
		for (const { element, start, width } of frames) {
			const left = Math.max(0, (start - chosen.start) / chosen.width);
			const right = Math.min(1, (start + width - chosen.start) / chosen.width);

			element.hidden = right - left < 1e-4;
			element.style.setProperty("--start", left);
			element.style.setProperty("--width", right - left);
		}
	};

	frames.forEach(frame => frame.element.addEventListener("click", () => zoom(frame)));
	flame.classList.add("zoomable");
}

function showTips() {
	const tip = document.createElement("div");

	tip.id = "tip";
	tip.hidden = true;
	document.body.append(tip);
	document.addEventListener("mouseover", event => {
		const owner = event.target.closest(TIP_OWNERS);

		tip.textContent = owner ? tipText(owner) : "";
		tip.hidden = !tip.textContent;
		highlightFunction(owner && owner.dataset.function);
	});
	document.addEventListener("mousemove", event => {
		const room = document.documentElement;
		const left = Math.min(event.x + TIP_DISTANCE, room.clientWidth - tip.offsetWidth);
		const below = event.y + TIP_DISTANCE;
		const above = event.y - TIP_DISTANCE - tip.offsetHeight;

		tip.style.left = `${Math.max(0, left)}px`;
		tip.style.top = `${below + tip.offsetHeight < room.clientHeight ? below : above}px`;
	});
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll(".search").forEach(makeSearchable);
document.querySelectorAll(".flame").forEach(makeZoomable);
showTips();
