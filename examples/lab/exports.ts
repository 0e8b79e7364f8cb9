// Results as files.

/** One line of headings, from the keys that are named, then a line for each row. */
export function toCsv<Row>(keys: (keyof Row & string)[], rows: Row[]): string {
  const cell = (value: unknown): string => {
    const text = typeof value === 'number' ? String(Number(value.toFixed(4))) : String(value ?? '');
    return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return [keys, ...rows.map((row) => keys.map((key) => cell(row[key])))]
    .map((line) => `${line.join(',')}\r\n`)
    .join('');
}

export function download(name: string, text: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  // Some browsers read the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
