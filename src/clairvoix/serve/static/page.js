// Choosing a text, recording or uploading, and asking the server.
import { byId, hideResult, showResult } from "./result.js";

// A browser's voice processing would alter the very sounds that are assessed.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const STATUS = { starting: "Waiting for the microphone…", assessing: "Assessing…" };

let model, recorder;
let lastAction = record;

function setState(state) {
  document.body.dataset.state = state;
  byId("setup").disabled = byId("upload").disabled = state !== "ready";
  byId("record").disabled = state !== "ready" && state !== "recording";
  byId("record").textContent = state === "recording" ? "Stop" : "Record";
  byId("record").classList.toggle("recording", state === "recording");
  byId("status").textContent = STATUS[state] ?? "";
}

function clear() {
  hideResult();
  byId("problem").hidden = true;
}

function fail(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = false;
  if (model) setState("ready");
}

function hasText() {
  if (byId("text").value.trim()) return true;
  fail("Type or choose a text first.");
  return false;
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Start clairvoix serve again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`This cannot be assessed: ${answer.error}`);
  return answer;
}

async function assess(audio, name) {
  clear();
  if (audio.size > model.limits.megabytes * 1e6) {
    return fail(`${name} is larger than the limit of ${model.limits.megabytes} MB.`);
  }
  setState("assessing");
  const body = new FormData();
  body.append("text", byId("text").value);
  body.append("trimmed", "true");
  body.append("audio", audio, name);
  try {
    showResult(await ask("/api/assess", { method: "POST", body }), model);
    setState("ready");
  } catch (error) {
    fail(error.message);
  }
}

async function record() {
  clear();
  if (!hasText()) return;
  lastAction = record;
  setState("starting");
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
    recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128000 });
  } catch {
    return fail("The microphone cannot be used. Connect one and allow it, or upload a recording.");
  }
  const chunks = [];
  let clock;
  recorder.ondataavailable = (event) => chunks.push(event.data);
  recorder.onstart = () => {
    setState("recording");
    byId("record").focus();
    clock = startClock();
  };
  recorder.onstop = () => {
    clearInterval(clock);
    stream.getTracks().forEach((track) => track.stop());
    assess(new Blob(chunks), "the recording");
  };
  recorder.start();
}

function startClock() {
  const started = Date.now();
  const tick = () => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    byId("status").textContent = `Recording: read the text, then press Stop. ${seconds} s`;
    // Just inside the limit, so that a long reading is assessed and not refused.
    if (seconds >= 60 * model.limits.minutes - 5) recorder.stop();
  };
  tick();
  return setInterval(tick, 1000);
}

function upload() {
  if (!hasText()) return;
  lastAction = upload;
  byId("file").click();
}

function offerPrompts() {
  const choices = byId("prompts");
  choices.append(...model.prompts.map((text) => new Option(text, text)));
  choices.append(new Option("Type your own…", ""));
  choices.hidden = !model.prompts.length;
  byId("text").value = choices.value;
  choices.onchange = () => {
    byId("text").value = choices.value;
    clear();
  };
  byId("text").oninput = () => {
    choices.value = model.prompts.includes(byId("text").value) ? byId("text").value : "";
    clear();
  };
}

byId("record").onclick = () => (recorder?.state === "recording" ? recorder.stop() : record());
byId("upload").onclick = upload;
byId("again").onclick = () => lastAction();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // So that the same file can be chosen again.
  if (file) assess(file, file.name);
};

try {
  model = await ask("/api/model");
  byId("text-label").textContent = `Text to read, in ${model.language}`;
  byId("text").lang = byId("words").lang = model.code;
  byId("notice").textContent = model.notice;
  byId("notice").hidden = !model.notice;
  offerPrompts();
  setState("ready");
} catch (error) {
  fail(error.message);
}
