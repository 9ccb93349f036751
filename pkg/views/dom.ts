/**
 * A view describes what it shows as a tree of tags, which needs no DOM. `patch` brings the page in line with
 * such a tree, and markdown.ts writes it as text. Pasted markup only ever becomes a text node or an attribute's value.
 */

export interface Tag {
  /** "" holds its children and is no element itself. */
  name: string;
  classes: string[];
  attributes: Attributes;
  children: Child[];
  isSvg?: true;
}

export type Child = Tag | string | false | undefined | readonly Child[];

const SVG = "http://www.w3.org/2000/svg";

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown", "onblur"] as const;

/** Only these may have handlers. */
const CONTROLS = "button, input, select";

type Handlers = Partial<Pick<GlobalEventHandlers, (typeof HANDLERS)[number]>>;

/** `false` and `undefined` leave an attribute out. `data-key` tells siblings apart between renders. */
export type Attributes = Handlers & {
  [name: string]: string | number | boolean | undefined | Handlers[keyof Handlers];
};

/** `spec` is an HTML tag and its classes: "button.kp-link". */
export function h(spec: string, attributes: Attributes = {}, ...children: Child[]): Tag {
  const [name = "div", ...classes] = spec.split(".");
  return { name, classes, attributes, children };
}

export function svg(spec: string, attributes: Attributes = {}, ...children: Child[]): Tag {
  return { ...h(spec, attributes, ...children), isSvg: true };
}

/** For what only acts, such as a copy button, and so has no place in a text. */
export function screenOnly(...children: Child[]): Tag {
  return h("", {}, ...children);
}

/** The tags and texts among `children`, without the lists and the blanks. */
export function flattened(children: readonly Child[], found: (Tag | string)[] = []): (Tag | string)[] {
  for (const child of children) {
    if (!child) continue;
    if (typeof child === "string" || "name" in child) found.push(child);
    else flattened(child, found);
  }
  return found;
}

/** A real element, to keep hold of. */
export function create(tag: Tag): HTMLElement {
  return fill(document.createElement(tag.name), tag);
}

/** Makes `parent` hold `children`, touching only what differs, so that focus and scrolling survive. */
export function patch(parent: Element, ...children: Child[]): void {
  patchChildren(parent, nodes(children));
}

/** For a button that its own action removes: the second click of a double click would hit the next one. */
export function onFirstClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

function fill<E extends Element>(element: E, { classes, attributes, children }: Tag): E {
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string" || typeof value === "number") element.setAttribute(name, `${value}`);
  }
  for (const node of nodes(children)) element.appendChild(node);
  return element;
}

function nodes(children: readonly Child[], found: Node[] = []): Node[] {
  for (const child of flattened(children)) {
    if (typeof child === "string") found.push(document.createTextNode(child));
    else if (child.name === "") nodes(child.children, found);
    else found.push(child.isSvg ? fill(document.createElementNS(SVG, child.name), child) : create(child));
  }
  return found;
}

function patchChildren(parent: Element, wanted: Node[]): void {
  const spare = new Map<string, ChildNode[]>();
  for (let live = parent.lastChild; live; live = live.previousSibling) {
    const key = identity(live);
    const alike = spare.get(key);
    if (alike) alike.push(live);
    else spare.set(key, [live]);
  }
  const kept = wanted.map((next) => {
    const live = spare.get(identity(next))?.pop();
    if (live) patchNode(live, next);
    return live ?? next;
  });
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let cursor = parent.firstChild;
  for (const node of kept) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function identity(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("class")} ${node.getAttribute("data-key")}`;
}

function patchNode(live: Node, next: Node): void {
  if (!(live instanceof Element && next instanceof Element)) {
    if (live.nodeValue !== next.nodeValue) live.nodeValue = next.nodeValue;
    return;
  }
  // The browser compares far faster than a script, but it cannot see a control's handlers.
  if (live.isEqualNode(next) && !live.matches(CONTROLS) && !live.querySelector(CONTROLS)) return;
  for (const name of live.getAttributeNames()) if (!next.hasAttribute(name)) live.removeAttribute(name);
  for (const name of next.getAttributeNames()) {
    const value = next.getAttribute(name) ?? "";
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
  if (live.matches(CONTROLS)) patchControl(live, next);
  else patchChildren(live, [...next.childNodes]);
}

/** What a control holds and does lives in properties, which attributes do not reach. */
function patchControl(live: Element, next: Element): void {
  const properties = [...HANDLERS, "value", "checked"].map(
    (name) => [name, Reflect.get(next, name)] as const,
  );
  patchChildren(live, [...next.childNodes]);
  for (const [name, value] of properties)
    if (Reflect.get(live, name) !== value) Reflect.set(live, name, value);
}
