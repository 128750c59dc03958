// One student's screen: the keys, the tabs, lines of source, and going to the next student without loading a page.
const onStudent = () => $("#app").classList.contains("on-student");
const criteria = () => $$(".criterion");
let current = 0, wantedTab = new URLSearchParams(location.search).get("tab") ?? "", typedAhead = [];

function choose(index, scroll = true) {
  current = Math.max(0, Math.min(index, criteria().length - 1));
  criteria().forEach((part, at) => part.classList.toggle("current", at === current));
  if (scroll) criteria()[current]?.scrollIntoView({block: "nearest"});
}

function drawLines() {
  const rows = $$(".code > li"), chosen = Number($("#line")?.value);
  $$(".code .notice").forEach(note => note.remove());
  $$(".code .chosen").forEach(row => row.classList.remove("chosen"));
  rows[chosen - 1]?.classList.add("chosen");
  for (const {dataset} of $$("#rubric .placed")) {
    const note = make("p", {className: "notice open", textContent: dataset.text});
    if (dataset.file === $("#work").dataset.file) rows[dataset.line - 1]?.append(note);
    else rows.findLast(row => row.dataset.place === `${dataset.file}:${dataset.line}` && row.textContent)?.append(note);
  }
}

// The line that was chosen is for one comment.
function takeLine() {
  const line = $("#line")?.value ?? "";
  if (line) { $("#line").value = ""; drawLines(); }
  return {line, file: $("#work").dataset.tab};
}

// One page at a time, so that a long PDF holds up neither a save nor another marker.
async function drawPages() {
  const box = $("#pages");
  for (let number = 1, pages = 1; number <= pages && box?.isConnected; number++) {
    let page;
    try {
      const response = await fetch(`${box.dataset.address}/${number}`);
      page = response.ok ? await response.json() : {error: $(".notice", parse(await response.text())).textContent.replace(/\.$/, "")};
    } catch {
      await pause(1000);  // the server is down, and may come back
      number--;
      continue;
    }
    if (page.error) {
      const words = `${number > 1 ? `Page ${number}` : "This PDF"} cannot be shown: ${page.error}. You can download it, and open it with care.`;
      return box.append(make("p", {className: "notice open", textContent: words}));
    }
    pages = page.pages;
    const text = make("details");
    text.append(make("summary", {textContent: `Page ${number} of ${pages}, as text`}), make("p", {textContent: page.text}));
    box.append(make("img", {src: `data:image/png;base64,${page.png}`, alt: `Page ${number}`}), text);
  }
}

// Colouring source and drawing a page are the slowest steps, and the server remembers what it has done.
async function drawWork() {
  const work = $("#work"), {ahead} = $("#bar").dataset;
  drawLines();
  drawPages();
  await pause(200);
  if (!ahead || !work.isConnected || !$(".code, #pages")) return;
  const {page} = await load(withTab(ahead), "work").catch(() => ({}));
  if (page && $("#pages", page)) fetch(`${$("#pages", page).dataset.address}/1`).catch(() => {});
}

function arrive() {
  choose(Math.max(0, criteria().findIndex(part => !part.classList.contains("marked"))), false);
  drawWork();
}

// What was clicked stays under the pointer.
function zoom({target, clientX, clientY}) {
  const before = target.getBoundingClientRect();
  $("#pages").classList.toggle("zoomed");
  const after = target.getBoundingClientRect(), by = after.width / before.width;
  $("#pane").scrollBy(after.x + (clientX - before.x) * by - clientX, after.y + (clientY - before.y) * by - clientY);
}

function withTab(address) {
  const url = new URL(address, location.href);
  if (wantedTab) url.searchParams.set("tab", wantedTab);
  return url.href;
}

// Keys that are pressed meanwhile wait their turn, and are dropped if it fails.
async function whileLoading(step) {
  leaving = true;
  let done = false;
  try {
    done = await step();
  } catch (error) {
    tell(error instanceof TypeError ? "The server does not answer. All that you did here is saved." : error.message);
  }
  leaving = false;
  $("#app").classList.remove("leaving");
  const keys = done ? typedAhead : [];
  typedAhead = [];
  keys.forEach(replay);
}

function go(address, sameItem = true) {
  if (!address || leaving) return;
  whileLoading(async () => {
    $("#app").classList.add("leaving");
    if (!await mayLeave(() => go(address, sameItem))) return void redraw();
    if (!onStudent() || !sameItem) return void location.assign(address);
    const next = await load(withTab(address)).catch(error => { redraw(); throw error; });
    if (!$("#app.on-student", next.page)) return void location.assign(next.address);
    $("#app").replaceWith($("#app", next.page));
    document.title = next.page.title;
    history.pushState(null, "", next.address);
    tell("");
    arrive();
    return true;
  });
}

function showTab(tab) {
  if (!tab || leaving) return;
  whileLoading(async () => {
    wantedTab = tab;
    const {page} = await load(withTab(location.href), "work");
    $("#work").replaceWith($("#work", page));
    history.replaceState(null, "", withTab(location.href));
    drawWork();
    return true;
  });
}

function stepTab(step) {
  const tabs = $$(".tabs [data-tab]").map(button => button.dataset.tab);
  showTab(tabs.at((tabs.indexOf($("#work").dataset.tab) + step) % tabs.length));
}

