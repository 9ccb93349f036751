/** The line between the editor and the results, moved by dragging or by the arrow keys. */

import { element } from "./shell.ts";

const KEY_STEPS = new Map([
  ["ArrowLeft", -3],
  ["ArrowRight", 3],
]);

export function enableDivider(): void {
  const divider = element("#divider");
  const moveTo = (wanted: number) => {
    const percent = Math.min(Math.max(wanted, Number(divider.ariaValueMin)), Number(divider.ariaValueMax));
    divider.ariaValueNow = percent.toFixed(1);
    element("main").style.setProperty("--input-width", `${percent}%`);
  };
  divider.onkeydown = ({ key }) => moveTo(Number(divider.ariaValueNow) + (KEY_STEPS.get(key) ?? 0));
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId)) moveTo((clientX / innerWidth) * 100);
  };
}
