self.addEventListener("message", async ({ data }) => {
  self.postMessage(await (await fetch(data)).json());
});
