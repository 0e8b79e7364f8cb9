// Turns the entries' doc comments into docs/api.md. Signatures come from the declarations that the package ships, so
// what is marked internal is left out, and the built-in components' defaults come from the components themselves.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import * as shoal from 'shoal-engine';
import ts from 'typescript';
import { compilerOptions, root } from './compiler.ts';

export const API_PAGE = join(root, 'docs/api.md');

interface Export {
  name: string;
  doc: string;
  /** Its declarations as shipped: several for an overloaded function. */
  shipped: ts.Statement[];
  symbol: ts.Symbol;
}

interface Entry {
  name: string;
  exports: Export[];
}

const printer = ts.createPrinter({ removeComments: true });
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
const anchorOf = (heading: string): string => heading.toLowerCase().replace(/[^\w-]/g, '');

function signatureOf(node: ts.Node): string {
  return oneLine(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
    .replace(/^(export )?(declare )?/, '')
    .replace(/import\("[^"]*"\)\./g, '')
    .replace(/;$|;(?= })/g, '');
}

function docOf(node: ts.Node): string {
  const comment = ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc).at(-1)?.comment;
  return ts.getTextOfJSDocComment(comment) ?? '';
}

function nameOf(statement: ts.Statement): string | undefined {
  const declaration = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  return (declaration as { name?: ts.Identifier }).name?.text;
}

/** The types of the package that a declaration names, not counting its private and internal members. */
function typesNamedBy({ symbol, shipped }: Export, checker: ts.TypeChecker): ts.Symbol[] {
  const words = new Set(shipped.flatMap((node) => describeDeclaration(node).match(/\b[A-Z]\w*/g) ?? []));
  const scope = checker.getSymbolsInScope(symbol.declarations![0], ts.SymbolFlags.Type | ts.SymbolFlags.Alias);
  return scope
    .filter(({ name }) => words.has(name))
    .map((found) => resolved(found, checker))
    .filter(({ flags }) => flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias))
    .filter(({ declarations }) => !declarations![0].getSourceFile().fileName.includes('/node_modules/'));
}

function resolved(symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol {
  const own = checker.getExportSymbolOfSymbol(symbol);
  return own.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(own) : own;
}

/** `supporting` has the types that the exports' signatures name, but that are not exported themselves. */
function readEntries(): { entries: Entry[]; supporting: Export[]; checker: ts.TypeChecker } {
  const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const paths = Object.keys(manifest.exports).filter((path) => !path.endsWith('.json'));
  const sources = paths.map((path) => fileURLToPath(new URL(`../src/${path}/index.ts`, import.meta.url)));
  const program = ts.createProgram(sources, compilerOptions('tsconfig.build.json'));
  const checker = program.getTypeChecker();
  const emitted = new Map<ts.SourceFile, ts.SourceFile>();
  const shippedFor = (source: ts.SourceFile): ts.SourceFile => {
    const keep = (name: string, text: string): void => {
      if (name.endsWith('.d.ts')) emitted.set(source, ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true));
    };
    if (!emitted.has(source)) program.emit(source, keep, undefined, true);
    return emitted.get(source)!;
  };

  const read = (alias: ts.Symbol): Export => {
    const symbol = resolved(alias, checker);
    const { statements } = shippedFor(symbol.declarations![0].getSourceFile());
    const doc = ts.displayPartsToString(symbol.getDocumentationComment(checker));
    return { name: alias.name, doc, symbol, shipped: statements.filter((node) => nameOf(node) === symbol.name) };
  };
  const byName = (a: Export, b: Export): number => a.name.localeCompare(b.name, 'en');

  const entries = sources.map((source, i) => {
    const listed = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(source)!)!);
    const exports = listed.filter(({ name }) => name !== 'default').map(read);
    return { name: `${manifest.name}${paths[i].slice(1)}`, exports: exports.sort(byName) };
  });
  const all = entries.flatMap(({ exports }) => exports);
  const exportCount = all.length;
  for (const each of all) {
    if (definitionOf(each)) continue;
    for (const type of typesNamedBy(each, checker))
      if (!all.some(({ symbol }) => symbol === type)) all.push(read(type));
  }
  return { entries, supporting: all.slice(exportCount).sort(byName), checker };
}

/** The export's value, if it is a built-in component or event. */
function definitionOf({ name }: Export): { fields: shoal.Fields } | undefined {
  const value = (shoal as Record<string, unknown>)[name];
  return typeof value === 'function' && 'fields' in value ? (value as never) : undefined;
}

const item = (code: string, doc: string): string => `- \`${code}\`${doc && `: ${oneLine(doc)}`}`;

const namesIn = (type: ts.Type): string[] =>
  (type.isUnion() ? type.types : []).flatMap((each) => (each.isStringLiteral() ? [each.value] : []));

/** The names that a field takes, in the order of their numbers, unless it takes any. */
function choicesOf(field: shoal.Field, member: ts.Symbol, checker: ts.TypeChecker): string[] | undefined {
  const { numberOf } = field as shoal.NamedField<string>;
  const names = namesIn(checker.getTypeArguments(checker.getTypeOfSymbol(member) as ts.TypeReference)[0]);
  return names.length > 0 ? names.sort((a, b) => numberOf(a) - numberOf(b)).map((name) => `\`'${name}'\``) : undefined;
}

