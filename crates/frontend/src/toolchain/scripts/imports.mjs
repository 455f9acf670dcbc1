// The sheets that other sheets import. The parent finds them, as the bundler would.

/**
 * The file that an import names, or why there is none. For CSS, a sheet in another language comes compiled.
 * @param {Host} host
 * @param {string} url
 * @param {string} folder
 * @param {"css" | "less" | "stylus"} language
 * @returns {{Ok: {path: string, content: string, isUnsaved: boolean}} | {Err: string}}
 */
export const askForImport = (host, url, folder, language) => host.ask({ import: { url, folder, language } });
