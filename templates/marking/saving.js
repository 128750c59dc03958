// Sends each change, in order and until it is saved, and then draws the page again around what is being typed.
"use strict";
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const parse = html => new DOMParser().parseFromString(html, "text/html");

const PAGE = [...crypto.getRandomValues(new Uint32Array(2))].map(part => part.toString(36)).join("");
const TEXT = "textarea[name], input[name]:not([type=checkbox])";
const waiting = [];
let changes = 0, saving = Promise.resolve(true), leaving = false, stuck = false;

function tell(words, tone = "bad", button, act) {
  const box = $("#trouble");
  box.hidden = !words;
  box.className = `notice ${tone}`;
  box.textContent = words;
  if (button) box.append(make("button", {textContent: button, onclick: act}));
}

// The dialog itself takes the focus, so that a key that was meant for the rubric decides nothing.
function ask(title, lines, no, yes) {
  const dialog = $("#ask");
  $("h2", dialog).textContent = title;
  $("ul", dialog).replaceChildren(...lines.map(line => make("li", {textContent: line})));
  [$("[value=no]", dialog).textContent, $("[value=yes]", dialog).textContent, dialog.returnValue] = [no, yes, ""];
  dialog.showModal();
  dialog.focus();
  return new Promise(resolve => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), {once: true}));
}

const isUnsaved = field => field.value !== field.defaultValue;
const unsaved = () => $$(TEXT).find(isUnsaved);

// A change is what its element and all around it say in their `data-` attributes, and its form's fields.
function submit(element, more = {}) {
  const asked = {}, form = element.matches("form") ? element : null;
  for (let at = element; at; at = at.parentElement) {
    for (const name of ["op", "seen", "student", "work", "test", "part", "id", "revision", "text", "value"]) asked[name] ??= at.dataset[name];
  }
  asked.chosen = {};
  for (const field of form ? $$("[name]", form) : []) {
    const ticked = field.type === "checkbox";
    if (field.name.startsWith("chosen:")) asked.chosen[field.name.slice(7)] = ticked && !field.checked ? "" : field.value;
    else asked[field.name] = ticked ? field.checked : field.value;
  }
  const typed = (form ? $$(TEXT, form) : []).map(field => ({field, value: field.value, before: field.defaultValue}));
  // It counts as saved from here, so that the next thing can be typed. It is put back if it is refused.
  for (const {field, value} of typed) "clear" in form.dataset ? field.value = "" : field.defaultValue = value;
  if (form && "close" in form.dataset) form.closest("details").open = false;
  element.removeAttribute("aria-invalid");
  waiting.push({element, typed, asked: {...asked, ...more, action: `${PAGE}-${++changes}`, preview: "previews" in element.dataset}});
  $("#saved").textContent = "Saving…";
  if (waiting.length === 1) saving = saveAll();
}

function putBack({element, typed, asked}) {
  if (asked.line && $("#line")) $("#line").value = asked.line;
  for (const {field, value, before} of typed) {
    const now = field.value;
    field.defaultValue = before;
    field.value = "clear" in element.dataset ? [value, now].filter(Boolean).join(" ") : now;
  }
  if (typed.length && element.closest("details")) element.closest("details").open = true;
}

async function post(asked) {
  for (;; await pause(1000)) {
    let reason = "The server does not answer.";
    try {
      const response = await fetch($("#app").dataset.change, {
        method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(asked), signal: AbortSignal.timeout(15000),
      });
      const answer = response.status === 413 ? {error: "That is too long."} : await response.json();
      if (response.status < 500) {
        if (stuck) tell("");
        stuck = false;
        return {...answer, status: response.status};
      }
      reason = answer.error;
    } catch { /* it is tried again */ }
    stuck = true;
    $("#saved").textContent = "Not saved";
    tell(`Not saved. ${reason} Keep this page open: what you did is still here, and is sent again until it is saved.`);
  }
}

// Resolves to whether it was saved.
async function save(change) {
  const {asked, element} = change, answer = await post(asked);
  if (answer.status === 409) {
    const mine = await ask("Someone else changed this since you opened it", answer.lines, "Keep theirs", "Save mine over it");
    if (mine) return save({...change, asked: {...asked, seen: answer.seen}});
    if (element.matches("form:has(textarea)")) putBack(change);
    return false;
  }
  if (answer.error) {
    putBack(change);
    element.setAttribute("aria-invalid", "true");
    tell(`Not saved. ${answer.error}`);
    change.typed[0]?.field.focus();
    return false;
  }
  if (asked.preview) {
    const whom = answer.lines.length === 1 ? "1 student has" : `${answer.lines.length} students have`;
    const agreed = await ask(`${whom} this comment`, answer.lines, "Cancel", element.dataset.previews);
    if (agreed) return save({...change, asked: {...asked, seen: answer.seen, preview: false}});
    putBack(change);
    return false;
  }
  if (asked.op === "undo") tell(`Undone. ${answer.lines.join(". ")}`, "good");
  return true;
}

