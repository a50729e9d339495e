// Users' names and texts reach the page through textContent, value and attributes alone, never as markup.
const token = new URLSearchParams(location.search).get("token");
const limits = document.body.dataset;
const one = (parent, selector) => parent.querySelector(selector);
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const copyOf = (name) => one(document, `template#${name}`).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const address = (path, query) => `/${path}?${new URLSearchParams({ ...query, token })}`;
const say = (place, words) => (one(place, ":scope > .problem").textContent = words);
const pause = () => new Promise((wake) => setTimeout(wake, 200));

// Talking to pan-app

async function call(method, path, body, query) {
  const options = { method, body: body instanceof Blob ? body : JSON.stringify(body), keepalive: method === "DELETE" };
  const response = await fetch(address(path, query), options).catch(() => {
    throw new Error(body instanceof Blob ? "It cannot be opened." : "pan-app has ended. Start it again, and use the page that it opens.");
  });
  if (!response.ok) throw new Error(await response.text());
  return path.startsWith("jobs") ? response.json() : response.blob();
}

const jobs = new Set();
const discard = (job) => jobs.delete(job) && call("DELETE", `jobs/${job}`).catch(() => {}); // if pan-app has ended, so has the job
const newJob = () => call("POST", "jobs").then(({ job }) => (jobs.add(job), job));

/** Runs `work` behind a bar and a button to cancel it. Resolves to whether it was done. */
function withProgress(place, work) {
  const bar = copyOf("working"), owner = place.closest(".box, form");
  let isCancelled = false;
  one(bar, "button").onclick = () => (isCancelled = true);
  const show = (words, done, total) => {
    if (isCancelled) throw new Error("Cancelled.");
    one(bar, "span").textContent = total ? `${words}: ${done} of ${total}` : `${words}…`;
    if (total) one(bar, "progress").value = done / total;
    else one(bar, "progress").removeAttribute("value");
  };
  say(owner, "");
  place.append(bar);
  return work(show).then(() => true, (error) => void say(owner, error.message)).finally(() => bar.remove());
}

/** Resolves, once a new job has done the work, to its name and all that pan-app said of it. */
async function run(work, body, query, show) {
  const job = await newJob();
  try {
    const started = await call("POST", `jobs/${job}/${work}`, body, query);
    for (; ; await pause()) {
      const state = await call("GET", `jobs/${job}`);
      show(state.stage || "Working", state.done, state.total);
      if (state.error) throw new Error(state.error);
      if (!state.running) return { job, ...started, ...state };
    }
  } catch (error) {
    discard(job);
    throw error;
  }
}

// Adding texts

const isHidden = (name) => /(^|\/)(\.|~\$|__MACOSX\/|(thumbs\.db|desktop\.ini|icon\r)$)/i.test(name);

async function filesBelow(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const reader = entry.createReader(), files = [];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const inner of some) if (files.length <= limits.dropTexts) files.push(...(await filesBelow(inner)));
  }
  return files;
}

/** `coming` is, or resolves to, pairs of a name and a file. */
async function add(box, coming, isExample = false) {
  // Corrections go by name, to outlast another reading. A text that was removed has null.
  const drop = Object.assign(copyOf("drop"), { corrections: new Map() });
  if (!isExample) all(box.closest("section"), ".drop.example").forEach(remove); // they must not mix with a real case
  drop.classList.toggle("example", isExample);
  box.append(drop);
  one(drop, ".heading button").onclick = () => remove(drop);
  one(drop, ".naming").onchange = (event) => nameWriters(drop, event.target.value);
  for (const select of all(drop, "[data-setting]")) {
    select.onchange = async () => {
      const settings = { ...drop.settings, [select.dataset.setting]: select.value };
      await withProgress(drop, (show) => read(drop, settings, show));
      select.value = drop.settings[select.dataset.setting];
      select.focus();
    };
  }
  const isDone = await withProgress(drop, async (show) => {
    show("Looking");
    const files = (await coming).filter(([name]) => !isHidden(name)), failed = [];
    const bytes = files.reduce((sum, [, file]) => sum + (file.size > limits.fileBytes ? 0 : file.size), 0);
    if (files.length > limits.dropTexts || bytes > limits.dropBytes) {
      throw new Error(`Add at most ${counted(+limits.dropTexts, "file")} and ${limits.dropBytes / 1e9} GB at one time.`);
    }
    drop.job = await newJob();
    for (const [number, [name, file]] of files.entries()) {
      show("Copying", number, files.length);
      if (file.size > limits.fileBytes) failed.push(`Left out, as larger than ${limits.fileBytes / 1e6} MB: ${name}.`);
      else await call("PUT", `jobs/${drop.job}/files`, file, { name }).catch((error) => failed.push(`${name}: ${error.message}`));
    }
    if (failed.length === files.length) throw new Error(failed.join(" ") || "There was no file in that.");
    await read(drop, { needs_writers: "needsWriters" in box.dataset }, show, failed);
  });
  if (!isDone) remove(drop);
}

