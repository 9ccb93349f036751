// One sheet for every element. It is adopted, since a strict Content-Security-Policy forbids <style>.
import addressMap from "../views/address-map.css?inline";
import answers from "../views/answers.css?inline";
import comparison from "../views/comparison.css?inline";
import conclusion from "../views/conclusion.css?inline";
import controls from "../views/controls.css?inline";
import findings from "../views/findings.css?inline";
import results from "../views/results.css?inline";
import theme from "../views/theme.css?inline";
import way from "../views/way.css?inline";
import frame from "./frame.css?inline";

export const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync(
  [theme, controls, results, findings, conclusion, answers, way, addressMap, comparison, frame].join("\n"),
);
