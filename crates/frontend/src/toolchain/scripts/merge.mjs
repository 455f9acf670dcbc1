// Asks the project's own tailwind-merge which classes remove which.
import { pathToFileURL, requireIn } from "./node.mjs";

/**
 * Classes that remove one another form a group, so only the first of each is compared with the others.
 * @param {{folder: string, merger: {extension: object} | {export: [file: string, name: string]} | null, classes: string[]}} input
 * @param {Host} host
 */
export async function clashes({ folder, merger, classes }, host) {
  const library = requireIn(folder)("tailwind-merge");
  /** @type {(classes: string) => string} */
  let twMerge = merger && "extension" in merger ? library.extendTailwindMerge(merger.extension) : library.twMerge;
  if (merger && "export" in merger) {
    await host.trackSources();
    const [file, name] = merger.export;
    twMerge = Reflect.get(await host.load(pathToFileURL(file).href), name);
  }
  /** @type {(later: string, earlier: string) => boolean} */
  const removes = (later, earlier) => twMerge(`${earlier} ${later}`) === later;
  /** @type {Map<string, string[]>} */
  const leadersByVariants = new Map();
  /** @type {[string, string][]} */
  const leaders = [];
  /** @type {[string, string][]} */
  const removals = [];
  // A merge keeps both copies of a word that it does not know.
  for (const name of classes.filter((name) => removes(name, name))) {
    // Classes clash only under the same variants.
    const variants = name.replace(/\[.*?\]|\(.*?\)/g, "").split(":").slice(0, -1).sort().join();
    const others = leadersByVariants.get(variants) ?? [];
    leadersByVariants.set(variants, others);
    const leader = others.find((other) => removes(name, other) && removes(other, name));
    leaders.push([name, leader ?? name]);
    if (leader !== undefined) continue;
    for (const other of others) {
      if (removes(name, other)) removals.push([name, other]);
      if (removes(other, name)) removals.push([other, name]);
    }
    others.push(name);
  }
  return { leaders: Object.fromEntries(leaders), removals };
}