/** The fields of a built-in component or event, and whatever else it has that others of its kind lack. */
function describeDefinition({ symbol }: Export, value: { fields: shoal.Fields }, checker: ts.TypeChecker): string[] {
  const type = checker.getTypeOfSymbol(symbol);
  const declared = checker.getTypeOfSymbol(type.getProperty('fields')!);
  const docFor = (member?: ts.Symbol): string => ts.displayPartsToString(member?.getDocumentationComment(checker));
  const rows = Object.entries(value.fields).map(([name, field]) => {
    const { kind, initial } = typeof field === 'number' ? { kind: 'float', initial: field } : field;
    const member = declared.getProperty(name)!;
    const choices = typeof field === 'object' && 'numberOf' in field && choicesOf(field, member, checker);
    const doc = `${oneLine(docFor(member))}${choices ? ` One of ${choices.join(', ')}.` : ''}`;
    return `| \`${name}\` | ${kind} | ${initial > 255 ? `0x${initial.toString(16)}` : initial} | ${doc} |`;
  });
  const table = ['| Field | Kind | Default | |', '|-|-|-|-|', ...rows].join('\n');
  const makers = type
    .getProperties()
    .filter(({ valueDeclaration: node }) => node && ts.isMethodSignature(node))
    .map((method) => item(`${symbol.name}.${signatureOf(method.valueDeclaration!)}`, docFor(method)));
  return [rows.length > 0 ? table : '', makers.join('\n')];
}

function describeDeclaration(node: ts.Statement): string {
  if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) return `\`${signatureOf(node)}\``;
  const isPublic = (member: ts.Declaration): boolean =>
    !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !signatureOf(member).startsWith('#');
  const members = [...node.members].filter(isPublic).map((member) => item(signatureOf(member), docOf(member)));
  const parameters = node.typeParameters ? `<${node.typeParameters.map(signatureOf).join(', ')}>` : '';
  const bases = (node.heritageClauses ?? []).map((clause) => ` ${signatureOf(clause)}`).join('');
  const keyword = ts.isClassDeclaration(node) ? 'class' : 'interface';
  return `\`${keyword} ${node.name!.text}${parameters}${bases}\`\n\n${members.join('\n')}`;
}

function describe(each: Export, checker: ts.TypeChecker): string[] {
  const definition = definitionOf(each);
  if (definition) return describeDefinition(each, definition, checker);
  // A union that is taken from a list is spelt out, since the list is not exported.
  const names = namesIn(checker.getDeclaredTypeOfSymbol(each.symbol)).map((name) => `'${name}'`);
  return names.length > 0
    ? [`\`type ${each.name} = ${names.sort().join(' | ')}\``]
    : each.shipped.map(describeDeclaration);
}

/** A comment's example leaves out its imports, but a page's must compile. */
function withImports(doc: string, entries: Entry[]): string {
  return doc.replace(/```ts\n([^]*?)```/g, (_, code: string) => {
    const words = new Set(code.replace(/\/\/.*|'.*?'/g, '').match(/(?<![.\w]|const )\w+\b(?!:)/g));
    const imports = entries.map(({ name, exports }) => {
      const used = exports.map((each) => each.name).filter((each) => words.has(each));
      return used.length > 0 && !code.includes(`'${name}'`) ? `import { ${used.join(', ')} } from '${name}';\n` : '';
    });
    return `\`\`\`ts\n${imports.join('')}\n${code}\`\`\``;
  });
}

/** The page, and the exports that have no doc comment. */
export async function apiReference(): Promise<{ page: string; undocumented: string[] }> {
  const { entries, supporting, checker } = readEntries();
  const parts = [
    '# API reference',
    'Every export of the package. `npm run docs` writes this page from the doc comments.',
  ];
  const sections: string[] = [];
  const anchors = new Map<string, number>();
  for (const { name, exports } of entries) {
    sections.push(`## ${name}`);
    const links = exports.map((each) => {
      sections.push(`### ${each.name}`, withImports(each.doc, entries), ...describe(each, checker));
      // Headings that differ only in case get numbered anchors.
      const anchor = anchorOf(each.name);
      const repeats = anchors.get(anchor) ?? 0;
      anchors.set(anchor, repeats + 1);
      return `[${each.name}](#${anchor}${repeats > 0 ? `-${repeats}` : ''})`;
    });
    parts.push(`**[${name}](#${anchorOf(name)})**: ${links.join(', ')}`);
  }
  sections.push(
    '## Supporting types',
    'The signatures above name these. They are not exported, and their names may change.',
  );
  for (const each of supporting) sections.push(`### ${each.name}`, each.doc, ...describe(each, checker));
  return {
    page: await format([...parts, ...sections].join('\n\n'), {
      ...(await resolveConfig(API_PAGE)),
      filepath: API_PAGE,
    }),
    undocumented: entries.flatMap(({ exports }) => exports.filter(({ doc }) => !doc).map(({ name }) => name)),
  };
}