function toggle(button) {
  if (!button) return;
  const place = takeLine(), gives = button.ariaPressed !== "true" || place.line !== "";
  button.ariaPressed = gives;
  submit(button, {op: gives ? "give_note" : "take_note", ...place});
}

function focusOn(field) {
  if (field?.closest("details")) field.closest("details").open = true;
  field?.focus();
  if (field?.matches("input")) field.select();
}

const inCurrent = selector => criteria()[current]?.querySelector(selector);
const fullMarks = () => { inCurrent(".full")?.click(); choose(current + 1); };
const KEYS = {
  "Enter": () => go($("#unmarked")?.href),
  "ArrowRight": () => go($("#next").href),
  "ArrowLeft": () => go($("#previous").href),
  "ArrowDown": () => choose(current + 1),
  "ArrowUp": () => choose(current - 1),
  "f": fullMarks,
  "0": fullMarks,
  "m": () => focusOn(inCurrent(".head input")),
  "c": () => focusOn(inCurrent(".new textarea")),
  "w": () => focusOn($("#comment")),
  "a": () => focusOn($("#adjustment")),
  "l": () => $("#line") ? focusOn($("#line")) : tell("Open a source file first, with [ or ].", "open"),
  "u": () => $("#undo").click(),
  "v": () => $("#pane").focus(),
  "[": () => stepTab(-1),
  "]": () => stepTab(1),
  "?": () => { $("#keys").open = !$("#keys").open; $("#keys").scrollIntoView({block: "nearest"}); },
};
for (const digit of "123456789") KEYS[digit] = () => toggle(criteria()[current]?.querySelectorAll("button.toggle")[digit - 1]);

// Returns whether the key was used.
function press(key, shift) {
  const at = document.activeElement, form = at.form;
  if (key === "Escape") {
    if (form?.hasAttribute("aria-invalid")) { form.reset(); tell(""); redraw(); }
    if (form && "close" in form.dataset && !$$(TEXT, form).some(isUnsaved)) form.closest("details").open = false;
    at.blur();
    return true;
  }
  if (at.matches("input, textarea, select")) {
    if (key !== "Enter" || shift) return false;
    if (form && "together" in form.dataset && at.value && $("[name=text]", form).value === "") return !focusOn($("[name=text]", form));
    if (form) "auto" in form.dataset ? saveTyped(form) : form.requestSubmit();
    else $(".code .chosen")?.scrollIntoView({block: "center"});
    at.blur();
    if (form?.matches(".head")) choose(current + 1);
    return true;
  }
  const isItsOwn = key === "Enter" ? at.matches("a, button, summary") : /^Arrow(Up|Down)/.test(key) && at.id === "pane";
  if (isItsOwn || !KEYS[key]) return false;
  KEYS[key]();
  return true;
}

function replay([key, shift]) {
  if (leaving) return void typedAhead.push([key, shift]);
  const at = document.activeElement;
  if (press(key, shift) || !at.matches(`${TEXT}, #line`)) return;
  if (key === "Tab") focusOn($$(TEXT, at.form ?? at).find(field => field !== at));
  else if (key.length === 1) document.execCommand("insertText", false, key);
}

document.addEventListener("keydown", event => {
  const modified = event.metaKey || (event.ctrlKey || event.altKey) && !/^[[\]]$/.test(event.key);  // some layouts need one for a bracket
  if (!onStudent() || $("#ask").open || modified || event.isComposing) return;
  const inField = document.activeElement.matches("input, textarea");
  if (event.repeat && !inField && !event.key.startsWith("Arrow") && KEYS[event.key]) return event.preventDefault();
  if (leaving) {
    if (!stuck && !event.repeat) typedAhead.push([event.key, event.shiftKey]);
    if (KEYS[event.key] || event.key.length === 1 || event.key === "Tab") event.preventDefault();
  } else if (press(event.key, event.shiftKey)) {
    event.preventDefault();
  }
});
document.addEventListener("click", event => {
  const {target} = event, link = target.closest("a[href]:not([download])"), part = target.closest(".criterion");
  if (part) choose(criteria().indexOf(part), false);
  if (target.closest(".full")) $$("button.toggle:has(.cost)", part).forEach(button => button.ariaPressed = false);
  toggle(target.closest("button.toggle"));
  showTab(target.closest("button[data-tab]")?.dataset.tab);
  if (target.matches("#pages img")) zoom(event);
  if (target.closest("#show-keys")) KEYS["?"]();
  if (target.closest("#show-flags")) $("#flags").scrollIntoView({block: "center"});
  if (target.matches(".code li > b")) {
    $("#line").value = $$(".code > li").indexOf(target.parentElement) + 1;
    drawLines();
    focusOn(inCurrent(".new textarea"));
  }
  if (link?.origin === location.origin && !link.hash && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(link.href, link.matches("#bar nav a"));
  }
});
document.addEventListener("send", event => {
  if (event.target.dataset.op !== "write_note") return;
  event.preventDefault();
  submit(event.target, takeLine());
});
document.addEventListener("focusin", ({target}) => target.closest?.(".criterion") && choose(criteria().indexOf(target.closest(".criterion")), false));
document.addEventListener("input", ({target}) => target.id === "line" && drawLines());
document.addEventListener("drawn", () => { if (onStudent()) { choose(current, false); drawLines(); } });
addEventListener("popstate", () => onStudent() && location.reload());
if (onStudent()) arrive();
