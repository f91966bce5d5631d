import { find, post } from "../sitekit/dom.js";

find("button").addEventListener("click", async () => {
  await post("/challenge", {});
  location.reload();
});
