// The few ways in which the page's code reaches index.html.
export const byId = <E extends HTMLElement = HTMLElement>(id: string): E => document.getElementById(id) as E;

/** Sets the text of every element with this `data-show`. */
export function show(texts: Record<string, string | number>): void {
  for (const element of document.querySelectorAll<HTMLElement>('[data-show]')) {
    const text = texts[element.dataset.show!]?.toLocaleString('en');
    if (text !== undefined && element.textContent !== text) element.textContent = text;
  }
}

export const isVisible = (element: HTMLElement): boolean => element.getClientRects().length > 0;

/** Runs a handler for each button with its `data-do`. */
export function onPress(handlers: Record<string, (button: HTMLElement) => unknown>): void {
  for (const button of document.querySelectorAll<HTMLElement>('[data-do]')) {
    const handler = handlers[button.dataset.do!];
    if (handler) button.onclick = () => void handler(button);
  }
}

export const copyOf = (template: string): HTMLElement =>
  byId<HTMLTemplateElement>(template).content.firstElementChild!.cloneNode(true) as HTMLElement;

/** Resolves to whether the player agrees. */
export function ask(question: string, agree: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>('question');
  show({ question, agree });
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === 'yes')));
}

let toastTimer = 0;

export function toast(text: string): void {
  show({ toast: text });
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => show({ toast: '' }), 3500);
}
