// Just enough of WebDriver to drive Firefox and WebKit as they ship. Playwright needs builds of its own.

import { spawn } from "node:child_process";
import { setTimeout } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const CONTROL = "\uE009";

/** Generous, since a busy machine compiles the module slowly. */
const PATIENCE_MS = 60_000;

/** Resolves to the first truthy result of `attempt`. */
async function until(what, attempt) {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = await attempt();
    if (result) return result;
    if (Date.now() > end) throw new Error(`Gave up waiting for ${what}`);
    await setTimeout(100);
  }
}

/** Starts `command`, which serves WebDriver on `port` of the loopback device, and opens a session. */
export async function startBrowser({ command: [program, ...args], port, capabilities }) {
  // A group of its own, so that the browser and its display end with it.
  const driver = spawn(program, args, { stdio: "ignore", detached: true });
  let failure;
  driver.on("error", (error) => {
    failure = error;
  });
  driver.on("exit", (status) => {
    failure = new Error(`${program} exited with status ${status}.`);
  });
  const stop = () => failure ?? process.kill(-driver.pid);
  const address = `http://127.0.0.1:${port}`;
  try {
    await until(program, () => {
      if (failure) throw failure;
      return send("GET", `${address}/status`).catch(() => false);
    });
    const { sessionId } = await send("POST", `${address}/session`, {
      capabilities: { alwaysMatch: capabilities },
    });
    return new Browser(`${address}/session/${sessionId}`, stop);
  } catch (error) {
    stop();
    throw error;
  }
}

async function send(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url.split("/").at(-1)}: ${value.error}: ${value.message}`);
  return value;
}

class Browser {
  #session;
  #stop;

  constructor(session, stop) {
    this.#session = session;
    this.#stop = stop;
  }

  async close() {
    await send("DELETE", this.#session).finally(this.#stop);
  }

  async open(url) {
    await this.#post("url", { url });
  }

  /** `null` goes back to the page. */
  async enterFrame(index) {
    await this.#post("frame", { id: index });
  }

  run(action, ...args) {
    return this.#post("execute/sync", { script: `return (${action})(...arguments)`, args });
  }

  waitFor(condition, ...args) {
    return until(`${condition} ${args}`, () => this.run(condition, ...args));
  }

  /** Waits for it, in the page or in any shadow root. */
  find(selector) {
    return this.waitFor(function within(selector, root = document) {
      const inner = [...root.querySelectorAll("*")].flatMap((element) => element.shadowRoot ?? []);
      return root.querySelector(selector) ?? inner.map((shadow) => within(selector, shadow)).find(Boolean);
    }, selector);
  }

  async text(selector) {
    return this.run((element) => element.textContent, await this.find(selector));
  }

  waitForText(selector, wanted) {
    return until(
      `${wanted} in ${selector}`,
      async () => (await this.text(selector).catch(() => "")) === wanted,
    );
  }

  async click(selector) {
    await this.#post(`element/${(await this.find(selector))[ELEMENT]}/click`, {});
  }

  async control(key) {
    const actions = [
      { type: "keyDown", value: CONTROL },
      { type: "keyDown", value: key },
      { type: "keyUp", value: key },
      { type: "keyUp", value: CONTROL },
    ];
    await this.#post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** To the real clipboard. WebKit lets no script give a foreign frame the focus, so do it in the page. */
  async copy(text) {
    await this.run((text) => {
      const source = document.body.appendChild(document.createElement("textarea"));
      source.id = "source";
      source.value = text;
      source.focus();
      source.select();
    }, text);
    await this.control("c");
    await this.run(() => document.getElementById("source").remove());
  }

  /** Over all that the editor holds. */
  async paste() {
    await this.click(".cm-line");
    await this.control("a");
    await this.control("v");
  }

  #post(path, body) {
    return send("POST", `${this.#session}/${path}`, body);
  }
}
