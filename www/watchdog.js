// Speaks up if the page's main script fails or hangs. It is a file of its own, in syntax that any browser reads.
(() => {
  const PATIENCE_MS = 15000;

  function speak() {
    // The main script's first drawing removes it.
    const message = document.getElementById("unstarted");
    if (!message) return;
    const status = message.parentNode;
    status.textContent = "";
    status.appendChild(message.content);
    status.querySelector("button").onclick = () => location.reload();
    document.getElementById("output").setAttribute("aria-busy", "false");
  }

  addEventListener("load", speak);
  setTimeout(speak, PATIENCE_MS);
})();
