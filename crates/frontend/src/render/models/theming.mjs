// What styled-components and Emotion share.
import { context, h, isKnown, likely, noteTheme, read } from "./stylescope.mjs";
import { isFunction } from "./values.mjs";

const NO_THEME = {};

/** @type {Model} */
export const isNoTheme = (theme) => isKnown(theme) && theme === NO_THEME;

/** A library's own context for themes, and all that reads it or sets it. */
export const theming = () => {
  const key = context(NO_THEME);
  const useTheme = () => read(key);
  /** @type {Model} */
  const ThemeProvider = (props) => {
    const outer = useTheme();
    const theme = isFunction(props.theme) ? props.theme(outer) : likely(props.theme);
    noteTheme(theme);
    return h(key, { value: isNoTheme(outer) ? theme : { ...outer, ...theme }, children: props.children });
  };
  /** @type {Model} */
  const ThemeConsumer = (props) => props.children(useTheme());
  /** @type {(component: unknown) => Model} */
  const withTheme = (component) => (props) => h(component, { theme: useTheme(), ...props });
  const ThemeContext = { key, Consumer: ThemeConsumer, Provider: (/** @type {object} */ props) => h(key, props) };
  return { ThemeContext, ThemeProvider, ThemeConsumer, useTheme, withTheme };
};
