/** A file and a line of it, from 1. */
export type Origin = [path: string, line: number];

/** CSS, with where each of its lines comes from. In the sheet's own file, that is a line of the text that was given. */
export interface Lines {
  css: string;
  origins: (Origin | null)[];
  /** The files that were compiled or inlined into it. */
  loaded?: string[];
  /** Each generated rule: its class, its CSS, and where it is said to come from. */
  utilities?: [name: string, css: string, origin: Origin | null][];
  /** Whether the tool gave no source map, so that many origins are missing. */
  isUnmapped?: boolean;
}

/** A part of the build's configuration: as it was read, or the script and the keys under which it is found. */
export type Setting = { read: unknown } | { run: { file: string; keys: string[] } };

/** The `Input` of transform.rs. */
export interface Sheet {
  path: string;
  css: string;
  /** The package's folder and the usual config, if Tailwind has a part in the sheet. */
  tailwind: { folder: string; config: string | null; scanner: string | null } | null;
  /** Whether utilities are generated into it. */
  hasUtilities: boolean;
  isUno: boolean;
  hasUnoDirectives: boolean;
  /** Whether the build's PostCSS plugins change it. */
  takesPlugins: boolean;
}

/** The `Tools` of transform.rs. */
export interface Tools {
  /** The folder of the `postcss` package. */
  postcss: string | null;
  postcssConfig: { setting: Setting; folder: string } | null;
  /** Whether the plugins get a sheet with its imports in place. Otherwise they get each file alone. */
  inlinesFirst: boolean;
  uno: { plugin: string; options: object | null; unreadKeys: string[]; viteConfig: string | null } | null;
}

/** The text of each sheet that has been read, by its path. */
export type Texts = Map<string, string>;

/** The templates of a Tailwind build: those that it found, and the patterns of those that the parent must find. */
export interface Sources {
  files: string[];
  patterns: { base: string; pattern: string; negated?: boolean }[];
}

/** Each template's path and text. */
export type Templates = [path: string, text: string][];

/** The part of a PostCSS node that is used. */
export interface CssNode {
  type: string;
  name: string;
  params: string;
  nodes: CssNode[];
  selector?: string;
  parent?: CssNode;
  source?: { input: { file?: string }; start?: { line: number } };
  raws: { tailwind?: { layer?: string } };
  walkAtRules(name: string, visit: (rule: CssNode) => void): void;
  replaceWith(nodes: CssNode[]): void;
  append(nodes: CssNode | CssNode[]): CssNode;
  prepend(nodes: CssNode[]): CssNode;
  cleanRaws(): void;
}

export interface CssPlugin {
  postcssPlugin?: string;
  postcss?: unknown;
  plugins?: CssPlugin[];
  /** What the config gave Tailwind's plugin. */
  tailwindOptions?: unknown;
}

/** The part of the `postcss` package that is used. */
export interface Postcss {
  (plugins: unknown[]): { process(root: CssNode, options: object): Promise<{ root: CssNode }> };
  parse(css: string, options: object): CssNode;
  atRule(fields: object): CssNode;
  stringify(root: CssNode, write: (text: string, node?: CssNode, edge?: string) => void): void;
}

/** A build's PostCSS plugins, on each side of Tailwind. */
export interface Chain {
  before: CssPlugin[];
  after: CssPlugin[];
  tailwindOptions?: unknown;
  hasImportPlugin?: boolean;
  parse?: Postcss["parse"];
}
