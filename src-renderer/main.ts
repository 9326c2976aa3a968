import './styles/tokens.css';
import './styles/base.css';
import { mount } from 'svelte';
import App from './App.svelte';
import { prepareMarkdown } from './chat/render-markdown.ts';

mount(App, { target: document.body });
// The page has asked its first question, and is idle until the answer.
setTimeout(prepareMarkdown);