async function saveAll() {
  let all = true, reloads = false;
  tell("");
  for (; waiting.length; waiting.shift()) {
    reloads ||= "reload" in waiting[0].element.dataset;
    all = await save(waiting[0]) && all;
  }
  $("#saved").textContent = all ? "Saved" : "Not saved";
  if (reloads && all) location.reload();
  else if (!leaving || !all) redraw();
  return all;
}

async function load(address, only = "") {
  const response = await fetch(address, {headers: {"X-Only": only}});
  const page = parse(await response.text());
  if (!response.ok) throw new Error(($(".notice", page) ?? page.body).textContent.trim());
  return {page, address: response.url};
}

async function redraw() {
  const app = $("#app"), before = changes, wasBusy = $("[data-busy]");
  const {page} = await load(location.href, "live").catch(() => ({}));
  if (page && app === $("#app") && before === changes) {
    for (const part of $$("[data-live]")) morph(part, page.getElementById(part.id));
    document.dispatchEvent(new Event("drawn"));
  }
  if ($("[data-busy]")) setTimeout(redraw, 700);
  else if (wasBusy) location.reload();
}

// Changes the elements that are there, since new ones would lose the focus, the caret and a click that is half made.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches(TEXT)) {
    const typing = isUnsaved(old) || (old === document.activeElement && old.value.trim() === fresh.defaultValue);
    if (!typing && old.value !== fresh.defaultValue) old.value = old.defaultValue = fresh.defaultValue;
    return;
  }
  const isTheirs = name => !["open", "aria-invalid"].includes(name);
  for (const name of old.getAttributeNames().filter(isTheirs)) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames().filter(isTheirs)) old.setAttribute(name, fresh.getAttribute(name));
  const same = (one, other) => one.nodeName === other.nodeName && one.id === other.id && one.name === other.name;
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let match = next;
    while (match && !same(match, child)) match = child.nodeType === Node.ELEMENT_NODE ? match.nextSibling : null;
    if (!match) { old.insertBefore(child, next); continue; }
    while (next !== match) [next] = [next.nextSibling, next.remove()];
    next = match.nextSibling;
    morph(match, child);
  }
  while (next) [next] = [next.nextSibling, next.remove()];
}

function saveTyped(form) {
  if (form && "auto" in form.dataset && $$(TEXT, form).some(isUnsaved)) submit(form);
}

// Resolves to whether the page may be left: all is saved, and nothing that was typed would be lost.
async function mayLeave(anyway) {
  saveTyped(document.activeElement.closest("form"));
  while (waiting.length) if (!await saving) return false;
  if (!unsaved()) return true;
  tell("Something that you typed here is not saved.", "open", "Discard it and go on", () => {
    $$(TEXT).forEach(field => field.value = field.defaultValue);
    anyway();
  });
  return false;
}

let typingTimer;
document.addEventListener("input", ({target}) => {
  clearTimeout(typingTimer);
  if (target.form && "asTyped" in target.form.dataset) typingTimer = setTimeout(() => saveTyped(target.form), 800);
});
document.addEventListener("focusout", ({target, relatedTarget}) => {
  const form = target.form;
  if (form && !form.contains(relatedTarget) && document.hasFocus() && !form.hasAttribute("aria-invalid")) saveTyped(form);
});
document.addEventListener("input", ({target}) => target.form?.removeAttribute("aria-invalid"));
document.addEventListener("submit", event => {
  if (!event.target.dataset.op) return;
  event.preventDefault();
  event.target.dispatchEvent(new Event("send", {bubbles: true, cancelable: true})) && submit(event.target);
});
document.addEventListener("click", async ({target, detail}) => {
  if (detail) target.closest("button, summary")?.blur();  // or Enter would press it again
  const button = target.closest("button[data-op]");
  if (button && (!button.dataset.confirm || await ask(button.dataset.confirm, [], "Cancel", button.textContent))) submit(button);
});
addEventListener("beforeunload", event => { if (waiting.length || unsaved()) event.preventDefault(); });
addEventListener("pageshow", ({persisted}) => persisted && location.reload());
if ($("[data-busy]")) redraw();
