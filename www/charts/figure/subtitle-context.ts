import { createContext } from "svelte";

/**
 * The context through which the app tells charts how to subtitle an exported figure. Its function
 * returns a description of the displayed run and step, or undefined if no run is displayed.
 */
export const [getSubtitleProvider, setSubtitleProvider] = createContext<() => string | undefined>();
