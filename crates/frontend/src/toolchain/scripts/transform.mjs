// Takes a sheet through the tools of its build, in their order.
/** @import {Chain, Lines, Sheet, Sources, Templates, Texts, Tools} from "./types.js" */
import { requireIn } from "./node.mjs";
import { asWritten, composed } from "./origins.mjs";
import { inlined, parsed, printed, processed } from "./postcss.mjs";
import { extractorOf3, pluginOf3, setupOf, sourcesOf3 } from "./tailwind3.mjs";
import { compilerOf, extractorOf4, generatedBy4, sourcesOf4 } from "./tailwind4.mjs";
import { extractorOfUno, generatedByUno, transformedByUno, unoOf } from "./uno.mjs";

/** @typedef {{tools: Tools, chain: Chain, texts: Texts, host: Host, number: number}} Job */

/** @param {NonNullable<Sheet["tailwind"]>} tailwind */
const isVersion4 = ({ folder }) => parseInt(requireIn(folder)("./package.json").version) >= 4;

/**
 * @param {Sheet} sheet
 * @param {Job} job
 */
function postcssRun({ tailwind }, { tools, chain, texts, host }) {
  return { postcss: requireIn(tools.postcss ?? tailwind?.folder ?? ".")("postcss"), chain, texts, host };
}

/**
 * @param {Lines} lines
 * @param {Sheet} sheet
 * @param {Job} job
 * @param {unknown[]} plugins
 */
async function throughPlugins(lines, sheet, job, plugins) {
  if (!sheet.takesPlugins || plugins.length === 0) return lines;
  const run = postcssRun(sheet, job);
  return composed(lines, sheet.path, printed(run, await processed(run, sheet.path, parsed(run, sheet.path, lines.css), plugins)));
}

/**
 * @param {Sheet} sheet
 * @param {NonNullable<Sheet["tailwind"]>} tailwind
 * @param {Job} job
 */
async function prepared3(sheet, tailwind, job) {
  const run = postcssRun(sheet, job);
  const { root, loaded } = await inlined(run, sheet.path, sheet.css, []);
  return { run, root, loaded, setup: await setupOf(tailwind, root, job.chain, job.host) };
}

/**
 * @param {Sheet} sheet
 * @param {{classes: string[], hasWholeTheme: boolean}} request
 * @param {Job} job
 * @returns {Promise<Lines>}
 */
export async function transform(sheet, { classes, hasWholeTheme }, job) {
  const { path, css, tailwind } = sheet;
  const { before, after } = sheet.takesPlugins ? job.chain : { before: [], after: [] };
  if (sheet.isUno) return throughPlugins(await generatedByUno(await unoOf(job.tools, job.host), path, classes), sheet, job, [...before, ...after]);
  let lines = asWritten(path, css);
  if (tailwind && isVersion4(tailwind)) {
    lines = await throughPlugins(lines, sheet, job, before);
    const compiler = await compilerOf(tailwind.folder, { path, css: lines.css, hasWholeTheme }, job.texts, job.host);
    lines = await throughPlugins(composed(lines, path, generatedBy4(compiler, classes, job.texts)), sheet, job, after);
  } else if (tailwind) {
    const { run, root, loaded, setup } = await prepared3(sheet, tailwind, job);
    const plugins = [...before, pluginOf3(setup, run.postcss, root, classes, job.number), ...after];
    lines = { ...printed(run, await processed(run, path, root, plugins), new Set(classes)), loaded };
  } else if (before.length + after.length > 0) {
    const [run, plugins] = [postcssRun(sheet, job), [...before, ...after]];
    const inlinesFirst = job.tools.inlinesFirst || job.chain.hasImportPlugin;
    const { root, loaded } = await inlined(run, path, css, inlinesFirst ? [] : plugins);
    lines = { ...printed(run, await processed(run, path, root, inlinesFirst ? plugins : [])), loaded };
  } else if (sheet.hasUnoDirectives && job.tools.postcss) {
    const run = postcssRun(sheet, job);
    const { root, loaded } = await inlined(run, path, css, []);
    lines = { ...printed(run, root), loaded };
  }
  if (!sheet.hasUnoDirectives) return lines;
  const uno = await unoOf(job.tools, job.host);
  return composed(lines, path, await transformedByUno(uno, path, lines.css, `${path}.css`, ["pre", "default", "post"]));
}

/**
 * The templates that Tailwind scans for a sheet.
 * @param {Sheet} sheet
 * @param {Job} job
 * @returns {Promise<Sources>}
 */
export async function sourcesOf(sheet, job) {
  const { tailwind } = sheet;
  if (!tailwind) return { files: [], patterns: [] };
  if (!isVersion4(tailwind)) return sourcesOf3((await prepared3(sheet, tailwind, job)).setup);
  const { css } = await throughPlugins(asWritten(sheet.path, sheet.css), sheet, job, job.chain.before);
  return sourcesOf4(await compilerOf(tailwind.folder, { ...sheet, css }, job.texts, job.host), tailwind, job.chain, job.host);
}

/**
 * Each template's last text and what was found in it, by sheet. An edit to a config ends this process.
 * @type {Map<string, Map<string, [text: string, found: string[] | null]>>}
 */
const scans = new Map();

/**
 * What the generator's own extractor finds in some templates, and those of them that it passes over.
 * @param {Sheet} sheet
 * @param {Templates} templates
 * @param {Job} job
 */
export async function scan(sheet, templates, job) {
  const { extract, inline } = await extractorOf(sheet, job);
  const key = JSON.stringify([sheet, job.tools]);
  const earlier = scans.get(key);
  const current = new Map();
  const [words, skipped] = [new Set(), /** @type {string[]} */ ([])];
  for (const [path, text] of [...templates, ...inline]) {
    const known = earlier?.get(path);
    const found = known?.[0] === text ? known[1] : await extract(path, text);
    current.set(path, [text, found]);
    if (found) for (const word of found) words.add(word);
    else skipped.push(path);
  }
  scans.clear();
  scans.set(key, current);
  return { words: [...words].filter((word) => word.isWellFormed()), skipped };
}

/**
 * @param {Sheet} sheet
 * @param {Job} job
 */
async function extractorOf(sheet, job) {
  const { tailwind } = sheet;
  if (!tailwind) return extractorOfUno(await unoOf(job.tools, job.host));
  if (tailwind.scanner) return { extract: extractorOf4(tailwind.scanner), inline: [] };
  return extractorOf3((await prepared3(sheet, tailwind, job)).setup);
}