function remove(drop) {
  const box = drop.parentNode;
  if (drop.matches(":focus-within")) one(box, "button").focus();
  one(drop, ".working button")?.click();
  discard(drop.job);
  drop.remove();
  if (box) refresh(box);
}

async function read(drop, settings, show, notes = []) {
  const box = drop.parentNode;
  // A job of its own, so that the last reading stands if this one does not end well.
  const { job } = await run("read", settings, { drop: drop.job }, show);
  const { texts, columns, settings: used } = await call("GET", `jobs/${job}/listing.json`);
  discard(drop.job);
  Object.assign(drop, { job, settings: used });
  one(drop, "ul").replaceChildren();
  const identity = ({ text }) => JSON.stringify([text.name, text.writer, text.kept]);
  const earlier = new Set(all(box, "li:not(.unreadable)").map(identity));
  const rows = texts.map((text, number) => rowOf(drop, text, number)).filter((row) => drop.corrections.get(row.text.name) !== null);
  const fresh = rows.filter((row) => !earlier.has(identity(row)));
  if (fresh.length < rows.length) notes.push(`Already in the list, and not added again: ${counted(rows.length - fresh.length, "text")}.`);
  say(box, texts.length ? notes.join(" ") : "There was no text in that.");
  one(drop, "ul").append(...fresh);
  for (const select of all(drop, "[data-setting$=column]")) {
    const wanted = used[select.dataset.setting], isWanted = (heading) => heading.toLowerCase() === wanted.toLowerCase();
    const options = [...new Set(columns)].map((own) => (isWanted(own) ? new Option(own, wanted, true, true) : new Option(own, own)));
    select.replaceChildren(...(columns.some(isWanted) ? [] : [new Option("choose…", wanted)]), ...options);
    select.parentNode.hidden = !columns.length || (select.dataset.setting === "author_column" && !used.needs_writers);
  }
  one(drop, "[data-setting=encoding]").parentNode.hidden = used.encoding === "utf-8" && texts.every((text) => text.encoding);
  one(drop, ".naming").parentNode.hidden = !used.needs_writers || texts.every((text) => text.is_part || text.fault);
  fresh.length ? refresh(box) : remove(drop);
}

function rowOf(drop, text, number) {
  const row = Object.assign(copyOf("text"), { text, number }), writer = one(row, ".writer");
  row.classList.toggle("unreadable", !!text.fault);
  for (const field of ["name", "length", "opening"]) one(row, `.${field}`).textContent = text[field];
  one(row, ".note").textContent = text.fault ? `Not read: ${text.fault}` : text.left_out && `Left out: ${text.left_out}`;
  writer.parentNode.hidden = !drop.settings.needs_writers || !!text.fault;
  writer.value = drop.corrections.get(text.name) ?? text.writer;
  writer.ariaLabel = `Writer of ${text.name}`;
  writer.oninput = () => drop.corrections.set(text.name, writer.value);
  one(row, ".remove").ariaLabel = `Remove ${text.name}`;
  one(row, ".remove").onclick = () => {
    one(row.nextElementSibling ?? row.previousElementSibling ?? drop.parentNode, "button").focus();
    drop.corrections.set(text.name, null);
    row.remove();
    one(drop, "li") ? refresh(drop) : remove(drop);
  };
  return row;
}

function nameWriters(drop, source) {
  for (const row of all(drop, "li").filter((row) => !row.text.is_part)) {
    const [file, folder = ""] = row.text.name.replace(/\.zip(?=\/)|\.[a-z]{2,8}$/gi, "").split("/").reverse();
    const writer = { guess: row.text.writer, folder, file, prefix: file.split(/_| [-–] /)[0].trim() }[source];
    drop.corrections.set(row.text.name, (one(row, ".writer").value = writer));
  }
  refresh(drop);
}

