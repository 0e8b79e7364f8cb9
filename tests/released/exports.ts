// What each entry exports, as the compiler sees it: a line for each value, each type, and each of their members.
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ENTRIES = ['', '/browser', '/net', '/profiler', '/vite'].map((path) => `shoal-engine${path}`);
const here = fileURLToPath(import.meta.url);

function isPublic(member: ts.Symbol): boolean {
  const [declaration] = member.declarations ?? [];
  if (!declaration || member.name.startsWith('__') || member.name.startsWith('#')) return false;
  if (declaration.getSourceFile().fileName.includes('/node_modules/')) return false;
  if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) return false;
  return !member.getJsDocTags().some(({ name }) => name === 'internal');
}

/** A type's own members, and for a union also its strings. */
function membersOf(type: ts.Type): string[] {
  if (type.isStringLiteral()) return [`'${type.value}'`];
  if (type.isUnion()) return [...new Set(type.types.flatMap(membersOf))];
  return type
    .getProperties()
    .filter(isPublic)
    .map(({ name }) => name);
}

export function listExports(): Record<string, string[]> {
  const config = ts.findConfigFile(here, ts.sys.fileExists)!;
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const { options } = ts.getParsedCommandLineOfConfigFile(config, { types: [] }, host)!;
  const files = ENTRIES.map(
    (entry) => ts.resolveModuleName(entry, here, options, ts.sys).resolvedModule!.resolvedFileName,
  );
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();

  function linesOf(file: string): string[] {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file)!)!;
    const describe = (kind: string, name: string, type: ts.Type) => [
      `${kind} ${name}`,
      ...membersOf(type).map((member) => `${kind} ${name}.${member}`),
    ];
    const values = checker.getTypeOfSymbol(module).getProperties();
    const types = checker.getExportsOfModule(module).flatMap((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return target.flags & ts.SymbolFlags.Type
        ? describe('type', symbol.name, checker.getDeclaredTypeOfSymbol(target))
        : [];
    });
    return [
      ...values.flatMap((value) => describe('value', value.name, checker.getTypeOfSymbol(value))),
      ...types,
    ].sort();
  }
  return Object.fromEntries(ENTRIES.map((entry, i) => [entry, linesOf(files[i])]));
}
