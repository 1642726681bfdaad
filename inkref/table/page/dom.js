// Screens describe themselves with `h`, and `patch` changes only what differs, so focus and typing survive a redraw.
// Strings only ever become text nodes or attribute values: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** h("button.big", {onclick}, "Go"). `key` forces a new element, and `mounted` is called with each new one. */
export function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  const props = isProps(rest[0]) ? { ...rest.shift() } : {};
  props.class = [...classes, ...[props.class].flat()].filter(Boolean).join(" ") || null;
  return { isNode: true, tag: tag || "div", props, children: rest.flatMap(asNodes) };
}

const isProps = (value) => value && typeof value === "object" && !value.isNode && !Array.isArray(value);

// What is left out keeps its place as empty text, so that its neighbours are not rebuilt.
function asNodes(child) {
  if (Array.isArray(child)) return child.flatMap(asNodes);
  if (child?.isNode) return [child];
  return [{ isNode: true, text: child === null || child === undefined || child === false ? "" : String(child) }];
}

const described = new WeakMap();

export function patch(parent, nodes) {
  nodes.forEach((node, place) => {
    const old = parent.childNodes[place];
    const before = old && described.get(old);
    if (before && before.tag === node.tag && before.props?.key === node.props?.key) return update(old, node, before);
    const made = create(node, parent);
    if (old) parent.replaceChild(made, old);
    else parent.append(made);
    update(made, node, { props: {} });
    node.props?.mounted?.(made);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function create(node, parent) {
  if (!node.tag) return document.createTextNode("");
  const inSvg = node.tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag);
}

function update(element, node, before) {
  described.set(element, node);
  if (!node.tag) {
    if (node.text !== before.text) element.data = node.text;
    return;
  }
  patch(element, node.children);
  for (const name of new Set([...Object.keys(before.props), ...Object.keys(node.props)])) {
    const value = node.props[name];
    if (name === "key" || name === "mounted" || value === before.props[name]) continue;
    if (name === "style") for (const [rule, to] of Object.entries(value ?? {})) element.style.setProperty(rule, to);
    else if (name.startsWith("on")) element[name] = value || null;
    else if (PROPERTIES.has(name)) element[name] = value ?? "";
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}