/** Counts the texts, and marks an answer that was not given for them and the choices as they are now. */
function refresh(place) {
  const section = place.closest("section");
  for (const drop of all(section, ".drop:has(li)")) {
    const rows = all(drop, "li:not(.unreadable)"), unreadable = all(drop, ".unreadable").length;
    const writers = new Set(rows.map((row) => one(row, ".writer").value.trim().toLowerCase()).filter(Boolean));
    const by = drop.settings.needs_writers && rows.length ? ` by ${counted(writers.size, "writer")}` : "";
    const summary = counted(rows.length, "text") + by + (unreadable ? `, and ${unreadable} not read` : "");
    if (one(drop, "strong").textContent !== summary) one(drop, "strong").textContent = summary; // or it is read aloud again
  }
  one(section, ".stale").hidden = JSON.stringify(one(section, ".answer").request) === JSON.stringify(requestOf(section));
}

// Asking

function requestOf(section) {
  const chosen = (drop) => all(drop, "li").map((row) => ({ drop: drop.job, number: row.number, writer: one(row, ".writer").value }));
  const boxes = all(section, ".box").map((box) => [box.dataset.folder, all(box, ".drop").flatMap(chosen)]);
  const options = all(section, "input[name]").map((own) => [own.name, own.checked || own.valueAsNumber || false]);
  return { question: section.id, boxes: Object.fromEntries(boxes), options: Object.fromEntries(options) };
}

async function ask(section) {
  if (one(section, ".asking .working")) return;
  const drops = all(section, ".drop");
  const outcome = withProgress(one(section, ".asking"), async (show) => {
    for (show("Starting"); one(section, ".drop .working"); await pause()) show("Waiting for the texts");
    if (drops.some((drop) => !drop.isConnected)) throw new Error("Some of the texts were not added. Look above, and ask again.");
    const request = requestOf(section);
    showAnswer(one(section, ".answer"), request, await run("ask", request, {}, show));
  });
  one(section, ".asking .working button").focus();
  if (!(await outcome)) one(section, ".main").focus();
}

function showAnswer(answer, request, { job, command, has_figures }) {
  discard(answer.job);
  Object.assign(answer, { job, request, hidden: false });
  refresh(answer);
  for (const link of all(answer, "[data-file]")) link.href = address(`jobs/${job}/${link.dataset.file}`);
  one(answer, "[data-file^=figures]").hidden = !has_figures;
  one(answer, "pre").textContent = command;
  const frame = one(answer, "iframe").cloneNode(); // a new one leaves nothing in the browser's history
  frame.src = address(`jobs/${job}/report.html`);
  frame.onload = () => {
    const report = frame.contentDocument.documentElement;
    const fit = () => (frame.style.height = `${report.offsetHeight + 1}px`);
    new ResizeObserver(fit).observe(report);
    fit();
    answer.scrollIntoView();
    one(answer, "h2").focus();
  };
  one(answer, "iframe").replaceWith(frame);
}

function showExample(section) {
  location.hash = section.id;
  if (one(section, ".working")) return;
  if (one(section, ".drop:not(.example)") && !confirm("Put the example in place of the texts that you added?")) return;
  all(section, ".drop").forEach(remove);
  one(section, "form").reset();
  const fetched = async ([name, source]) => [name, await call("GET", `examples/${source}`)];
  for (const box of all(section, ".box")) {
    const files = JSON.parse(box.dataset.example);
    if (files.length) add(box, Promise.all(files.map(fetched)), true);
  }
  ask(section);
}

for (const box of all(document, ".box")) {
  for (const input of all(box, "input[type=file]")) {
    input.previousElementSibling.onclick = () => input.click();
    input.onchange = () => {
      add(box, [...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }
  box.ondragover = box.ondragleave = (event) => box.classList.toggle("over", event.type === "dragover");
  box.ondrop = (event) => {
    box.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const named = (file) => [[file.name, file]]; // one that lies on no disk, such as an attachment, has no entry
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesBelow(item.webkitGetAsEntry()) : named(item.getAsFile())));
    add(box, Promise.all(found).then((files) => files.flat()));
  };
}
for (const form of document.forms) {
  form.onsubmit = (event) => (event.preventDefault(), ask(form.parentNode));
  form.oninput = () => refresh(form);
  form.addEventListener("invalid", () => (one(form, "details").open = true), true);
}
for (const link of all(document, "[data-file]")) { // with pan-app gone, it would fail without a word
  link.onclick = () => call("GET", `jobs/${link.closest(".answer").job}`).catch((error) => alert(error.message));
}
for (const button of all(document, "[data-example-of]")) {
  button.onclick = () => showExample(document.getElementById(button.dataset.exampleOf));
}
window.ondragover = window.ondrop = (event) => event.preventDefault(); // a file that misses would replace the page
window.onbeforeunload = (event) => void (one(document, ".drop:not(.example)") && event.preventDefault());
window.onpagehide = (event) => event.persisted || jobs.forEach(discard);
