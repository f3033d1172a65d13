// Must be evaluated before uPlot.
import "./language";
import "@fontsource-variable/inter";
import { mount } from "svelte";
import App from "./app/App.svelte";
import "./style.css";

mount(App, { target: document.body });
