// The lab's page: its fixed markup, and the places where the other files write. They write text, never markup.
import 'uplot/dist/uPlot.min.css';
import { TINTS } from './game.ts';
import './lab.css';

const tile = (id: string, label: string): string => `<div><dt>${label}</dt><dd id="${id}">–</dd></div>`;

document.title = 'Shoal lab';
document.body.insertAdjacentHTML(
  'beforeend',
  `<div id="lab">
    <header>
      <div id="title">
        <h1><b>Shoal</b> lab</h1>
        <nav><a href="./">Shooter</a> <a href="./examples/">Examples</a></nav>
      </div>
      <dl>
        ${tile('entities', 'entities')}${tile('contacts', 'contacts')}${tile('threads', 'threads')}
        ${tile('tick-ms', 'per tick')}${tile('rate', 'ticks/s')}${tile('tick', 'tick')}
        ${tile('memory', 'world buffer')}
      </dl>
      <p id="status" role="status"></p>
    </header>
    <aside id="side">
      <div id="controls"></div>
      <p id="about"></p>
      <p id="machine"></p>
    </aside>
    <main>
      <div id="stage"></div>
      <p id="hint"><span></span><span id="key">contacts</span></p>
      <div id="message" hidden><p role="alert"></p><button aria-label="Dismiss">×</button></div>
      <section id="limit" hidden>
        <h2>The most entities at 60 ticks a second <button aria-label="Close">×</button></h2>
        <p id="limit-step"></p>
        <progress max="1"></progress>
        <ul></ul>
        <div id="limit-plot"></div>
      </section>
    </main>
    <aside id="inspector"></aside>
    <aside id="readings">
      <div id="plots"></div>
      <div id="profiler"></div>
    </aside>
  </div>`,
);

export function find<E extends HTMLElement = HTMLElement>(selector: string): E {
  return document.querySelector<E>(selector)!;
}

export function write(selector: string, text: string): void {
  const target = find(selector);
  if (target.textContent !== text) target.textContent = text;
}

export function clearTiles(): void {
  for (const value of document.querySelectorAll('#lab dd')) value.textContent = '–';
}

/** Shows the problems, or with none, hides the last ones. */
export function showProblems(problems: string[]): void {
  write('#message p', problems.join('\n'));
  find('#message').hidden = problems.length === 0;
}

export function showStatus(mood: 'good' | 'bad' | 'quiet', text: string): void {
  write('#status', text);
  find('#status').className = mood;
}

export function formatMs(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;
}

TINTS.forEach((tint, contacts) => {
  const swatch = find('#key').appendChild(document.createElement('i'));
  swatch.textContent = contacts < TINTS.length - 1 ? `${contacts}` : `${contacts}+`;
  swatch.style.background = `#${tint.toString(16).padStart(6, '0')}`;
});
find('#message button').onclick = () => showProblems([]);
