import Quill from "quill";
import "quill/dist/quill.snow.css";

const AUTOSAVE_MS = 1500;
const api = (path, method = "GET", body = undefined) =>
  fetch(`/api/tickets${path}`, { method, body: JSON.stringify(body) }).then((reply) => reply.json());
const quill = new Quill("#editor", { theme: "snow", placeholder: "Write a reply…" });
let open = null;
let timer = null;

async function saveDraft() {
  if (!timer) return;
  clearTimeout(timer);
  timer = null;
  await api(`/${open}/draft`, "PUT", { html: quill.getSemanticHTML(), text: quill.getText() });
  saved.textContent = "Draft saved";
  await showList();
}

async function showList() {
  const row = ({ id, from, subject, draft }) =>
    `<li><a href="#${id}"><b>${from}</b> ${subject}</a> ${draft ? "<i>Draft</i>" : ""}</li>`;
  queue.innerHTML = (await api("")).map(row).join("");
}

async function showTicket() {
  await saveDraft();
  open = location.hash.slice(1);
  const found = await api(`/${open}`);
  subject.textContent = found.subject;
  thread.textContent = `${found.from} wrote: ${found.message}`;
  quill.setContents(quill.clipboard.convert({ html: found.draft?.html ?? "" }), "silent");
  saved.textContent = "";
  ticket.hidden = false;
  if (found.unread) await api(`/${open}/read`, "POST");
}

quill.on("text-change", () => {
  saved.textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(saveDraft, AUTOSAVE_MS);
});
send.onclick = () => api(`/${open}/replies`, "POST", { html: quill.getSemanticHTML() });
quill.keyboard.addBinding({ key: "Enter", shortKey: true }, () => void send.click());
addEventListener("hashchange", showTicket);
showList();
