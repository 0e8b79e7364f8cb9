// The import rules of docs/architecture.md. Imports of types count too.
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const DEFAULT_FEATURES =
  'physics/(movement|hierarchy|collision|walls|solids)|drawing/view|gameplay/(input|replication)';
const ENTRIES = 'browser|net|levels|profiler|sound|vite|colyseus';
/** The features that others build on, from the bottom up. Each may import only those before it, and any other all of them. */
const FOUNDATIONS = 'movement hierarchy collision walls view replication tilemap agents navigation'.split(' ');

/** `importers` matches the names of features, which may import only themselves and `allowed`. */
const oneWay = (importers, allowed) =>
  rule(
    'features-run-one-way',
    'A feature may import only the FOUNDATIONS below it.',
    { path: `^src/features/[^/]+/(${importers})/` },
    { path: '^src/features/', pathNot: `^src/features/[^/]+/(${['$1', ...allowed].join('|')})/` },
  );

export default {
  forbidden: [
    oneWay('[^/]+', FOUNDATIONS),
    ...FOUNDATIONS.map((name, i) => oneWay(name, FOUNDATIONS.slice(0, i))),
    rule('no-cycle', 'Imports run one way.', { path: '^(src|workers)/' }, { circular: true }),
    rule(
      'core-knows-no-feature',
      'The core imports only itself.',
      { path: '^src/core/' },
      { path: '^(src|workers)/', pathNot: '^src/(core/|generated/(core|layout)\\.ts)' },
    ),
    rule(
      'defaults-know-no-option',
      'A game that does not list a plugin must not bundle it.',
      { path: `^src/(features/(${DEFAULT_FEATURES})|saving|world)/` },
      { path: '^src/features/', pathNot: `^src/features/(${DEFAULT_FEATURES})/` },
    ),
    rule(
      'defaults-are-below-the-world',
      'The World is a facade over the default features.',
      { path: `^src/(features/(${DEFAULT_FEATURES})|saving)/` },
      { path: '^src/world/' },
    ),
    rule(
      'entries-are-on-top',
      'The main entry does not import the others.',
      { path: '^src/(features|saving|world)/' },
      { path: `^src/(${ENTRIES})/` },
    ),
    rule(
      'declarations-come-first',
      'The build reads these files to generate the kernels.',
      { path: '^src/(core|features/[^/]+)/[^/]+/(components|memory)\\.ts$' },
      { path: '^src/generated/', reachable: true },
    ),
    rule(
      'pixi-is-for-the-page',
      'Only the page imports pixi. A plugin that draws is handed it, and may name its types.',
      { path: '^(src|workers)/', pathNot: '^src/(browser|profiler|sound)/' },
      { path: 'node_modules/(pixi\\.js|@pixi)/', dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'library-stands-alone',
      'The library does not import its users.',
      { path: '^(src|workers)/' },
      { path: '^(examples|bench|tests|scripts)/' },
    ),
    rule(
      'users-use-the-public-api',
      'Import from shoal-engine.',
      { path: '^(examples|bench)/' },
      { path: '^(src|workers)/', dependencyTypesNot: ['aliased'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
