export const byId = <E extends HTMLElement = HTMLElement>(id: string): E => document.getElementById(id) as E;

/** Sets the texts of elements, by their ids. */
export function show(texts: Record<string, string | number>): void {
  for (const [id, value] of Object.entries(texts)) {
    const text = value.toLocaleString('en');
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
}
