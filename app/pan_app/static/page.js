// Users' names and texts reach the page through textContent, value and attributes alone, never as markup.
const token = new URLSearchParams(location.search).get("token");
const limits = document.body.dataset;
const one = (parent, selector) => parent.querySelector(selector);
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const copyOf = (name) => one(document, `template#${name}`).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const address = (path, query) => `/${path}?${new URLSearchParams({ ...query, token })}`;
const say = (place, words) => (one(place, ":scope > .problem").textContent = words);
const changed = (place) => (one(place.closest("section"), ".stale").hidden = false);
const pause = () => new Promise((wake) => setTimeout(wake, 200));

// Talking to pan-app

async function call(method, path, body, query) {
  const options = { method, body: body instanceof Blob ? body : JSON.stringify(body), keepalive: method === "DELETE" };
  const response = await fetch(address(path, query), options).catch(() => {
    throw new Error("pan-app does not answer, or a file has moved. If pan-app has ended, start it again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const newJob = async () => `jobs/${(await call("POST", "jobs")).job}`;
const discard = (job) => job && call("DELETE", job).catch(() => {}); // if pan-app has ended, so has the job

/** Runs `work` behind a bar and a button to cancel it. Resolves to whether it was done. */
function withProgress(place, work) {
  const bar = copyOf("working"), cancelled = new Error("Cancelled."), owner = place.closest(".box, form");
  let isCancelled = false;
  one(bar, "button").onclick = () => (isCancelled = true);
  const show = (words, done, total) => {
    if (isCancelled) throw cancelled;
    one(bar, "span").textContent = total ? `${words}: ${done} of ${total}` : `${words}…`;
    if (total) one(bar, "progress").value = done / total;
    else one(bar, "progress").removeAttribute("value");
  };
  say(owner, "");
  place.append(bar);
  return work(show).then(() => true, (error) => void say(owner, error.message)).finally(() => bar.remove());
}

async function finished(job, show, words) {
  for (let state = {}; ; await pause()) {
    show(state.stage || words, state.done, state.total);
    state = await call("GET", job);
    if (state.error) throw new Error(state.error);
    if (!state.running) return state;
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
  const drop = copyOf("drop"), section = box.closest("section");
  if (!isExample) all(section, ".drop.example").forEach(remove); // they must not mix with a real case
  drop.classList.toggle("example", isExample);
  box.append(drop);
  one(drop, ".heading button").onclick = () => (remove(drop), one(box, "button").focus());
  for (const select of all(drop, "[data-setting]")) {
    select.onchange = async () => {
      const settings = { ...drop.settings, [select.dataset.setting]: select.value };
      if (await withProgress(drop, (show) => read(drop, settings, show))) select.focus();
      else select.value = drop.settings[select.dataset.setting];
    };
  }
  one(drop, ".naming").onchange = (event) => nameWriters(drop, event.target.value);
  const isDone = await withProgress(drop, async (show) => {
    show("Looking");
    const named = (await coming).filter(([name]) => !isHidden(name));
    const files = named.filter(([, file]) => file.size <= limits.fileBytes);
    const tooLarge = named.filter(([, file]) => file.size > limits.fileBytes).map(([name]) => name);
    const refusal = tooLarge.length ? `Left out, as larger than ${limits.fileBytes / 1e6} MB: ${tooLarge.join(", ")}` : "";
    if (!files.length) throw new Error(refusal || "There was no file in that.");
    if (files.length > limits.dropTexts || files.reduce((sum, [, file]) => sum + file.size, 0) > limits.dropBytes) {
      throw new Error(`Add at most ${counted(+limits.dropTexts, "file")} and ${limits.dropBytes / 1e9} GB at one time.`);
    }
    drop.job = await newJob();
    const failed = [];
    for (const [number, [name, file]] of files.entries()) {
      show("Copying", number, files.length);
      await call("PUT", `${drop.job}/files`, file, { name }).catch((error) => failed.push(`${name}: ${error.message}`));
    }
    if (failed.length === files.length) throw new Error(failed[0]);
    await read(drop, { needs_writers: "needsWriters" in box.dataset }, show);
    say(box, [refusal, ...failed].join(" ").trim());
  });
  if (!isDone) remove(drop);
}

function remove(drop) {
  if (drop.isConnected) changed(drop);
  one(drop, ".working button")?.click();
  discard(drop.job);
  drop.remove();
}

async function read(drop, settings, show) {
  const job = await newJob(); // of its own, so that the last reading stands if this one does not end well
  let listing;
  try {
    await call("POST", `${job}/read`, settings, { drop: drop.job.split("/")[1] });
    await finished(job, show, "Reading");
    listing = await call("GET", `${job}/listing.json`);
    if (!listing.texts.length) throw new Error("There was no text in that.");
  } finally {
    discard(listing?.texts.length ? drop.job : job);
  }
  const { texts, columns, settings: used } = listing;
  Object.assign(drop, { job, settings: used });
  drop.corrections ??= new Map(); // by name, to outlast another reading; null for a text that was removed
  const rows = texts.map((text, number) => rowOf(drop, text, number));
  one(drop, "ul").replaceChildren(...rows.filter((row) => drop.corrections.get(row.text.name) !== null));
  for (const select of all(drop, "[data-setting]")) {
    const name = select.dataset.setting, value = used[name];
    if (name === "encoding") {
      select.parentNode.hidden = value === "utf-8" && !texts.some((text) => text.fault.includes("--encoding"));
    } else {
      const options = [...new Set(columns)].map((column) => new Option(column, column));
      select.replaceChildren(new Option("choose…", value), ...options);
      select.parentNode.hidden = !columns.length || (name === "author_column" && !used.needs_writers);
    }
    select.selectedIndex = [...select.options].findLastIndex((option) => option.value.toLowerCase() === value.toLowerCase());
  }
  one(drop, ".naming").parentNode.hidden = !used.needs_writers || texts.every((text) => text.is_part || text.fault);
  summarise(drop);
}

function rowOf(drop, text, number) {
  const row = Object.assign(copyOf("text"), { text, number }), writer = one(row, ".writer");
  const fault = text.fault // the page has its own way to do what a flag does
    .replace(/Name its encoding with --encoding.*/, "Choose its encoding above.")
    .replace(/has no column .* Choose with --.*/, "needs you to choose its columns above.");
  row.classList.toggle("unreadable", !!fault);
  one(row, ".name").textContent = text.name;
  one(row, ".length").textContent = text.length;
  one(row, ".opening").textContent = text.opening;
  one(row, ".note").textContent = fault ? `Not read: ${fault}` : text.left_out && `Left out: ${text.left_out}`;
  writer.parentNode.hidden = !drop.settings.needs_writers || !!fault;
  writer.value = drop.corrections.get(text.name) ?? text.writer;
  writer.ariaLabel = `Writer of ${text.name}`;
  writer.oninput = () => (drop.corrections.set(text.name, writer.value), summarise(drop));
  writer.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault()); // it would ask too soon
  one(row, ".remove").ariaLabel = `Remove ${text.name}`;
  one(row, ".remove").onclick = () => {
    one(row.nextElementSibling ?? row.previousElementSibling ?? drop.parentNode, "button").focus();
    drop.corrections.set(text.name, null);
    row.remove();
    one(drop, "li") ? summarise(drop) : remove(drop);
  };
  return row;
}

function nameWriters(drop, source) {
  for (const row of all(drop, "li").filter((row) => !row.text.is_part)) {
    const [file, folder = ""] = row.text.name.replace(/\.zip(?=\/)|\.[a-z]{2,8}$/gi, "").split("/").reverse();
    const writer = { guess: row.text.writer, folder, file, prefix: file.split("_")[0].trim() }[source];
    drop.corrections.set(row.text.name, (one(row, ".writer").value = writer));
  }
  summarise(drop);
}

function summarise(drop) {
  const rows = all(drop, "li:not(.unreadable)"), unreadable = all(drop, ".unreadable").length;
  const writers = new Set(rows.map((row) => one(row, ".writer").value.trim().toLowerCase()).filter(Boolean));
  const by = drop.settings.needs_writers && rows.length ? ` by ${counted(writers.size, "writer")}` : "";
  one(drop, "strong").textContent = counted(rows.length, "text") + by + (unreadable ? `, and ${unreadable} not read` : "");
  changed(drop);
}

// Asking

async function ask(section) {
  const form = one(section, "form"), answer = one(section, ".answer");
  if (one(form, ".asking .working")) return;
  const drops = all(form, ".drop");
  let job;
  const outcome = withProgress(one(form, ".asking"), async (show) => {
    for (show("Starting"); one(form, ".drop .working"); await pause()) show("Waiting for the texts");
    if (drops.some((drop) => !drop.isConnected)) throw new Error("Some of the texts were not added. Look above, and ask again.");
    job = await newJob();
    const chosen = (box) => all(box, "li").map((row) => (
      { drop: row.closest(".drop").job.split("/")[1], number: row.number, writer: one(row, ".writer").value }));
    const boxes = Object.fromEntries(all(form, ".box").map((box) => [box.dataset.folder, chosen(box)]));
    const options = Object.fromEntries(all(form, "input[name]").map((own) => [own.name, own.checked || own.valueAsNumber || false]));
    const wasStale = !one(answer, ".stale").hidden;
    one(answer, ".stale").hidden = true;
    try {
      const { command } = await call("POST", `${job}/ask`, { question: section.id, boxes, options });
      showAnswer(answer, job, command, await finished(job, show, "Working"));
    } catch (error) {
      if (wasStale) changed(form);
      throw error;
    }
  });
  one(form, ".asking .working button").focus();
  if (await outcome) return;
  discard(job);
  one(form, ".main").focus();
}

function showAnswer(answer, job, command, files) {
  discard(answer.job);
  Object.assign(answer, { job, hidden: false });
  for (const link of all(answer, "[data-file]")) {
    Object.assign(link, { href: address(`${job}/${link.dataset.file}`), hidden: files[link.dataset.file] === false });
  }
  one(answer, "pre").textContent = command;
  const frame = one(answer, "iframe").cloneNode(); // a new one leaves nothing in the browser's history
  frame.src = address(`${job}/report.html`);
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
  if (one(section, ".working")) return void (location.hash = section.id);
  if (one(section, ".drop:not(.example)") && !confirm("Put the example in place of the texts that you added?")) return;
  location.hash = section.id;
  showSection();
  all(section, ".drop").forEach(remove);
  for (const input of all(section, "input[name]")) Object.assign(input, { checked: false, value: "" });
  const fetched = async ([name, source]) => [name, await (await fetch(address(`examples/${source}`))).blob()];
  for (const box of all(section, ".box")) {
    const files = JSON.parse(box.dataset.example);
    if (files.length) add(box, Promise.all(files.map(fetched)), true);
  }
  ask(section);
}

function showSection() {
  const sections = all(document, "section");
  const wanted = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  if (!wanted.hidden) return;
  for (const section of sections) section.hidden = section !== wanted;
  one(wanted, "h2").focus();
  scrollTo(0, 0);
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
  for (const input of all(form, "input[name]")) {
    input.oninput = () => changed(form);
    input.oninvalid = () => (input.closest("details").open = true);
  }
}
for (const button of all(document, "[data-example-of]")) {
  button.onclick = () => showExample(document.getElementById(button.dataset.exampleOf));
}
window.ondragover = window.ondrop = (event) => event.preventDefault(); // a file that misses would replace the page
window.onbeforeunload = (event) => void (one(document, ".drop:not(.example)") && event.preventDefault());
window.onhashchange = showSection;
showSection();
