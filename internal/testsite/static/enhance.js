// What server-rendered pages add with a script.
import { address, find, formValues, onSubmit } from "../../demo/sitekit/dom.js";
import { whenSeen } from "./list.js";

/**
 * Appends pages of markup to the feed: on a click if the trigger is a button, or else on sight.
 * @param {HTMLElement} trigger
 * @returns {void}
 */
function growFeed(trigger) {
  const q = new URLSearchParams(location.search).get("q");
  let page = 1;
  const arm = () => (trigger instanceof HTMLButtonElement ? trigger.addEventListener("click", grow, { once: true }) : whenSeen(trigger, grow));

  /** @returns {Promise<void>} */
  async function grow() {
    const response = await fetch(address("/fragment", { q, page: ++page }));
    find("#feed").insertAdjacentHTML("beforeend", await response.text());
    if (page < Number(trigger.dataset.pages)) arm();
    else trigger.remove();
  }
  arm();
}

/**
 * Logs in for a token, which the page keeps in storage.
 * @returns {Promise<void>}
 */
async function logIn() {
  const response = await fetch("/login", { method: "POST", body: new URLSearchParams(formValues()) });
  if (!response.ok) return;
  localStorage.setItem("auth", await response.text());
  location.assign("/");
}

const jump = document.querySelector("select");
jump?.addEventListener("change", () => jump.form?.submit());
if (document.querySelector("#grow")) growFeed(find("#grow"));
if (document.querySelector("#token-login")) onSubmit(logIn);
